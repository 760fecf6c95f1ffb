"""Remakes the suite's baselines and their page in results/suite. It needs this package, sb3-contrib and transformers.

The program holds the two JSON files, so build it again afterwards.
"""

import os
import shutil
import sys

import torch

import nim_arena
from program import ROOT
from publishing import RESULTS, WORK

sys.path.append(str(ROOT / "python" / "examples"))
import language_model  # noqa: E402
from sb3_learners import Dqn, Ppo  # noqa: E402
from transformer import Transformer  # noqa: E402

BASELINES = ROOT / "crates" / "experiments" / "baselines"
# A config in the place of a brain's path is trained for each task.
OURS = {
    "random": "random",
    "MCTS": "mcts:proofs=false,horizon=30",
    "minimax": "minimax:depth=3",
    "table": "q:table.toml",
    "ensemble": "ensemble.toml",
    "guided": "guided.toml",
    "policy MLP": "net:mlp.toml",
    "policy product": "net:net",
    "value MLP": "net:value-mlp.toml",
    "value product": "net:net-hunt",
    "value complex": "net:net-moore",
    "value digits": "net:net-digits",
}
LEARNERS = {"DQN": Dqn, "maskable PPO": Ppo, "transformer": Transformer}


def in_own_order(text: str, piles: tuple[int, ...]) -> str:
    places = {f"[{rank}": f"[{place}" for rank, place in enumerate(sorted(range(len(piles)), key=piles.__getitem__))}
    pile, space, take = text.partition(" ")
    return places.get(pile, pile) + space + take


class LanguageModel:
    # Its prompt describes normal-play Nim.
    tasks = ("held-out", "more-piles", "larger-piles", "more-and-larger")
    version = language_model.NAME

    def __call__(self, positions: list[tuple[int, ...]]) -> list[str]:
        """It is shown the piles sorted, and the pile that it names is found again in their own order."""
        texts = language_model.answers([tuple(sorted(piles)) for piles in positions])
        return [in_own_order(text, piles) for text, piles in zip(texts, positions, strict=True)]


if __name__ == "__main__":
    torch.set_num_threads(1)
    os.chdir(RESULTS / "suite")
    for size in ("quick", "full"):
        # The language model would take hours at the full size.
        agents = {**OURS, **({"SmolLM2-135M": nim_arena.Batched(LanguageModel(), 10)} if size == "quick" else {})}
        folder = WORK / f"suite-{size}"
        print(nim_arena.suite(agents, folder, learners=LEARNERS, quick=size == "quick", baselines=False))
        shutil.copy(folder / "summary.json", BASELINES / f"{size}.json")
    for file in ("tables.md", "accuracy.svg"):
        shutil.copy(WORK / "suite-full" / file, file)
