"""Our games against any of our agents as Gymnasium environments: one game at a time, or thousands at once."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from . import _core
from ._actions import RENDER_MODES, actions_for, checked_render_mode
from ._arena import Agent, home_of, maker_of
from ._extras import needing
from ._functions import name_of
from ._games import Game, Move, native
from ._meter import count_games
from ._values import whole

with needing("gymnasium", "run: pip install gymnasium"):
    import gymnasium
    import numpy as np
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space

__all__ = ["NimEnv", "NimVectorEnv"]

MAX_MASK_BYTES = 1 << 30
_OPPONENT_FIRST = {"learner": 0.0, "opponent": 1.0, "random": 0.5}
_METADATA = {"render_modes": RENDER_MODES, "render_fps": 1}
_VECTOR_METADATA = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
Starts = str | Iterable[Sequence[int] | str]


class _Games:
    """What both environments are made of."""

    def __init__(self, count: int, game: Game | None, opponent: Agent, starts: Starts, first: str) -> None:
        self.game = game = (home_of(opponent) or Game()) if game is None else game
        self._actions = actions = actions_for(game)
        if count * actions.count > MAX_MASK_BYTES:
            raise _core.InputError(f"the masks of {count:,} such games would pass the limit of 1 GiB; use fewer")
        if first not in _OPPONENT_FIRST:
            raise _core.InputError(f"first is {first!r}, but must be 'learner', 'opponent' or 'random'")
        self._settings = {
            "count": count,
            "places": actions.places,
            "width": actions.width,
            "starts": (listed := self._read_starts(starts)),
            "opponent_first": _OPPONENT_FIRST[first],
        }
        self._count, self._opponent, self._has_started = count, opponent, False
        self._core, self._reach = self._new_core(), game
        if listed and not isinstance(starts, str) and native(game).is_heap_game():
            by_rank = zip_longest(*(sorted(piles, reverse=True) for piles in listed), fillvalue=0)
            self._reach = game.with_piles([max(sizes) for sizes in by_rank])
        self._observation_space = gymnasium.spaces.MultiDiscrete([actions.largest + 1] * actions.places)

    def _new_core(self) -> _core.Environments:
        return _core.Environments(
            native(self.game),
            maker_of(self._opponent)(native(self.game)),
            self._settings | {"numbering": self._actions.numbering},
        )

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_core": self._core.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._core = self._new_core()
        self._core.restore(state["_core"])

    def _read_starts(self, starts: Starts) -> list[list[int]]:
        named: dict[str, list[list[int]]] = {"board": [self._actions.observe(self.game)], "random": []}
        if isinstance(starts, str):
            if starts in named:
                return named[starts]
        elif listed := [self._read_start(start) for start in starts]:
            return listed
        raise _core.InputError(f"starts is {starts!r}, but must be 'board', 'random' or a list of positions")

    def _read_start(self, start: Any) -> list[int]:
        if not isinstance(start, Game | Iterable):
            raise _core.InputError(f"a start is a list of piles, such as [1, 2, 3], not {start!r}")
        position = self._actions.at(start if isinstance(start, Game | str) else list(start) or [0])
        piles = self._actions.observe(position)
        while piles and not piles[-1]:
            piles.pop()
        if position.is_over:
            raise _core.InputError(f"the game is over at {piles}; start from larger piles")
        if self._actions.places_for(piles) > self._actions.places:
            raise _core.InputError(f"{piles} is too large for the observations of {self.game}; use a larger board")
        return piles

    def _restart(self, generators: list[Any], options: dict[str, Any] | None, chosen: Any) -> None:
        piles = (options or {}).get("piles", (options or {}).get("position"))
        if generators:
            self._core.seed([int(generator.integers(2**63)) for generator in generators])
        start = None if piles is None else self._read_start(piles)
        self._core.reset(start, bytes(chosen))
        self._has_started = True
        self._count_games(int(np.count_nonzero(chosen)), start)

    def _count_games(self, games: int, start: list[int] | None = None) -> None:
        """Given starts may lie on a smaller board than the one that shapes the observations."""
        board = self._actions.at(start) if start and native(self.game).is_heap_game() else self._reach
        count_games(games, board, self._opponent if isinstance(self._opponent, str) else name_of(self._opponent))

    def _observe(self) -> tuple[Any, Any]:
        piles, masks = self._core.observe()
        return self._rows(piles, np.int64), self._rows(masks, np.int8)

    def _advance(self, actions: Any, idle: Any, restarts: bool) -> tuple[Any, Any, Any, Any]:
        if not self._has_started:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        actions = np.asarray(actions)
        if actions.size != self._count or actions.dtype.kind not in "iu":
            raise _core.InputError(f"give {self._count} whole-number actions, not {actions.size} of {actions.dtype}")
        packed = actions.astype(np.int64, copy=False).tobytes()
        rewards, ended, illegal, last = self._core.step(packed, bytes(idle), restarts)
        flags = np.frombuffer(ended, np.bool_), np.frombuffer(illegal, np.bool_)
        if restarts:
            self._count_games(int(np.count_nonzero(flags[0])))
        return np.frombuffer(rewards, np.float32), *flags, self._rows(last, np.int64)

    def _rows(self, values: bytearray, kind: Any) -> Any:
        return np.frombuffer(values, kind).reshape(self._count, -1)

    def action(self, pile: int, take: int, part: int = 0) -> int:
        """The action that takes `take` from `pile` and splits `part` off it."""
        return self._actions.encode(pile, take, part)

    def decode(self, action: int) -> tuple[int, int, int]:
        """An action's pile, take and part, which is a form of answer that `evaluate` and `study` take."""
        return self._actions.decode(action)

    def observation_of(self, piles: Game | str | Sequence[int]) -> tuple[Any, Any]:
        """The observation and the mask of any position, for a trained policy to answer `evaluate` with."""
        position, mask = self._actions.at(piles), np.zeros(self._actions.count, np.bool_)
        mask[self._actions.legal(position)] = True
        return np.array(self._actions.observe(position), np.int64), mask

    def move_of(self, position: Game | str | Sequence[int], action: int) -> Move:
        """The move that an action is in a position, in any game."""
        return self._actions.move_of(self._actions.at(position), action)

    def action_of(self, position: Game | str | Sequence[int], move: Move) -> int:
        """The action that a move of a position is, in any game."""
        return self._actions.action_of(self._actions.at(position), move)


