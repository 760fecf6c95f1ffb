"""What the measuring calls return. The fields are named as in the command line's JSON."""

from dataclasses import dataclass

from ._games import Game, Move


@dataclass(frozen=True)
class Mistake:
    """A winning position in which the agent may lose. `share` of its tied moves win."""

    piles: tuple[int, ...]
    share: float
    losing_move: Move
    winning_move: Move


@dataclass(frozen=True)
class Evaluation:
    """The share of winning positions in which the agent's move wins. A sample has a 95% interval."""

    game: Game
    learner: str | None
    accuracy: float
    positions: int
    exact: bool
    sampling: str | None
    interval: list[float] | None
    wrong_positions: int
    mistakes: list[Mistake]


@dataclass(frozen=True)
class Battle:
    """Each pair is the first agent's count, then the second's. The rate and its 95% interval are the first's."""

    game: Game
    games: int
    wins: list[int]
    games_started: list[int]
    wins_when_starting: list[int]
    win_rate: float
    interval: list[float]
    moves_per_game: float


@dataclass(frozen=True)
class ScoredMove(Move):
    """A move with the agent's score from -1 to 1, each part's, and whether it wins with best play."""

    score: float
    components: dict[str, float]
    optimal: bool


@dataclass(frozen=True)
class Analysis:
    """The agent's move, or None if the game is over, and every legal move."""

    game: Game
    learner: str | None
    move: Move | None
    moves: list[ScoredMove]
    search_nodes: int
