"""Explaining a brain, and setting runs side by side."""

import json
import math
import os
import pathlib
import tempfile
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._brains import Brain, Path, load
from ._sheets import Rows
from ._values import thread_count, whole


@dataclass(frozen=True)
class Explanation:
    """What a brain has learned. `rule`, `fit`, `accuracy` and `caveats` are about the best formula, in a heap game."""

    headline: str
    found: bool
    rule: str | None
    fit: float | None
    accuracy: float | None
    """The formula's, on boards larger than the brain's."""
    caveats: list[str]
    monoid: dict[str, Any] | None = field(repr=False)
    automaton: dict[str, Any] | None = field(repr=False)
    details: dict[str, Any] = field(repr=False)
    """The whole JSON of `nim-arena explain`, with the runners-up."""


@dataclass(frozen=True)
class Comparison:
    """`differences` has a value for each run under each setting that differs. `pandas.DataFrame` takes each field."""

    differences: dict[str, list[Any]]
    runs: Rows
    curves: Rows = field(repr=False)


def explain(brain: Brain | Path, *, out: Path | None = None, seed: int = 1, threads: int | None = None) -> Explanation:
    """Looks for a formula, a monoid and an automaton, and saves the best as `out` for the agent `rule:PATH`."""
    core = (brain if isinstance(brain, Brain) else load(brain))._core
    found, accuracy = _core.explain(core, out, whole("seed", seed), thread_count(threads))
    details = json.loads(found)
    formula = details["rule"], details.get("fit"), accuracy, details.get("caveats", [])
    return Explanation(
        details["headline"], details["found"], *formula, details["monoid"], details["automaton"], details
    )


def compare(runs: Iterable[Brain | Path], *, out: Path | None = None) -> Comparison:
    """Sets brains or run folders side by side, as `nim-arena compare` does. The plots are written to `out`."""
    with tempfile.TemporaryDirectory() as scratch:
        paths: list[Path] = []
        for number, run in enumerate([runs] if isinstance(runs, str | os.PathLike) else runs, 1):
            paths.append(pathlib.Path(scratch, f"brain-{number}.zip") if isinstance(run, Brain) else run)
            if isinstance(run, Brain):
                run.save(paths[-1])
        compared = json.loads(_core.compare(paths, out))
    for warning in compared["warnings"]:
        warnings.warn(warning, stacklevel=2)
    curves = [{"run": run["name"]} | _with_nan(row) for run in compared["runs"] for row in run["history"]]
    figures = [{key: run[key] for key in run if key not in ("config", "history", "game")} for run in compared["runs"]]
    return Comparison(compared["differences"], [_with_nan(run) for run in figures], curves)


def _with_nan(row: dict[str, Any]) -> dict[str, Any]:
    return {name: math.nan if value is None else value for name, value in row.items()}
