"""Our agents in IArena's Nim, which is normal play."""

from typing import Any

from ._arena import Agent, Guest
from ._extras import needing

with needing("iarena", "install it from github.com/jparisu/IArena"):
    from IArena.games.Nim import NimMovement
    from IArena.interfaces.IPlayer import IPlayer

__all__ = ["Player"]


class Player(IPlayer):  # type: ignore[misc]
    """An IArena player that plays by any of our agents. A brain must be for normal-play Nim."""

    def __init__(self, agent: Agent, *, seed: int = 1) -> None:
        super().__init__()
        self._guest = Guest(agent, "normal", "nim", seed)

    def play(self, position: Any) -> Any:
        move = self._guest.move(position.get_lines())
        return NimMovement(line_index=move.pile, remove=move.take)
