"""Remakes the suite's controls and baselines, and their page in results/suite. It needs this package and PyTorch.

The program holds the JSON files, so build it again afterwards.
"""

import json
import os
import shutil
import sys

import torch

import nim_arena
from program import ROOT, run
from publishing import RESULTS, WORK

sys.path.append(str(ROOT / "python" / "examples"))
from own_network import Mine  # noqa: E402
from transformer import Transformer  # noqa: E402

BASELINES = ROOT / "crates" / "experiments" / "baselines"
# A config in the place of a brain's path is trained for each task.
OURS = {
    "default ensemble": "default",
    "automaton": "rule:default",
    "policy product": "net:net",
    "value MLP": "net:value-mlp.toml",
    "value product": "net:net-hunt",
    "value complex": "net:net-moore",
    "value digits": "net:net-digits",
}
# These are slow, so they take one task, on fewer seeds.
IN_PYTORCH = {"PyTorch product": Mine, "transformer": Transformer}


def remake(size: str, is_development: bool) -> None:
    name = size + "-development" * is_development
    flags = ["--no-baselines", *["--quick"] * (size == "quick"), *["--development"] * is_development]
    agents = ["controls"]
    if not is_development:
        folder, seeds = WORK / f"suite-pytorch-{name}", 1 if size == "quick" else 3
        nim_arena.suite(
            out=folder, learners=IN_PYTORCH, tasks="more-piles", quick=size == "quick", seeds=seeds, baselines=False
        )
        agents += [*OURS.values(), str(folder / "summary.json")]
        flags += [f"--name={row}" for row in ("controls", *OURS)]
    results = run("suite", *agents, *flags, "--out", WORK / f"suite-{name}", folder=RESULTS / "suite").result
    # A report works the comparisons out again for its own rows.
    (BASELINES / f"{name}.json").write_text(json.dumps(results | {"comparisons": []}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    torch.set_num_threads(1)
    os.chdir(RESULTS / "suite")
    for is_development in (False, True):
        for size in ("quick", "full"):
            remake(size, is_development)
    for file in ("tables.md", "accuracy.svg"):
        shutil.copy(WORK / "suite-full" / file, file)
