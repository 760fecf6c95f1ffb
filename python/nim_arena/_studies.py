"""Studies, of our learners and of the user's own."""

import json
import os
import pathlib
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from . import _core
from ._brains import Path, dotted
from ._functions import version_of
from ._games import Game
from ._learners import Learner, starter
from ._networks import Network, NetworkMaker, is_network, network_starter
from ._sheets import Rows, read_rows
from ._values import setting, thread_count, whole


@dataclass(frozen=True)
class StudyResult:
    """A study's report. The rows are those of the CSV files of the same names, and `pandas.DataFrame` takes them."""

    folder: pathlib.Path
    findings: list[str]
    missing: list[str]
    summary: Rows = field(repr=False)
    comparisons: Rows = field(repr=False)
    runs: Rows = field(repr=False)
    curves: Rows = field(repr=False)


class RunsFailed(RuntimeError):
    """Some jobs of a study or a tournament failed. The others are kept in its folder, and reported on there."""

    def __init__(self, message: str, failures: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.failures = list(failures)


def raise_failures(failures: list[str]) -> None:
    if failures:
        raise RunsFailed(
            f"{len(failures)} of the jobs failed, and the others are kept. The first: {failures[0]}", failures
        )


def _plain(value: Any) -> Any:
    """What JSON lacks a form for."""
    if isinstance(value, Game):
        return {"piles": value.piles or value.position, "play": value.play, "rules": value.rules}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise _core.InputError(f"{value!r:.100} is not the value of any setting; a learner of your own goes in learners=")


def _read(config: Path | Mapping[str, Any], learners: Iterable[str], has_grid: bool) -> _core.Study:
    if not isinstance(config, Mapping):
        return _core.Study.from_file(config, has_grid or bool(learners))
    # The learners become variants here, so that `baseline` and `comparisons` can name them.
    variants = dict(config.get("variants", {"base": {}}))
    variants |= {name: {} for name in learners if name not in variants}
    return _core.Study.from_json(json.dumps({**config, "variants": variants}, default=_plain))


def study(
    config: Path | Mapping[str, Any],
    out: Path,
    *,
    learners: Mapping[str, Callable[[Game, int], Learner | Network]] | None = None,
    settings: Mapping[str, Any] | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | Iterable[int] | None = None,
    keep_brains: bool = False,
    shard: tuple[int, int] | None = None,
    progress: Callable[[int, int], object] | None = None,
    threads: int | None = None,
) -> StudyResult | None:
    """Does the runs that the folder `out` lacks, and reports on the study, as `nim-arena study` does.

    `config` is a study's file, or a mapping with the same keys. Each of `learners` is a variant, made for each run by a
    call with the game and the seed. `progress` gets the runs done and the runs to do. With `shard=(i, n)` only that
    part is done, and None is returned; `report` merges the parts.
    """
    plan = _read(config, list(learners or {}), bool(grid))
    for name, make in (learners or {}).items():
        if is_network(make):
            plan.add_network(name, version_of(make), network_starter(cast(NetworkMaker, make)))
        else:
            plan.add_learner(name, version_of(make), starter(name, make))
    for key, values in (grid or {}).items():
        plan.sweep(key, values if isinstance(values, str) else setting(values))
    for key, value in dotted(settings or {}):
        plan.set(key, value)
    if isinstance(seeds, Iterable):
        plan.set_seeds([whole("a seed", seed) for seed in seeds])
    elif seeds is not None:
        plan.set_seeds(range(1, whole("seeds", seeds, 1, 250_000) + 1))
    if keep_brains:
        plan.keep_brains()
    number, count = (whole("shard", part) for part in shard or (0, 1))
    for caution in plan.cautions():
        warnings.warn(caution, stacklevel=2)
    failures = plan.run_shard(out, (number, count), progress, thread_count(threads))
    result = None if shard else _report(plan, out, threads)
    raise_failures(failures)
    return result


def report(folder: Path, *, threads: int | None = None) -> StudyResult:
    """Reports on the finished runs in a study's folder, as `nim-arena report` does. It needs none of the learners."""
    return _report(_core.Study.from_file(pathlib.Path(folder, "plan.toml"), False), folder, threads)


def _report(plan: _core.Study, out: Path, threads: int | None) -> StudyResult:
    missing, folder = plan.report(out, thread_count(threads)), pathlib.Path(out)
    summary = json.loads((folder / "summary.json").read_bytes())
    for warning in summary["warnings"]:
        warnings.warn(warning, stacklevel=3)
    findings = [line for finding in summary["findings"] for line in [finding["statement"], *finding["details"]]]
    sheets = (read_rows(folder / f"{name}.csv") for name in ("summary", "comparisons", "runs", "curves"))
    return StudyResult(folder, findings, missing, *sheets)
