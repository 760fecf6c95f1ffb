"""Makes an agent of any Python callable."""

import functools
import pathlib
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _core
from ._games import Game, Move, heap_numbers, native, wrap
from ._records import read

Answer = Move | Sequence[int] | str | Mapping[str, Sequence[int] | str]
Function = Callable[[Any], Answer]
"""It gets a tuple of piles or, in a game whose positions are texts, such a text."""


class AgentError(RuntimeError):
    """A callable raised, which is then the `__cause__`, or made an illegal move. `piles` is what it was given."""

    def __init__(self, message: str, piles: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.piles = piles


def name_of(function: object) -> str:
    function = function.function if isinstance(function, Batched) else function
    return str(getattr(function, "__name__", type(function).__name__))


def _is_plain(value: object) -> bool:
    """Whether its `repr` says all of it, as that of an array or of most objects does not."""
    if isinstance(value, dict):
        return _is_plain(list(value.items()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, int | float | str | bytes | pathlib.PurePath)


def version_of(model: object) -> str:
    """What its `version` attribute states, with the arguments of any `partial`. It is empty if nothing is stated."""
    stated = getattr(model, "version", None)
    own = "" if stated is None else f"{name_of(model)} {stated}"
    if isinstance(model, Batched):
        return own or version_of(model.function)
    if not isinstance(model, functools.partial):
        return own
    arguments, version = (model.args, sorted(model.keywords.items())), own or version_of(model.func)
    return f"{version} {arguments!r}" if version and _is_plain(arguments) else own


@dataclass(frozen=True)
class Batched:
    """An agent whose function takes a list of up to `size` positions, and returns an answer for each."""

    function: Callable[[list[Any]], Iterable[Answer]]
    size: int = 32

    def __call__(self, piles: tuple[int, ...]) -> Answer:
        (answer,) = self.function([piles])
        return answer


def _result(answer: Any, game: Game) -> Any:
    """The piles or the position that the answer leaves, if it is given by those."""
    if isinstance(answer, Move) and not native(game).is_heap_game():
        return answer.result or answer.position
    return answer.get("result", answer.get("position")) if isinstance(answer, Mapping) else None


def _numbers(answer: Any, piles: tuple[int, ...]) -> list[Any]:
    """The pile, the take and any part."""
    if isinstance(answer, Move):
        return list(heap_numbers(piles, answer))
    if isinstance(answer, str):
        return _core.move_numbers(answer)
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
        if isinstance(answer, Mapping):
            return answer
        if isinstance(answer, Move):
            return {"result": answer.result}
        numbers = _numbers(answer, shown)
        if numbers[0] not in range(len(piles)):
            raise _core.InputError(f"shown {list(shown)}, it answered {answer!r:.200}, which names no pile")
        return order[int(numbers[0])], *numbers[1:]

    return agent


def recipe_of(function: Function) -> _core.Recipe:
    def judged(game: Game, answer: Any) -> tuple[str, tuple[int, ...] | tuple[str] | str]:
        result = _result(answer, game)
        try:
            if isinstance(answer, str):
                move = read(Move, native(game).find_move_in(answer))
            else:
                move = game.move(*_numbers(answer, game.piles)) if result is None else game.move_to(result)
        except _core.InputError as problem:
            return repr(answer), str(problem)
        return repr(answer), move.result or (move.position,)

    def ask(questions: list[_core.Game]) -> list[tuple[str, tuple[int, ...] | tuple[str] | str]]:
        games = list(map(wrap, questions))
        given: list[Any] = [game.piles or game.position for game in games]
        first = games[0]
        try:
            answers = list(function.function(given) if isinstance(function, Batched) else map(function, given))
        except Exception as cause:
            place = list(first.piles) or first.position
            raise AgentError(f"at {place}: the agent raised {cause!r}", first.piles) from cause
        if len(answers) != len(games):
            raise AgentError(f"the agent gave {len(answers)} answers for {len(games)} positions", first.piles)
        return [judged(game, answer) for game, answer in zip(games, answers, strict=True)]

    return _core.Recipe.of_function(ask, version_of(function))