class NimEnv(_Games, gymnasium.Env[Any, Any]):
    """One game against `opponent`, whose reply is part of each step. A win gets 1, and a loss or an illegal action -1.

    `starts` is "board", "random" or a list of positions. `first` is "learner", "opponent" or "random".
    """

    metadata = _METADATA

    def __init__(
        self,
        game: Game | None = None,
        opponent: Agent = "random",
        *,
        starts: Starts = "board",
        first: str = "learner",
        render_mode: str | None = None,
    ) -> None:
        super().__init__(1, game, opponent, starts, first)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = self._observation_space
        self.action_space = gymnasium.spaces.Discrete(self._actions.count)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """`options={"piles": [1, 2, 3]}` starts this one game there."""
        gymnasium.Env.reset(self, seed=seed)
        self._restart([self.np_random], options, [True])
        piles, masks = self._observe()
        return piles[0], {"action_mask": masks[0]}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        rewards, ended, illegal, _ = self._advance(action, [False], restarts=False)
        piles, masks = self._observe()
        if self.render_mode == "human":
            self.render()
        return (
            piles[0],
            float(rewards[0]),
            bool(ended[0]),
            False,
            {"action_mask": masks[0], "illegal": bool(illegal[0])},
        )

    def action_masks(self) -> Any:
        """Whether each action is legal, under the name that maskable PPO looks for."""
        return self._observe()[1][0].view(np.bool_)

    def render(self) -> Any:
        return self._actions.render(self._observe()[0][0], self.render_mode)


