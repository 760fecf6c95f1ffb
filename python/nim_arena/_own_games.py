"""A game whose states are any Python values."""

import json
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from . import _core

State = TypeVar("State", bound=Hashable)
MAX_STATES = 5_000_000


def _name(state: Any) -> str:
    """A text that is the same in every process, where `repr` gives a set's members in any order."""
    if isinstance(state, frozenset):
        return f"{{{','.join(sorted(map(_name, state)))}}}"
    if isinstance(state, tuple):
        return f"({','.join(map(_name, state))})"
    if repr(state) == object.__repr__(state):
        raise _core.InputError(f"a state of type {type(state).__name__} has no text of its own; give text=")
    return str(state)


def define_game(
    name: str,
    start: Iterable[State],
    options: Callable[[State], Iterable[Iterable[State]] | Mapping[str, Iterable[State]]],
    *,
    text: Callable[[State], str] = _name,
    picture: Callable[[State], str] | None = None,
    features: Callable[[State], Iterable[float]] | None = None,
    path: str | os.PathLike[str] | None = None,
) -> str:
    """Makes a game of all that the states in `start` reach, and returns what to give as `rules`.

    A state is any hashable value. `options` lists, for each move, the states that it leaves side by side; as a
    dictionary, its keys are the moves' words. With `path`, the game is also written there as a game file.
    """
    names: dict[State, str] = {}
    waiting: list[State] = []
    states: dict[str, State] = {}

    def named(given: Iterable[State], what: str) -> list[str]:
        if isinstance(given, str | frozenset) or not isinstance(given, Iterable):
            raise _core.InputError(f"{what} must be a list of states, not {given!r:.100}; put a single one in [ ]")
        found = list(given)
        for state in found:
            if state not in names:
                names[state] = str(text(state))
                waiting.append(state)
                if (other := states.setdefault(names[state], state)) is not state:
                    raise _core.InputError(f"the states {other!r:.100} and {state!r:.100} have one text; give text=")
        if len(names) > MAX_STATES:
            raise _core.InputError(f"the game has more than {MAX_STATES:,} states; does it always end?")
        return [names[state] for state in found]

    def lines() -> Iterator[dict[str, Any]]:
        yield {"game": name, "start": named(start, "the start")}
        while waiting:
            given = options(state := waiting.pop())
            listed = given.values() if isinstance(given, Mapping) else given
            line: dict[str, Any] = {"state": names[state], "options": [named(left, "an option") for left in listed]}
            line |= {"moves": [str(words) for words in given]} if isinstance(given, Mapping) else {}
            line |= {"picture": str(picture(state))} if picture else {}
            yield line | ({"features": [float(level) for level in features(state)]} if features else {})

    return _core.define_game(name, "\n".join(map(json.dumps, lines())), path)
