"""Games, their moves, and their solution."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _core
from ._records import read
from ._values import setting, thread_count, whole


@dataclass(frozen=True, eq=False)
class Move:
    """In any game, `position` is the text of what a move leaves, and `words` say what it does.

    In a heap game it takes `take` from pile number `pile`. Unless positions are texts, it leaves the piles `result`,
    in which a split puts both parts in the pile's place.
    """

    pile: int | None = None
    take: int | None = None
    result: tuple[int, ...] = ()
    position: str = field(default="", kw_only=True)
    words: str = field(default="", kw_only=True)

    def _key(self) -> tuple[Any, ...]:
        return (self.pile, self.take, self.result) if self.result else (self.position, self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


@dataclass(frozen=True, init=False)
class Game:
    """Piles and the rules to play them by. A position is a game too, with the piles as they stand.

    A game whose positions are texts has no piles. In any game, `position` is the board in the game's notation.
    """

    piles: tuple[int, ...]
    play: Literal["misere", "normal"]
    rules: str
    position: str

    def __init__(
        self,
        piles: Iterable[int] | str | None = None,
        play: str = "misere",
        rules: str = "nim",
        *,
        position: str | None = None,
    ) -> None:
        """The board is `piles`, or a text in the game's notation. With neither, it is the game's usual one."""
        board = piles if position is None else position
        core = _core.Game(None if board is None else setting(board), setting(play), setting(rules))
        # A result's JSON has both. A caller may have changed the piles alone.
        if position is not None and piles is not None and not core.is_textual():
            core = _core.Game(setting(piles), setting(play), setting(rules))
        _adopt(self, core)

    def with_position(self, position: str) -> "Game":
        """The same rules on the position that a text gives, such as a move's."""
        return wrap(native(self).with_position(position))

    def with_piles(self, piles: Iterable[int]) -> "Game":
        """The same rules on other piles."""
        return wrap(native(self).with_piles([whole("a pile", pile) for pile in piles]))

    @property
    def is_over(self) -> bool:
        """Whether the player to move has no legal move, and so has lost in normal play and won in misère play."""
        return native(self).is_over()

    def moves(self) -> list[Move]:
        """Every legal move, by pile and then by take."""
        return read(list[Move], native(self).moves())

    def move(self, pile: int, take: int, part: int = 0) -> Move:
        """The move that takes `take` from a pile and splits `part` off it. An illegal one is an InputError."""
        return read(Move, native(self).find_move(whole("pile", pile), whole("take", take), whole("part", part)))

    def move_to(self, result: Iterable[int] | str) -> Move:
        """The move that leaves these piles, or this position, in any game. If there is none, that is an InputError."""
        if isinstance(result, str):
            return read(Move, native(self).find_move_to_position(result))
        if not isinstance(result, Iterable):
            raise _core.InputError(f"a result is a list of piles, not {result!r}")
        return read(Move, native(self).find_move_to([whole("a pile", pile) for pile in result]))

    def __str__(self) -> str:
        return str(native(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.position if native(self).is_textual() else self.piles, self.play, self.rules)


def _adopt(game: Game, core: _core.Game) -> Game:
    fields = json.loads(core.settings())
    vars(game).update(fields, piles=tuple(fields.get("piles", ())), _core=core)
    return game


def wrap(core: _core.Game) -> Game:
    return _adopt(Game.__new__(Game), core)


def native(game: Game) -> _core.Game:
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, such as Game([3, 4, 5], 'normal'), not {game!r}")
    core: _core.Game = vars(game)["_core"]
    return core


def require_heap_game(game: Game, feature: str) -> None:
    if not native(game).is_heap_game():
        raise _core.InputError(f"{feature} does not apply to {game.rules}, where a move is not a take from one pile")


def define_rules(name: str, options: Callable[[Any], Iterable[Iterable[int]]], *, components: bool = False) -> str:
    """Makes rules of your own, and returns what to give as `rules`, which is "custom:NAME".

    `options` gets a position, as a tuple of its piles with the smallest first, and lists the piles that each move
    leaves. With `components`, it gets one pile's number, and lists what each move leaves in its place.
    """

    def listed(piles: list[int]) -> list[list[int]]:
        given = options(piles[0] if components else tuple(piles))
        return [
            [pile if type(pile) is int and 0 <= pile < 2**63 else whole("a pile", pile) for pile in option]
            for option in given
        ]

    return _core.define_rules(name, listed, bool(components))


def heap_numbers(piles: tuple[int, ...], move: Move) -> tuple[int, int, int]:
    """The pile and the take of a move in a heap game, and the smaller part of its split, or 0."""
    if move.pile is None or move.take is None:
        raise _core.InputError(f"{move.words or move} is not a take from one pile")
    return move.pile, move.take, move.result[move.pile] if len(move.result) > len(piles) else 0


@dataclass(frozen=True)
class Solution:
    """The result for the player to move with best play. Sprague-Grundy values are given only in normal play."""

    outcome: Literal["win", "loss"]
    winning_moves: list[Move]
    complete: bool
    pile_values: list[int] | None
    nim_value: int | None
    explanation: str


def solve(
    game: Game, piles: Iterable[int] | None = None, *, nimber: bool = False, threads: int | None = None
) -> Solution:
    """Who wins `game`, how, and why. In a heap game, up to a million `piles` may take the place of its own.

    With `nimber`, the `nim_value` is found however large the position is.
    """
    core = native(game)
    if piles is None:
        return read(Solution, core.solve(bool(nimber), thread_count(threads)))
    return read(Solution, core.solve_piles([whole("a pile", pile) for pile in piles]))


@dataclass(frozen=True)
class Dataset:
    """How many positions were written, how many of them are wins, and how many are marked `test`."""

    positions: int
    wins: int
    test: int
    sampling: str | None


def dataset(
    game: Game,
    out: str | os.PathLike[str],
    *,
    sample: int | None = None,
    test_share: float = 0.1,
    seed: int = 1,
    threads: int | None = None,
) -> Dataset:
    """Writes the solved positions of `game`, or a sample of them, to a .csv or .jsonl file."""
    count = None if sample is None else whole("sample", sample)
    written = native(game).write_dataset(out, count, test_share, whole("seed", seed), thread_count(threads))
    return read(Dataset, written)
