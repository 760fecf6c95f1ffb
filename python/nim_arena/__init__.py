"""Train agents on Nim and other impartial games, and score them, or your own, against perfect play.

>>> import nim_arena
>>> brain = nim_arena.train(settings={"game.piles": [3, 4, 5]})
>>> nim_arena.evaluate(brain.learned()).accuracy
1.0
"""

from ._arena import Agent, analyze, battle, choose, evaluate, verify
from ._brains import Brain, Learned, Progress, import_streamlit, load, train
from ._core import VERSION, InputError
from ._functions import AgentError, Batched, shuffled
from ._games import Dataset, Game, Move, Solution, dataset, define_rules, solve
from ._laws import explain_automaton, explain_monoid, quotient
from ._learners import Learner
from ._networks import Network, Positions
from ._own_games import define_game
from ._reading import Comparison, Explanation, compare, explain
from ._results import (
    Analysis,
    Attempt,
    Battle,
    Blunder,
    Evaluation,
    Exploit,
    Mistake,
    OrderCheck,
    ScoredMove,
    SmallPositions,
    Split,
    Stratum,
    Trials,
    Verification,
)
from ._studies import RunsFailed, StudyResult, report, study
from ._suite import SuiteResult, suite
from ._tournaments import TournamentResult, tournament

__version__ = VERSION
__all__ = [
    "Agent",
    "AgentError",
    "Analysis",
    "Attempt",
    "Batched",
    "Battle",
    "Blunder",
    "Brain",
    "Comparison",
    "Dataset",
    "Evaluation",
    "Explanation",
    "Exploit",
    "Game",
    "InputError",
    "Learned",
    "Learner",
    "Mistake",
    "Move",
    "Network",
    "OrderCheck",
    "Positions",
    "Progress",
    "RunsFailed",
    "ScoredMove",
    "SmallPositions",
    "Solution",
    "Split",
    "Stratum",
    "StudyResult",
    "SuiteResult",
    "TournamentResult",
    "Trials",
    "Verification",
    "analyze",
    "battle",
    "choose",
    "compare",
    "dataset",
    "define_game",
    "define_rules",
    "evaluate",
    "explain",
    "explain_automaton",
    "explain_monoid",
    "quotient",
    "import_streamlit",
    "load",
    "report",
    "shuffled",
    "solve",
    "study",
    "suite",
    "tournament",
    "train",
    "verify",
]
