"""Tournaments between named agents, brains and functions."""

import json
import os
import pathlib
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from . import _core
from ._arena import Agent, home_of, maker_of
from ._brains import Path
from ._functions import name_of
from ._games import Game, native, wrap
from ._sheets import Rows, read_rows
from ._studies import raise_failures
from ._values import agent_name, thread_count, whole


@dataclass(frozen=True)
class TournamentResult:
    """The rows of `standings.csv`, highest rating first, and of `pairings.csv`. `pandas.DataFrame` takes both."""

    game: Game
    standings: Rows
    pairings: Rows = field(repr=False)


def _is_name(agent: Agent) -> bool:
    return isinstance(agent, str | os.PathLike)


def _label(agent: Agent) -> str:
    return agent_name(agent) if isinstance(agent, str | os.PathLike) else name_of(agent)


def tournament(
    agents: Iterable[Agent] | Mapping[str, Agent],
    game: Game | None = None,
    *,
    out: Path | None = None,
    games: int = 40,
    anchor: str | None = None,
    gauntlet: bool = False,
    best: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> TournamentResult:
    """Rates agents by playing them against each other, as `nim-arena tournament` does. A mapping gives them names.

    A folder stands for its brains, or with `best` for the best of each cell of a study. The tables, the plot and the
    games are written to `out`, if it is given.
    """
    if isinstance(agents, Mapping):
        named = list(agents.items())
    else:
        named = [(_label(agent), agent) for agent in ([agents] if isinstance(agents, str | os.PathLike) else agents)]
    entries = [
        (name, best and _is_study(name), None if _is_name(agent) and name == _label(agent) else maker_of(agent))
        for name, agent in named
    ]
    if game is None and any(maker for *_, maker in entries):
        homes = (home_of(agent) for (_, agent), (*_, maker) in zip(named, entries, strict=True) if maker)
        by_name = [(name, is_best) for name, is_best, maker in entries if not maker]
        game = next(filter(None, homes), None) or wrap(_core.tournament_game(by_name))
    settings = {
        "games": whole("games", games, 1),
        "seed": whole("seed", seed),
        "gauntlet": bool(gauntlet),
        "anchor": anchor,
        # One thread calls a function in a fixed order, so that one with state or chance is reproducible too.
        "threads": 1 if any(callable(agent) for _, agent in named) else thread_count(threads),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch if out is None else out)
        raise_failures(_core.tournament(entries, None if game is None else native(game), folder, settings))
        played = Game(**json.loads((folder / "summary.json").read_bytes())["game"])
        return TournamentResult(played, read_rows(folder / "standings.csv"), read_rows(folder / "pairings.csv"))


def _is_study(name: str) -> bool:
    """Whether the name, with or without a prefix such as `q:`, is a study's folder."""
    return any(pathlib.Path(path, "plan.toml").is_file() for path in (name, name.partition(":")[2]) if path)
