"""Asking agents for moves, scoring and verifying them, and battling them."""

import json
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from . import _core
from ._brains import Brain, Learned, Path
from ._functions import Batched, Function, name_of, recipe_of
from ._games import Game, Move, native, wrap
from ._records import read
from ._results import Analysis, Battle, Evaluation, Verification
from ._values import agent_name, thread_count, whole

Agent = Brain | Learned | str | os.PathLike[str] | Function
"""A brain, its learned part, a name as on the command line, or a function from piles to a move."""
Board = Game | Iterable[int] | str
Positions = Iterable[Board] | Iterable[Mapping[str, Any]] | Path


def _text(board: Board, game: Game) -> str:
    if isinstance(board, str):
        return board
    return (board if isinstance(board, Game) else game.with_piles(board)).position


def _load(agent: Agent) -> _core.Recipe | Function:
    if isinstance(agent, Brain | Learned):
        brain = agent if isinstance(agent, Brain) else agent.brain
        return brain._core.recipe(brain is agent)
    if isinstance(agent, str | os.PathLike):
        return _core.Recipe.named(agent_name(agent))
    if callable(agent):
        return agent
    raise TypeError(f"an agent is a Brain, a name such as 'mcts', or a function of the piles, not {agent!r:.100}")


def _home(loaded: _core.Recipe | Function) -> Game | None:
    home = loaded.home() if isinstance(loaded, _core.Recipe) else None
    return home and wrap(home)


def _ready(agents: Sequence[Agent], game: Game | None) -> tuple[Game, list[_core.Recipe]]:
    """Chooses the game, which is the first brain's unless one is given."""
    loaded = [_load(agent) for agent in agents]
    homes = [_home(agent) for agent in loaded]
    game = next(filter(None, homes), Game()) if game is None else game
    native(game)
    return game, [agent if isinstance(agent, _core.Recipe) else recipe_of(agent) for agent in loaded]


def identity_of(agent: Agent) -> str:
    """The agent's name in a log."""
    if isinstance(agent, str | os.PathLike):
        return _core.Recipe.identity(agent_name(agent))
    if isinstance(agent, Learned):
        return f"q:{identity_of(agent.brain)}"
    if isinstance(agent, Brain):
        return f"#{agent._core.checksum()}"
    return name_of(agent)


def _listed(positions: Positions | None) -> tuple[_core.PositionList | None, list[Board] | None]:
    """A file or the rows of a dataset, which name their game and their splits; or else plain positions."""
    if isinstance(positions, str | os.PathLike):
        return _core.PositionList.from_file(positions), None
    if hasattr(positions, "columns") and (to_csv := getattr(positions, "to_csv", None)):
        return _core.PositionList.from_lines(to_csv()), None
    given: list[Any] | None = None if positions is None else list(positions)
    if given and isinstance(given[0], Mapping):
        lines = (json.dumps(dict(row), default=lambda value: value.tolist()) for row in given)
        return _core.PositionList.from_lines("\n".join(lines)), None
    return None, given


def home_of(agent: Agent) -> Game | None:
    return _home(_load(agent))


def maker_of(agent: Agent) -> Callable[[_core.Game], _core.Recipe]:
    """For a call that chooses the game itself."""
    return lambda game: _ready([agent], wrap(game))[1][0]


def choose(agent: Agent, game: Game | None = None, *, seed: int = 1) -> Move:
    """The agent's move at the start of `game`."""
    game, (recipe,) = _ready([agent], game)
    return read(Move, _core.choose(recipe, native(game), whole("seed", seed)))


def analyze(agent: Agent, game: Game | None = None, *, playouts: int | None = None, seed: int = 1) -> Analysis:
    """The agent's score for each move at the start of `game`, and whether each move really wins.

    With `playouts`, each move also gets its `random_win_rate` in that many games between random players.
    """
    game, (recipe,) = _ready([agent], game)
    playouts = None if playouts is None else whole("playouts", playouts, 1)
    scored = _core.analyze(recipe, native(game), whole("seed", seed), playouts)
    return read(Analysis, scored, game=game, learner=recipe.learner())


