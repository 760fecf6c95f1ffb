"""The observations and the numbered actions of a game, which the environments share."""

from collections.abc import Iterable, Sequence
from typing import Any

from ._core import InputError
from ._games import Game, require_heap_game, split_off
from ._values import whole

MAX_STICKS = 1000
MAX_ACTIONS = 1_000_000
RENDER_MODES = ["ansi", "human", "rgb_array"]


class Actions:
    """In Nim, action `pile * largest + take - 1` takes `take` from `pile`."""

    def __init__(self, game: Game) -> None:
        require_heap_game(game, "an environment's numbering of actions")
        if game.is_over:
            raise InputError(f"{game} has no first move; use larger piles")
        if sum(game.piles) > MAX_STICKS:
            raise InputError(f"{game} is past the environment's limit of {MAX_STICKS:,} sticks; use smaller piles")
        self.game, self.largest = game, max(game.piles)
        sizes = range(self.largest if game.rules == "nim" else 1, self.largest + 1)
        singles = [game.with_piles([size]) for size in sizes]
        self.kinds = sorted({(move.take, split_off(one.piles, move)) for one in singles for move in one.moves()})
        self._kind_numbers = {kind: number for number, kind in enumerate(self.kinds)}
        self.places = self.places_for(game.piles)
        self.count = self.places * len(self.kinds)
        if self.count > MAX_ACTIONS:
            raise InputError(
                f"{game} needs {self.count:,} actions, and the limit is {MAX_ACTIONS:,}; use smaller piles"
            )

    def places_for(self, piles: Iterable[int]) -> int:
        """The most piles that a game from these has. An emptied pile keeps its place, and each once held a stick."""
        splits = any(part for _, part in self.kinds)
        return sum(max(size, 1) if splits else 1 for size in piles)

    def encode(self, pile: int, take: int, part: int) -> int:
        if (take, part) not in self._kind_numbers or not 0 <= pile < self.places:
            raise InputError(f"{self.game} has no move with pile {pile}, take {take} and part {part}")
        return pile * len(self.kinds) + self._kind_numbers[take, part]

    def legal(self, piles: Iterable[int]) -> list[int]:
        position = self.game.with_piles(piles)
        return [self.encode(move.pile, move.take, split_off(position.piles, move)) for move in position.moves()]

    def decode(self, action: int) -> tuple[int, int, int]:
        pile, kind = divmod(whole("the action", action, 0, self.count - 1), len(self.kinds))
        return pile, *self.kinds[kind]

    def render(self, piles: Sequence[int], mode: str | None) -> Any:
        if mode == "rgb_array":
            return self._frame(piles)
        picture = "\n".join(f"pile {pile}: {'|' * size}" for pile, size in enumerate(piles))
        if mode == "human":
            print(picture, end="\n\n")
        return picture if mode == "ansi" else None

    def _frame(self, piles: Sequence[int]) -> Any:
        """A row of sticks for each pile. The size is the board's, since a video's frames must all be alike."""
        import numpy as np

        side = 32 if max(self.places, self.largest) <= 64 else 4
        stick = np.zeros((side, side), np.bool_)
        stick[side // 8 : side * 7 // 8, side * 3 // 8 : side * 5 // 8] = True
        sizes = np.pad(np.asarray(piles, np.int64), (0, self.places - len(piles)))
        is_inked = np.kron(np.arange(self.largest) < sizes[:, None], stick)
        return np.where(is_inked[..., None], np.uint8(40), np.full(3, 255, np.uint8))


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InputError(f"render_mode is {mode!r}, but must be None, 'ansi', 'human' or 'rgb_array'")
    return mode
