"""A small PyTorch transformer, from nothing to the suite's table and figure. Add --quick for one task and seed.

It is supervised: it is shown the winning moves, which no other learner here ever sees.
"""

import sys
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import nn

import nim_arena

WIDTH = 64
BATCH = 32
STEPS = 1_000


class Transformer:
    """A token for each pile, with no positions, and for each token a score for each size to leave that pile at."""

    tasks = ("more-piles", "larger-piles", "more-and-larger")
    uses: ClassVar = {"search": "none", "hint": "none"}

    def __init__(self, game: nim_arena.Game, seed: int, largest_pile: int = 255) -> None:
        torch.manual_seed(seed)
        self.sizes = torch.arange(largest_pile + 1)
        layer = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, dropout=0.0, batch_first=True)
        self.network = nn.Sequential(
            nn.Embedding(len(self.sizes), WIDTH), nn.TransformerEncoder(layer, 2), nn.Linear(WIDTH, len(self.sizes))
        )
        self.optimizer = torch.optim.Adam(self.network.parameters(), 1e-3)

    def scores(self, piles: torch.Tensor) -> torch.Tensor:
        return self.network(piles).masked_fill(piles[..., None] <= self.sizes, -torch.inf).flatten(1)

    def fit(self, rows: list[dict[str, Any]], steps: int = STEPS) -> None:
        rows = [row for row in rows if row["winning_moves"]]
        piles = torch.tensor([row["piles"] for row in rows])
        wins = torch.zeros(*piles.shape, len(self.sizes), dtype=torch.bool)
        for number, row in enumerate(rows):
            for move in row["winning_moves"]:
                wins[number, move["pile"], move["result"][move["pile"]]] = True
        for _ in range(steps):
            batch = torch.randint(len(piles), (BATCH,))
            chances = self.scores(piles[batch]).log_softmax(1)
            loss = -chances.masked_fill(~wins[batch].flatten(1), -torch.inf).logsumexp(1).mean()
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()

    def act(self, piles: tuple[int, ...]) -> tuple[int, int]:
        with torch.no_grad():
            pile, left = divmod(int(self.scores(torch.tensor([piles])).argmax()), len(self.sizes))
        return pile, piles[pile] - left

    def save(self, folder: Path) -> None:
        torch.save(self.network.state_dict(), folder / "weights.pt")


if __name__ == "__main__":
    torch.set_num_threads(1)
    options: dict[str, Any] = {"quick": True, "seeds": 1, "tasks": "more-piles"} if "--quick" in sys.argv else {}
    print(nim_arena.suite(learners={"transformer": Transformer}, out="suites/transformer", **options))
