"""A PyTorch module of your own learns Nim from rewards, and gets its row in the suite. Add --quick for one seed."""

import sys
from typing import Any

import torch
from torch import nn

import nim_arena


class Product(nn.Module):  # type: ignore[misc, unused-ignore]
    """A vector for each pile size, whose cosines are multiplied over the piles. An empty place multiplies by 1."""

    def __init__(self, largest_pile: int = 255, width: int = 256) -> None:
        super().__init__()
        self.angles, self.head = nn.Embedding(largest_pile + 1, width, padding_idx=0), nn.Linear(width, 1)
        self.angles.weight.data *= 0.5

    def forward(self, piles: torch.Tensor) -> torch.Tensor:
        return self.head(self.angles(piles).cos().prod(1))[:, 0]


class Mine:
    tasks, uses = ("more-piles", "larger-piles"), {"hint": "none"}

    def __init__(self, game: nim_arena.Game, seed: int) -> None:
        torch.manual_seed(seed)
        self.module = Product()
        self.optimizer = torch.optim.Adam(self.module.parameters(), 0.02)

    def predict(self, batch: nim_arena.Positions) -> torch.Tensor:
        return self.module(torch.as_tensor(batch.piles))

    def update(self, batch: nim_arena.Positions, targets: Any) -> None:
        self.optimizer.zero_grad()
        nn.functional.mse_loss(self.predict(batch), torch.as_tensor(targets)).backward()
        self.optimizer.step()


if __name__ == "__main__":
    torch.set_num_threads(1)
    brain = nim_arena.train(settings={"game.piles": "5x7", "game.play": "normal"}, network=Mine)
    accuracy = nim_arena.evaluate(brain).accuracy
    print(f"After {brain.episodes:,} episodes it is right in {accuracy:.1%} of the won positions of five piles of 7.")
    assert accuracy >= 0.99
    is_quick = "--quick" in sys.argv
    print(nim_arena.suite(learners={"mine": Mine}, out="suites/mine", quick=is_quick, seeds=1 if is_quick else None))
