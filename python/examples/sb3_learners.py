"""Stable-Baselines3's DQN and maskable PPO, as learners for a study. Run this file for brief studies."""

import sys
from typing import Any

import gymnasium
import numpy as np
import torch
from node_kayles import define
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.monitor import Monitor

import nim_arena
from nim_arena.gymnasium import NimEnv

OPPONENT = "minimax:depth=16"


class _Avoiding(gymnasium.Wrapper[Any, Any, Any, Any]):
    """No episode starts at a held-out position, and one that reaches such a position is cut short."""

    held_out: frozenset[tuple[int, ...]] = frozenset()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        while tuple(sorted(observation)) in self.held_out:
            observation, info = self.env.reset()
        return observation, info

    def step(self, action: int) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        observation, reward, ended, _, info = self.env.step(action)
        return observation, reward, ended, not ended and tuple(sorted(observation)) in self.held_out, info


class _Learner:
    """Stable-Baselines3 counts steps, so this plays whole stretches of them while it cannot pass its episodes."""

    stretch: int
    model: Any

    def __init__(self, game: nim_arena.Game) -> None:
        self.env = NimEnv(game, OPPONENT, starts="random", first="random")
        self.avoiding = _Avoiding(self.env)
        self.monitor = Monitor(self.avoiding)
        self.allowed = 0
        self.sorts = game.rules == "nim"

    def action(self, observation: Any, mask: Any) -> int:
        raise NotImplementedError

    def act(self, position: tuple[int, ...] | str) -> dict[str, str]:
        """A plain network plays differently in each order of the piles, so in Nim it is always shown them sorted."""
        shown = tuple(sorted(position)) if self.sorts and isinstance(position, tuple) else position
        return {"position": self.env.move_of(shown, self.action(*self.env.observation_of(shown))).position}

    def hold_out(self, positions: list[tuple[int, ...]]) -> None:
        self.avoiding.held_out = frozenset(tuple(sorted(piles)) for piles in positions)

    def train(self, episodes: int) -> None:
        self.model.set_logger(Logger(None, []))
        self.allowed += episodes
        while len(self.monitor.get_episode_lengths()) + self.stretch <= self.allowed:
            self.model.learn(self.stretch, reset_num_timesteps=False)


class Dqn(_Learner):
    """It has no action mask: an illegal action loses the episode. It is scored on its best legal action."""

    stretch = 16

    def __init__(self, game: nim_arena.Game, seed: int) -> None:
        super().__init__(game)
        self.model = DQN(
            "MlpPolicy",
            self.monitor,
            learning_rate=1e-3,
            buffer_size=50_000,
            batch_size=64,
            target_update_interval=250,
            exploration_initial_eps=0.2,
            exploration_final_eps=0.2,
            seed=seed,
        )

    def action(self, observation: Any, mask: Any) -> int:
        with torch.no_grad():
            values = self.model.q_net(torch.as_tensor(observation)[None])[0].numpy()
        return int(np.where(mask, values, -np.inf).argmax())


class Ppo(_Learner):
    stretch = 128

    def __init__(self, game: nim_arena.Game, seed: int) -> None:
        super().__init__(game)
        self.model = MaskablePPO(
            "MlpPolicy", self.monitor, learning_rate=1e-3, n_steps=self.stretch, ent_coef=0.05, seed=seed
        )

    def action(self, observation: Any, mask: Any) -> int:
        return int(self.model.predict(observation, action_masks=mask, deterministic=True)[0])


if __name__ == "__main__":
    torch.set_num_threads(1)
    for number, game in enumerate(
        [nim_arena.Game([2, 3, 4]), nim_arena.Game("3x3", rules="chomp"), nim_arena.Game(rules=define(2, 5))]
    ):
        base = {"game": game, "training.episodes": 1500, "measure.games": 2}
        brief = {"seeds": 1, "base": base, "variants": {"maskable PPO": {}}}
        folder = f"{sys.argv[1] if sys.argv[1:] else 'studies/ppo'}/{number}"
        result = nim_arena.study(brief, folder, learners={"maskable PPO": Ppo})
        assert result is not None
        (run,) = result.runs
        print(f"{game}: accuracy went from {run['untrained_accuracy']:.0%} to {run['learned_accuracy']:.0%}.")
        assert run["learned_accuracy"] > run["untrained_accuracy"] + 0.1
