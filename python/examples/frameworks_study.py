"""One study of our table and network beside learners from Stable-Baselines3 and PyTorch."""

import json
import tempfile
from pathlib import Path

import torch
from sb3_learners import OPPONENT, Dqn, Ppo
from transformer import BATCH, Transformer

import nim_arena


class TransformerByEpisodes(Transformer):
    """It plays no games, so an episode stands for eight positions, which is about as many as a game has."""

    def __init__(self, game: nim_arena.Game, seed: int) -> None:
        super().__init__(game, seed, max(game.piles))
        with tempfile.TemporaryDirectory() as folder:
            nim_arena.dataset(game, path := Path(folder, "positions.jsonl"), test_share=0.2, seed=seed)
            self.rows = [row for row in map(json.loads, path.read_text().splitlines()) if row["split"] == "train"]
        self.owed = 0

    def train(self, episodes: int) -> None:
        steps, self.owed = divmod(self.owed + 8 * episodes, BATCH)
        self.fit(self.rows, steps)


torch.set_num_threads(1)
STUDY = {
    "seeds": "101..108",
    "primary": "learned_accuracy",
    "base": {
        "ensemble": {"mcts": 0, "minimax": 0},
        "training": {"episodes": 10_000, "starts": "random", "opponent": OPPONENT},
        "measure": {"games": 10, "thresholds": []},
    },
    "variants": {"table": {}, "network": {"training.learner": "net", "training.held_out": 0}},
}
result = nim_arena.study(
    STUDY,
    "studies/frameworks",
    learners={"DQN": Dqn, "maskable PPO": Ppo, "transformer (supervised)": TransformerByEpisodes},
    progress=lambda done, total: print(f"{done} of {total} runs"),
)
assert result is not None
print("\n".join(result.findings))