class NimVectorEnv(_Games, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """`num_envs` games of `NimEnv`, stepped in one call.

    A game that ends starts again in the next step, whose action is ignored, as in Gymnasium's own vector environments.
    """

    metadata = _VECTOR_METADATA

    def __init__(
        self,
        num_envs: int,
        game: Game | None = None,
        opponent: Agent = "random",
        *,
        starts: Starts = "board",
        first: str = "learner",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.num_envs = whole("num_envs", num_envs, 1, 10_000_000)
        super().__init__(self.num_envs, game, opponent, starts, first)
        try:
            self._mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
            raise _core.InputError(f"autoreset_mode is {autoreset_mode!r}, but must be one of {modes}") from None
        self.metadata = _VECTOR_METADATA | {"autoreset_mode": self._mode}
        self.render_mode = checked_render_mode(render_mode)
        self._step_limit = np.inf if max_episode_steps is None else whole("max_episode_steps", max_episode_steps, 1)
        self._steps, self._is_waiting = np.zeros(self.num_envs, np.int32), np.zeros(self.num_envs, np.bool_)
        self.single_observation_space = self._observation_space
        self.single_action_space = gymnasium.spaces.Discrete(self._actions.count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """A list of seeds gives each game its own. `options={"reset_mask": mask}` resets only those games."""
        every = np.ones(self.num_envs, np.bool_)
        chosen = np.asarray((options or {}).get("reset_mask", every))
        if chosen.shape != every.shape or chosen.dtype != np.bool_:
            raise _core.InputError(f"reset_mask must have {self.num_envs} booleans, one for each game")
        if not (self._has_started or chosen.all()):
            raise gymnasium.error.ResetNeeded("call reset() with no reset_mask first")
        # The games that go on keep their random stream.
        self._restart([] if seed is None and not chosen.all() else self._generators(seed), options, chosen)
        self._steps[chosen], self._is_waiting[chosen] = 0, False
        piles, masks = self._observe()
        return piles, {"action_mask": masks, "_action_mask": every}

    def _generators(self, seed: int | Sequence[int | None] | None) -> list[Any]:
        if not isinstance(seed, Iterable):
            gymnasium.vector.VectorEnv.reset(self, seed=None if seed is None else whole("the seed", seed, 0, 2**128))
            return [self.np_random]
        seeds = [None if one is None else whole("a seed", one, 0, 2**128) for one in seed]
        if len(seeds) != self.num_envs:
            raise _core.InputError(f"give {self.num_envs} seeds, one for each game, not {len(seeds)}")
        gymnasium.vector.VectorEnv.reset(self, seed=seeds[0])
        return [self.np_random, *(np.random.default_rng(one) for one in seeds[1:])]

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        restarts, idle = self._mode == AutoresetMode.SAME_STEP, self._is_waiting
        if self._mode == AutoresetMode.DISABLED and idle.any():
            raise gymnasium.error.ResetNeeded("a game has ended; call reset(options={'reset_mask': ended}) first")
        rewards, ended, illegal, last = self._advance(actions, idle, restarts)
        self._steps += ~idle
        cut_short, every = self._steps >= self._step_limit, np.ones(self.num_envs, np.bool_)
        done = ended | cut_short
        self._steps *= ~done
        self._is_waiting = idle if restarts else done
        if (due := cut_short & ~ended if restarts else idle).any():
            self._restart([], None, due)
        piles, masks = self._observe()
        # Gymnasium pairs each entry with a mask of the games that it applies to.
        info: dict[str, Any] = {"action_mask": masks, "_action_mask": every, "illegal": illegal, "_illegal": every}
        if restarts:
            # A game that was played out has no legal action left.
            last_masks, unfinished = np.zeros(masks.shape, np.int8), np.flatnonzero(illegal | cut_short)
            last_masks[unfinished] = np.frombuffer(self._core.masks_of(last[unfinished].tobytes()), np.int8).reshape(
                -1, self._actions.count
            )
            final = {"action_mask": last_masks, "_action_mask": done, "illegal": illegal, "_illegal": done}
            info |= {"final_obs": last, "_final_obs": done, "final_info": final, "_final_info": done}
        if self.render_mode == "human":
            self.render()
        return piles, rewards, ended, cut_short, info

    def action_masks(self) -> Any:
        """Whether each action is legal in each game."""
        return self._observe()[1].view(np.bool_)

    def render(self) -> tuple[Any, ...]:
        return tuple(self._actions.render(piles, self.render_mode) for piles in self._observe()[0])


gymnasium.register("NimArena-v0", f"{__name__}:NimEnv", vector_entry_point=f"{__name__}:NimVectorEnv")
