"""Makes an agent of any Python callable."""

import random
import re
from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._games import Game, Move, split_off

Answer = Move | Sequence[int] | str
Function = Callable[[tuple[int, ...]], Answer]

# In order of trust. Lists of piles have commas, so a text that also quotes one is still read rightly.
_TEXT_FORMS = [
    r"\[ *(\d+) +(\d+)(?: +(\d+))? *\]",
    r"\[ *(\d+), *(\d+) *\]",
    r"\A[\s(\[]*(\d+)[ ,]+(\d+)(?:[ ,]+(\d+))?[\s)\].]*\Z",
]


class AgentError(RuntimeError):
    """A callable raised, which is then the `__cause__`, or made an illegal move. `piles` is what it was given."""

    def __init__(self, message: str, piles: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.piles = piles


def laid_out(ascending: Sequence[int], board: Sequence[int]) -> tuple[int, ...]:
    """Puts piles in the board's places, smallest with smallest, so that a model sees inputs of one length and range."""
    if len(ascending) > len(board):
        return tuple(ascending)
    piles = [0] * len(board)
    places = sorted(range(len(board)), key=board.__getitem__)
    for place, size in zip(places[len(board) - len(ascending) :], ascending, strict=True):
        piles[place] = size
    return tuple(piles)


def _numbers(answer: Any, piles: tuple[int, ...]) -> list[Any]:
    """The pile, the take and any part."""
    if isinstance(answer, Move):
        return [answer.pile, answer.take, split_off(piles, answer)]
    if isinstance(answer, str):
        found = next(filter(None, (re.findall(form, answer) for form in _TEXT_FORMS)), [])
        answer = [int(number) for number in found[-1] if number] if found else ()
    numbers = list(answer) if hasattr(answer, "__iter__") else []
    if len(numbers) not in (2, 3):
        raise _core.InputError('answer (pile, take), or (pile, take, part) to split, or text such as "[0 3]"')
    return numbers


def shuffled(function: Function, *, seed: int = 1) -> Function:
    """An agent that shows `function` the piles in a random order each time, for a model that may depend on order."""
    chance = random.Random(seed)

    def agent(piles: tuple[int, ...]) -> Answer:
        order = chance.sample(range(len(piles)), len(piles))
        shown = tuple(piles[place] for place in order)
        answer = function(shown)
        numbers = _numbers(answer, shown)
        if numbers[0] not in range(len(piles)):
            raise _core.InputError(f"shown {list(shown)}, it answered {answer!r:.200}, which names no pile")
        return order[int(numbers[0])], *numbers[1:]

    return agent


def recipe_of(function: Function, game: Game) -> _core.Recipe:
    def ask(ascending: list[int]) -> tuple[int, int, int]:
        position = game.with_piles(laid_out(ascending, game.piles))
        piles = position.piles
        try:
            answer = function(piles)
        except Exception as cause:
            raise AgentError(f"at {list(piles)}: the agent raised {cause!r}", piles) from cause
        try:
            move = position.move(*_numbers(answer, piles))
        except _core.InputError as problem:
            raise AgentError(f"at {list(piles)}: {answer!r:.200} is not a legal move: {problem}", piles) from None
        return piles[move.pile], move.take, split_off(piles, move)

    return _core.Recipe.of_function(ask)
