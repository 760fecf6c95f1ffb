"""A learner of the user's own, as studies and the suite call it."""

import json
import pathlib
from collections.abc import Callable
from typing import Any, Protocol

from . import _core
from ._functions import Answer, recipe_of
from ._games import Game, native, wrap
from ._meter import Meter


class Learner(Protocol):
    """What a study asks of a learner of your own. It makes one for each run, from the game and the seed.

    It may also have `hold_out(positions)`, to be told which it must never learn from, and `save(folder)`, to keep its
    model. In the suite, one with `fit(rows)` is supervised, and needs no `train`.
    """

    def train(self, episodes: int) -> object:
        """Plays this many more episodes, and learns from them."""

    def act(self, piles: tuple[int, ...]) -> Answer:
        """Its best move, without exploring."""


class _Adapter:
    """Each method that learns or saves says whether the learner has it."""

    def __init__(self, make: Callable[[Game, int], Any], game: Game, seed: int) -> None:
        self.game, self.meter = game, Meter()
        with self.meter.running():
            self.learner = make(game, seed)

    def counted(self) -> tuple[int | None, list[str], list[_core.Game]]:
        return self.meter.episodes, sorted(self.meter.opponents), [native(board) for board in self.meter.boards]

    def recipe(self, board: _core.Game) -> _core.Recipe:
        return recipe_of(self.learner.act)

    def train(self, episodes: int) -> bool:
        with self.meter.running():
            self.learner.train(episodes)
        return True

    def hold_out(self, positions: list[list[int]]) -> bool:
        if has_it := hasattr(self.learner, "hold_out"):
            is_textual = native(self.game).is_textual()
            self.learner.hold_out([self.game.with_piles(at).position if is_textual else tuple(at) for at in positions])
        return has_it

    def fit(self, dataset: str) -> bool:
        with open(dataset, encoding="utf-8") as lines, self.meter.running():
            self.learner.fit([json.loads(line) for line in lines])
        return True

    def save(self, folder: str) -> bool:
        if has_it := hasattr(self.learner, "save"):
            pathlib.Path(folder).mkdir(parents=True, exist_ok=True)
            self.learner.save(pathlib.Path(folder))
        return has_it


def starter(name: str, make: Callable[[Game, int], Any]) -> Callable[[_core.Game, int], object]:
    if not callable(make):
        raise TypeError(f"learner {name!r} must be a class or a function of the game and the seed, not {make!r:.100}")
    return lambda game, seed: _Adapter(make, wrap(game), seed)
