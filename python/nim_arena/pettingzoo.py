"""Our games as a PettingZoo AEC environment, and our agents as policies in it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from . import _actions
from ._actions import RENDER_MODES, actions_for, checked_render_mode
from ._arena import Agent, Guest
from ._core import InputError
from ._extras import needing
from ._games import Game, Move, native
from ._meter import count_games
from ._values import whole

with needing("pettingzoo", "run: pip install pettingzoo"):
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["NimEnv", "Policy", "env"]

MAX_STICKS, MAX_ACTIONS = _actions.MAX_STICKS, _actions.MAX_ACTIONS


class NimEnv(AECEnv):  # type: ignore[misc]
    """Two players take turns on `game`. The winner gets 1 and the loser -1; after `max_turns` moves both get 0.

    An observation has the piles, padded with 0 where moves can split them, and a mask of the legal actions.
    In Nim, action `pile * largest + take - 1` takes `take` from `pile`. `move_of` and `action_of` serve any game.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "nim_arena_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self, game: Game | None = None, *, max_turns: int | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__()
        self.game = self.position = game = Game() if game is None else game
        self.max_turns = None if max_turns is None else whole("max_turns", max_turns, 1)
        self.render_mode = checked_render_mode(render_mode)
        self._actions = actions = actions_for(game)
        self._is_heap_game = native(game).is_heap_game()
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {agent: spaces.Discrete(actions.count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, actions.largest, (actions.places,), np.int64),
                action_mask=spaces.Box(0, 1, (actions.count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def action(self, pile: int, take: int, part: int = 0) -> int:
        """The action that takes `take` from `pile` and splits `part` off it."""
        return self._actions.encode(pile, take, part)

    def decode(self, action: int) -> tuple[int, int, int]:
        """An action's pile, take and part."""
        return self._actions.decode(action)

    def move_of(self, position: Game, action: int) -> Move:
        """The move that an action is in a position."""
        return self._actions.move_of(position, action)

    def action_of(self, position: Game, move: Move) -> int:
        """The action that a move of a position is."""
        return self._actions.action_of(position, move)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game is deterministic, so the seed changes nothing."""
        count_games(1, self.game, None)
        self.position, self._turns = self.game, 0
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        piles, mask = np.array(self._actions.observe(self.position), np.int64), np.zeros(self._actions.count, np.int8)
        if agent == self.agent_selection and self._turns != self.max_turns:
            mask[self._actions.legal(self.position)] = 1
        return {"observation": piles, "action_mask": mask}

    def step(self, action: Any) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        try:
            move = self.move_of(self.position, action)
        except InputError as problem:
            at = list(self.position.piles) if self._is_heap_game else self.position.position
            raise InputError(f"at {at}: action {action} is not legal: {problem}") from None
        self.position = self.position.with_piles(move.result) if move.result else self.game.with_position(move.position)
        self._turns += 1
        self.agent_selection = self.possible_agents[self._turns % 2]
        if self.position.is_over:
            reward = 1.0 if self.game.play == "normal" else -1.0
            self.rewards = {agent: reward if agent == mover else -reward for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
        elif self._turns == self.max_turns:
            self.truncations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return self._actions.render(
            self.position.piles if self._is_heap_game else self._actions.observe(self.position), self.render_mode
        )

    def close(self) -> None:
        """It holds nothing to release."""


def env(game: Game | None = None, *, max_turns: int | None = None, render_mode: str | None = None) -> Any:
    """A `NimEnv` that also checks the order of calls, as PettingZoo's own environments do."""
    return OrderEnforcingWrapper(NimEnv(game, max_turns=max_turns, render_mode=render_mode))


class Policy:
    """Gives the action of any of our agents for an observation. A brain must be for the environment's rules."""

    def __init__(self, agent: Agent, environment: Any, *, seed: int = 1) -> None:
        self._environment: NimEnv = environment.unwrapped
        game = self._environment.game
        self._guest = Guest(agent, game.play, game.rules, seed, game.piles or game.position)

    def __call__(self, observation: Mapping[str, Any]) -> int:
        position = self._environment._actions.position_of(observation["observation"])
        return self._environment.action_of(position, self._guest.move(position))