def evaluate(
    agent: Agent,
    game: Game | None = None,
    *,
    exact: bool = False,
    sample: int | None = None,
    stratify: bool = False,
    mistakes: int = 10,
    by: str | None = None,
    orders: str = "auto",
    check_order: bool = True,
    on_illegal: str = "stop",
    log: Path | None = None,
    exclude: Board | None = None,
    positions: Positions | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Evaluation:
    """Scores the agent in every winning position. A large board is sampled unless `exact` is set.

    A sample is followed by a check of the small positions. `by` is "sticks" or "piles", for a breakdown.
    `stratify` spreads the sample evenly over sizes. `orders` is "sorted", "all", "random" or "auto", which is sorted
    unless `check_order` finds that the order matters. `on_illegal` is "stop" or "wrong". The file `log` gets a row for
    each answer, from which an interrupted call goes on. `exclude` leaves out what a board reaches. `positions` are the
    only ones to score: boards, a file, a data frame or a dataset's rows, whose splits are scored apart.
    """
    listed, boards = _listed(positions)
    if game is None and listed and (own := listed.game()):
        game = wrap(own)
    game, (recipe,) = _ready([agent], game)
    settings = {
        "exact": bool(exact),
        "sample": None if sample is None else whole("sample", sample),
        "stratify": bool(stratify),
        "mistakes": whole("mistakes", mistakes),
        "by": by,
        "orders": orders,
        "on_illegal": on_illegal,
        "batch": whole("size", agent.size, 1) if isinstance(agent, Batched) else 1,
        "seed": whole("seed", seed),
        "exclude": None if exclude is None else _text(exclude, game),
    }
    request = {
        "settings": json.dumps(settings),
        "check_order": bool(check_order),
        "log": None if log is None else (log, identity_of(agent)),
        "positions": None if boards is None else [_text(position, game) for position in boards],
        "listed": listed,
    }
    scored = _core.evaluate(recipe, native(game), request, thread_count(threads))
    return read(Evaluation, scored, game=game, learner=recipe.learner())


def verify(
    agent: Agent,
    game: Game | None = None,
    *,
    budget: int | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> Verification:
    """Looks for a won position that the agent throws away. Each strategy of a hunt may try `budget` positions."""
    game, (recipe,) = _ready([agent], game)
    budget = None if budget is None else whole("budget", budget)
    found = _core.verify(recipe, native(game), budget, whole("seed", seed), thread_count(threads))
    return read(Verification, found, game=game, learner=recipe.learner())


def battle(
    first: Agent,
    second: Agent,
    game: Game | None = None,
    *,
    games: int = 1000,
    seed: int = 1,
    threads: int | None = None,
) -> Battle:
    """Plays two agents against each other. They take turns to move first."""
    game, (one, other) = _ready([first, second], game)
    counts = whole("games", games), whole("seed", seed), thread_count(threads)
    return read(Battle, _core.battle(one, other, native(game), *counts), game=game)


class Guest:
    """An agent in another framework's games: loaded once, checked against their rules, with a stream of seeds."""

    def __init__(
        self, agent: Agent, play: str, rules: str, seed: int, piles: Sequence[int] | str | None = None
    ) -> None:
        self._agent = _load(agent)
        home = _home(self._agent)
        self._game = game = Game(piles or (home or Game()).piles, play, rules)
        # The framework chose the game, so unlike in scoring, a mismatch is never meant.
        if home and (home.play != game.play or not native(home).same_rules(native(game))):
            settings = {"game.rules": game.rules, "game.play": game.play, "game.piles": list(game.piles)}
            raise _core.InputError(
                f"the agent was trained for {home}, and this game is {game}, so what it learned would mislead it; "
                f"train one with nim_arena.train(settings={settings})"
            )
        self._seeds = random.Random(whole("seed", seed))

    def move(self, board: Sequence[int] | Game) -> Move:
        game = board if isinstance(board, Game) else self._game.with_piles(board)
        recipe = self._agent if isinstance(self._agent, _core.Recipe) else recipe_of(self._agent)
        return read(Move, _core.choose(recipe, native(game), self._seeds.getrandbits(63)))
