"""The observations and the numbered actions of a game, which the environments share."""

from collections.abc import Iterable, Sequence
from typing import Any

from ._core import InputError, Listing
from ._games import Game, Move, heap_numbers, native, wrap
from ._records import read
from ._values import whole

MAX_STICKS = 1000
MAX_ACTIONS = 1_000_000
RENDER_MODES = ["ansi", "human", "rgb_array"]


class Actions:
    """For any game. Its different piles are numbered from 1, and an action is a place with a move made there."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.numbering: Any = Listing(native(game))
        self.places, self.largest, self.width = self.numbering.shape()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.game,)

    @property
    def count(self) -> int:
        return self.places * self.width

    def places_for(self, piles: Iterable[int]) -> int:
        return self.places

    def at(self, position: Game | str | Iterable[int]) -> Game:
        if isinstance(position, Game):
            return position
        if not isinstance(position, Iterable):
            raise InputError(f"a position is a list of piles, such as [1, 2, 3], or a text, not {position!r}")
        return self.game.with_position(position) if isinstance(position, str) else self.game.with_piles(position)

    def observe(self, position: Game) -> list[int]:
        return list(self.numbering.observe(native(position)))

    def position_of(self, observation: Iterable[int]) -> Game:
        return wrap(self.numbering.position_of([int(number) for number in observation]))

    def legal(self, position: Game) -> list[int]:
        return list(self.numbering.legal(native(position)))

    def move_of(self, position: Game, action: int) -> Move:
        move = self.numbering.decode(native(position), whole("the action", action, 0, self.count - 1))
        if move is None:
            raise InputError("its mask is 0")
        return read(Move, move)

    def action_of(self, position: Game, move: Move) -> int:
        return int(self.numbering.encode(native(position), move.position))

    def encode(self, pile: int, take: int, part: int) -> int:
        raise InputError(f"a move of {self.game.rules} is not a take from one pile; use action_of(position, move)")

    def decode(self, action: int) -> tuple[int, int, int]:
        raise InputError(f"a move of {self.game.rules} is not a take from one pile; use move_of(position, action)")

    def text(self, observation: Sequence[int]) -> str:
        return native(self.position_of(observation)).picture()

    def render(self, observation: Sequence[int], mode: str | None) -> Any:
        if mode == "rgb_array":
            return self._frame(observation)
        if mode == "human":
            print(self.text(observation), end="\n\n")
        return self.text(observation) if mode == "ansi" else None

    def _frame(self, piles: Sequence[int]) -> Any:
        """A row of sticks for each pile. The size is the board's, since a video's frames must all be alike."""
        import numpy as np

        side = 32 if max(self.places, self.largest) <= 64 else 4
        stick = np.zeros((side, side), np.bool_)
        stick[side // 8 : side * 7 // 8, side * 3 // 8 : side * 5 // 8] = True
        sizes = np.pad(np.asarray(piles, np.int64), (0, self.places - len(piles)))
        is_inked = np.kron(np.arange(self.largest) < sizes[:, None], stick)
        return np.where(is_inked[..., None], np.uint8(40), np.full(3, 255, np.uint8))


class HeapActions(Actions):
    """In Nim, action `pile * largest + take - 1` takes `take` from `pile`. It needs no list of the positions."""

    def __init__(self, game: Game) -> None:
        if sum(game.piles) > MAX_STICKS:
            raise InputError(f"{game} is past the environment's limit of {MAX_STICKS:,} sticks; use smaller piles")
        self.game, self.largest = game, max(game.piles)
        sizes = range(self.largest if game.rules == "nim" else 1, self.largest + 1)
        singles = [game.with_piles([size]) for size in sizes]
        self.kinds = sorted({heap_numbers(one.piles, move)[1:] for one in singles for move in one.moves()})
        self._kind_numbers = {kind: number for number, kind in enumerate(self.kinds)}
        self.places = self.places_for(game.piles)
        self.numbering, self.width = self.kinds, len(self.kinds)

    def places_for(self, piles: Iterable[int]) -> int:
        """The most piles that a game from these has. An emptied pile keeps its place, and each once held a stick."""
        splits = any(part for _, part in self.kinds)
        return sum(max(size, 1) if splits else 1 for size in piles)

    def encode(self, pile: int, take: int, part: int) -> int:
        if (take, part) not in self._kind_numbers or not 0 <= pile < self.places:
            raise InputError(f"{self.game} has no move with pile {pile}, take {take} and part {part}")
        return pile * len(self.kinds) + self._kind_numbers[take, part]

    def observe(self, position: Game) -> list[int]:
        piles = [whole("a pile", pile, 0, self.largest) for pile in position.piles]
        while piles and not piles[-1]:
            piles.pop()
        if len(piles) > self.places:
            raise InputError(f"{piles} is too large for the observations of {self.game}; use a larger board")
        return piles + [0] * (self.places - len(piles))

    def position_of(self, observation: Iterable[int]) -> Game:
        return self.game.with_piles(observation)

    def legal(self, position: Game) -> list[int]:
        return [self.action_of(position, move) for move in position.moves()]

    def move_of(self, position: Game, action: int) -> Move:
        return position.move(*self.decode(action))

    def action_of(self, position: Game, move: Move) -> int:
        return self.encode(*heap_numbers(position.piles, move))

    def decode(self, action: int) -> tuple[int, int, int]:
        pile, kind = divmod(whole("the action", action, 0, self.count - 1), len(self.kinds))
        return pile, *self.kinds[kind]

    def text(self, observation: Sequence[int]) -> str:
        return "\n".join(f"pile {pile}: {'|' * size}" for pile, size in enumerate(observation))


def actions_for(game: Game) -> Actions:
    kind = HeapActions if native(game).is_heap_game() else Actions
    if game.is_over:
        raise InputError(f"{game} has no first move; use larger piles")
    actions = kind(game)
    if actions.count > MAX_ACTIONS:
        raise InputError(f"{game} needs {actions.count:,} actions, and the limit is {MAX_ACTIONS:,}; use smaller piles")
    return actions


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InputError(f"render_mode is {mode!r}, but must be None, 'ansi', 'human' or 'rgb_array'")
    return mode
