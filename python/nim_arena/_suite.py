"""The benchmark suite."""

import json
import os
import pathlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._arena import Agent, maker_of
from ._brains import Brain, Learned, Path, dotted
from ._functions import Batched, name_of, version_of
from ._games import Game
from ._learners import starter
from ._networks import class_of, is_network, network_starter
from ._sheets import Rows, read_rows
from ._studies import raise_failures
from ._values import agent_name, thread_count, whole


@dataclass(frozen=True)
class SuiteResult:
    """`scores` are the rows of `scores.csv`, which `pandas.DataFrame` takes. As a text it is the main table."""

    folder: pathlib.Path
    suite: str
    hash: str
    scores: Rows = field(repr=False)
    reused: int = 0
    comparisons: Rows = field(default_factory=list, repr=False)

    def __str__(self) -> str:
        return "\n\n".join((self.folder / "tables.md").read_text(encoding="utf-8").split("\n\n")[:2])


def _entry(row: str, kind: str, version: str, make: object = None, source: object = None) -> dict[str, Any]:
    model = source.function if isinstance(source, Batched) else source
    tasks, uses = getattr(model, "tasks", ()), [(key, str(words)) for key, words in getattr(model, "uses", {}).items()]
    settings = list(dotted(getattr(model, "settings", {}))) if kind == "network" else []
    batch = whole("size", source.size, 1) if isinstance(source, Batched) else 1
    entry = {"row": row, "kind": kind, "version": version, "make": make, "tasks": _names(tasks), "batch": batch}
    return entry | {"brain": None, "uses": uses, "settings": settings}


def _names(tasks: Iterable[str]) -> list[str]:
    return [tasks] if isinstance(tasks, str) else list(tasks)


def _of_agent(row: str, agent: Agent) -> dict[str, Any]:
    if isinstance(agent, str | os.PathLike):
        return _entry(row, "named", agent_name(agent))
    if isinstance(agent, Brain | Learned):
        brain = agent if isinstance(agent, Brain) else agent.brain
        return _entry(row, "named", "") | {"brain": (brain._core, brain is agent)}
    return _entry(row, "fixed", version_of(agent), maker_of(agent), agent)


def _with_rows(agents: Iterable[Agent]) -> dict[str, Agent]:
    """Each agent under its own name, with a number where another has that too."""
    rows: dict[str, Agent] = {}
    for agent in agents:
        row = name = agent_name(agent) if isinstance(agent, str | os.PathLike) else name_of(agent)
        number = 1
        while (first := rows.setdefault(row, agent)) is not agent and not (isinstance(agent, str) and first == agent):
            number += 1
            row = f"{name} ({number})"
    return rows


def _of_learner(row: str, make: Callable[[Game, int], Any]) -> dict[str, Any]:
    if is_network(make):
        return _entry(row, "network", version_of(make), network_starter(make), class_of(make))
    kind = "supervised" if hasattr(class_of(make), "fit") else "rewards"
    return _entry(row, kind, version_of(make), starter(row, make), class_of(make))


def suite(
    agents: Iterable[Agent] | Mapping[str, Agent] = (),
    out: Path = "suites/default",
    *,
    learners: Mapping[str, Callable[[Game, int], Any]] | None = None,
    tasks: Iterable[str] = (),
    quick: bool = False,
    development: bool = False,
    seeds: int | None = None,
    baselines: bool = True,
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
) -> SuiteResult | None:
    """Scores agents and learners on the frozen tasks, as `nim-arena suite` does, and writes the report to `out`.

    A mapping gives the agents names. Each of `learners` is made for each task by a call with its training game and a
    seed. A function or a class with a `tasks` attribute takes only those, and its `uses` declares its
    `search`, `hint` and `training`. With `shard=(i, n)` only that part is done, and None is returned; a call without
    it then finishes. The stored work of a function or a learner is reused only for that, to
    finish an interrupted call, or while its `version` attribute is the same.
    """
    if not isinstance(agents, Mapping):
        agents = _with_rows(agents if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents])
    entries = [_of_agent(*pair) for pair in agents.items()] + [_of_learner(*pair) for pair in (learners or {}).items()]
    settings = {
        "quick": bool(quick),
        "development": bool(development),
        "seeds": None if seeds is None else whole("seeds", seeds),
        "tasks": _names(tasks),
        "baselines": bool(baselines),
        "shard": shard and tuple(whole("shard", part) for part in shard),
        "threads": thread_count(threads),
    }
    failures, results = _core.suite(entries, out, settings)
    raise_failures(failures)
    if results is None:
        return None
    summary, folder = json.loads(results), pathlib.Path(out)
    return SuiteResult(
        folder,
        summary["suite"],
        summary["hash"],
        read_rows(folder / "scores.csv"),
        summary["reused"],
        summary["comparisons"],
    )
