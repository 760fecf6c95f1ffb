"""Runs studies in studies/published, and copies their tables and plots to results/."""

import json
import math
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from program import ROOT, run

WORK = ROOT / "studies" / "published"
RESULTS = ROOT / "results"

Summary = dict[str, Any]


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


def verdict(verification: Summary) -> str:
    """What `verify` said, with its counterexample."""
    piles = verification["counterexample"]
    return str(verification["verdict"]) + (f" at {str(piles).replace(' ', '')}" if piles else "")
