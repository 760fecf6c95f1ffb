"""Our agents as bots in OpenSpiel's `nim`, and its bots as our agents."""

from collections.abc import Callable, Sequence
from typing import Any

from ._arena import Agent, Guest
from ._core import InputError
from ._extras import needing
from ._games import Game

with needing("openspiel", "run: pip install open-spiel"):
    import pyspiel

__all__ = ["Bot", "as_agent", "from_openspiel", "to_openspiel"]


def from_openspiel(game: Any) -> Game:
    """Our form of one of OpenSpiel's `nim` games."""
    if game.get_type().short_name != "nim":
        raise InputError(f"{game} is not OpenSpiel's nim; load that with pyspiel.load_game('nim')")
    settings = game.get_parameters()
    return Game(settings["pile_sizes"], "misere" if settings["is_misere"] else "normal")


def to_openspiel(game: Game) -> Any:
    """OpenSpiel's form of one of our games of Nim."""
    if game.rules != "nim":
        raise InputError(f"OpenSpiel has no {game.rules}; use a game of nim")
    settings = {"pile_sizes": ";".join(map(str, game.piles)), "is_misere": game.play == "misere"}
    return pyspiel.load_game("nim", settings)


def _action(pile: int, take: int, piles: int) -> int:
    return (take - 1) * piles + pile


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """A bot for either player of `game` that plays by any of our agents. A brain must be for the game's convention."""

    def __init__(self, agent: Agent, game: Any, *, seed: int = 1) -> None:
        super().__init__()
        self._game = from_openspiel(game)
        self._guest = Guest(agent, self._game.play, "nim", seed, self._game.piles)

    def restart_at(self, state: Any) -> None:
        """It keeps nothing between moves."""

    def step(self, state: Any) -> int:
        if from_openspiel(state.get_game()).play != self._game.play:
            raise InputError(f"this bot was made for {self._game}; make another for {state.get_game()}")
        piles = [int(size) for size in state.observation_string(0).partition(":")[2].split()]
        move = self._guest.move(piles)
        return _action(move.pile or 0, move.take or 0, len(piles))


def as_agent(bots: Sequence[Any], game: Any) -> Callable[[Sequence[int]], tuple[int, int]]:
    """An agent of ours, for `from_openspiel(game)`, that asks the bot of whichever player is to move."""
    board = from_openspiel(game).piles
    # A bot that is tied to one player can crash the process if it is asked about the other.
    if not isinstance(bots, Sequence) or len(bots) != 2:
        raise InputError("give a bot for each player, as in as_agent([first, second], game); an MCTS bot may be both")

    def agent(piles: Sequence[int]) -> tuple[int, int]:
        if len(piles) != len(board) or any(size > start for size, start in zip(piles, board, strict=True)):
            raise InputError(
                f"the bot's game cannot reach these piles; evaluate it on from_openspiel(game): {list(board)}"
            )
        state = game.new_initial_state()
        for pile, (size, start) in enumerate(zip(piles, board, strict=True)):
            if size < start:
                state.apply_action(_action(pile, start - size, len(board)))
        take, pile = divmod(int(bots[state.current_player()].step(state)), len(board))
        return pile, take + 1

    return agent
