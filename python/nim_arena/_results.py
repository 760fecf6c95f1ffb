"""What the measuring calls return. The fields are named as in the command line's JSON."""

from dataclasses import dataclass

from ._games import Game, Move


@dataclass(frozen=True)
class Mistake:
    """A winning position in which the agent may lose. `share` of its tied moves win."""

    share: float
    losing_move: Move
    winning_move: Move
    position: str
    piles: tuple[int, ...] = ()


@dataclass(frozen=True)
class Stratum:
    """The scored positions with from `least` to `most` sticks or piles."""

    least: int
    most: int
    accuracy: float
    positions: int
    wrong_positions: int


@dataclass(frozen=True)
class SmallPositions:
    """The check of the positions with the fewest sticks and piles, which follows a sample."""

    accuracy: float
    positions: int
    wrong_positions: int
    mistakes: list[Mistake]
    strata: list[Stratum] | None


@dataclass(frozen=True)
class OrderCheck:
    """The accuracy in this many other orders of the piles, beside that in the sorted order of the same positions."""

    orders: int
    sorted_accuracy: float
    other_accuracy: float
    changed: int
    matters: bool


@dataclass(frozen=True)
class Split:
    """The accuracy on one split of a dataset."""

    split: str
    accuracy: float
    positions: int
    wrong_positions: int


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
    strata: list[Stratum] | None = None
    small_positions: SmallPositions | None = None
    illegal: int = 0
    orders: str = "sorted"
    order_check: OrderCheck | None = None
    random: bool = False
    sorted_accuracy: float | None = None
    reused: int = 0
    splits: list[Split] | None = None


@dataclass(frozen=True)
class Attempt:
    """One strategy of a verification, with the winning positions that it was the first to check."""

    strategy: str
    positions: int
    wrong_positions: int


@dataclass(frozen=True)
class Exploit:
    """A game from `piles` that the agent should win, and throws away with `moves[blunder]`."""

    agent_starts: bool
    moves: list[Move]
    blunder: int
    position: str
    piles: tuple[int, ...] = ()


@dataclass(frozen=True)
class Trials:
    """With how many of the seeds from 1 to `seeds` a random agent errs in one position, and the first that shows it."""

    seeds: int
    errors: int
    seed: int | None


@dataclass(frozen=True)
class Verification:
    """Whether the agent can be beaten from a won position. `verdict` is "proved", "refuted" or "unrefuted"."""

    game: Game
    learner: str | None
    verdict: str
    counterexample: tuple[int, ...] | None
    mistake: Mistake | None
    checked: int
    wrong_positions: int
    exhaustive: bool
    reason: str | None
    start_is_won: bool
    win_chance: float | None
    exploit: Exploit | None
    budget: int
    tried: list[Attempt]
    trials: Trials | None = None
    assumes: str | None = None


@dataclass(frozen=True)
class Blunder:
    """A move that threw away this many won games."""

    losing_move: Move
    winning_move: Move
    games: int
    position: str
    piles: tuple[int, ...] = ()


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
    blunders: list[int] | None = None
    blunder_moves: list[list[Blunder]] | None = None


@dataclass(frozen=True, kw_only=True)
class ScoredMove(Move):
    """A move with the agent's score from -1 to 1, each part's, and whether it wins with best play."""

    score: float
    components: dict[str, float]
    optimal: bool | None
    random_win_rate: float | None = None


@dataclass(frozen=True)
class Analysis:
    """The agent's move, or None if the game is over, and every legal move."""

    game: Game
    learner: str | None
    move: Move | None
    moves: list[ScoredMove]
    search_nodes: int
