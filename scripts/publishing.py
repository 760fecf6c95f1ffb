"""Runs studies in studies/published, and copies their tables and plots to results/."""

import json
import math
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from program import ROOT, run

WORK = ROOT / "studies" / "published"
RESULTS = ROOT / "results"

Summary = dict[str, Any]
Estimate = dict[str, Any]


def study(name: str, config: Path | str, *flags: str) -> Summary:
    run("study", "--config", config, "--out", WORK / name, *flags)
    summary: Summary = json.loads((WORK / name / "summary.json").read_text())
    return summary


def publish(name: str, *files: str) -> None:
    (RESULTS / name).mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(WORK / name / file, RESULTS / name)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def percent(share: float) -> str:
    """Two decimals, rounded down, so that only a perfect score reads 100%."""
    return "100%" if share == 1 else f"{math.floor(round(share * 1e4, 6)) / 100:.2f}%"


def show(estimate: Estimate, write: Callable[[float], str]) -> str:
    if estimate["value"] is None:
        return "unknown"
    if estimate["bound"] != "exact":
        return f"{'≥' if estimate['bound'] == 'at_least' else '≤'} {write(estimate['value'])}"
    low, high = (write(end) if end is not None else "∞" for end in (estimate["low"], estimate["high"]))
    return write(estimate["value"]) + ("" if low == high else f" [{low}, {high}]")


def share(value: float) -> str:
    """One decimal, to match the study tables that give the same estimates. Only a perfect score reads 100%."""
    return "100%" if value == 1 else f"{min(value, 0.999):.1%}"


def times(ratio: float) -> str:
    return f"{ratio:#.2g}×" if ratio < 0.1 else f"{ratio:.2f}×" if ratio < 10 else f"{ratio:,.0f}×"


def count(value: float) -> str:
    return f"{value:,.0f}"


def effect(summary: Summary, cell: int, metric: str) -> Summary | None:
    """The study's comparison of that cell with its baseline, if it has one."""
    return next((found for found in summary["comparisons"] if (found["cell"], found["metric"]) == (cell, metric)), None)


def out_of(successes: int, trials: int) -> str:
    """A count of seeds with its 95% Wilson interval."""
    z2 = 1.959964**2
    middle = (successes + z2 / 2) / (trials + z2)
    half = math.sqrt(z2 * (successes * (trials - successes) / trials + z2 / 4)) / (trials + z2)
    return f"{successes} of {trials} [{abs(middle - half):.0%}, {middle + half:.0%}]"


def verdict(verification: Summary) -> str:
    """What `verify` said, with its counterexample."""
    piles = verification["counterexample"]
    return str(verification["verdict"]) + (f" at {str(piles).replace(' ', '')}" if piles else "")
