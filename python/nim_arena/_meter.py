"""Counts what a learner plays in our environments while the suite has it train."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from ._games import Game

_running: ContextVar["Meter | None"] = ContextVar("meter", default=None)


@dataclass
class Meter:
    episodes: int | None = None
    opponents: set[str] = field(default_factory=set)
    boards: set[Game] = field(default_factory=set)

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _running.set(self)
        try:
            yield
        finally:
            _running.reset(token)


def count_games(games: int, board: Game, opponent: str | None) -> None:
    """Notes games that have begun, from positions that `board` reaches."""
    if games and (meter := _running.get()):
        meter.episodes = (meter.episodes or 0) + games
        meter.boards.add(board)
        meter.opponents.update([opponent] if opponent else [])
