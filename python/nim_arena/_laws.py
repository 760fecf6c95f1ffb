"""Misère quotients from the rules, and monoids and automata from brains."""

import json
from typing import Any

from . import _core
from ._brains import Brain, Path, load
from ._values import whole


def quotient(rules: str, *, upto: int | None = None, budget: int = 10) -> dict[str, Any]:
    """The fields of `nim-arena quotient`, such as `order`, `losing`, `period` and `relations`."""
    largest_pile = None if upto is None else whole("upto", upto)
    found: dict[str, Any] = json.loads(_core.quotient(rules, largest_pile, whole("budget", budget)))
    return found


def explain_monoid(brain: Brain | Path, *, out: Path | None = None) -> dict[str, Any]:
    """The fields of `nim-arena explain --monoid`. The monoid is saved as `out`, for the agent `rule:PATH`."""
    core = (brain if isinstance(brain, Brain) else load(brain))._core
    found: dict[str, Any] = json.loads(_core.explain_monoid(core, out))
    return found


def explain_automaton(brain: Brain | Path, *, out: Path | None = None) -> dict[str, Any]:
    """The fields of `nim-arena explain --automaton`. The automaton is saved as `out`, for the agent `rule:PATH`."""
    core = (brain if isinstance(brain, Brain) else load(brain))._core
    found: dict[str, Any] = json.loads(_core.explain_automaton(core, out))
    return found
