"""Writes most of results/network: `runs` trains the shipped configs, and the other parts run the ablations."""

import argparse
import json
import math
import struct
import zipfile
from pathlib import Path

from program import run
from publishing import RESULTS, WORK, percent, publish, study, table, verdict

SEEDS = range(1, 11)
RUNS = {
    "normal": ["configs/net.toml"],
    "misere": ["configs/net.toml", "--play=misere"],
    "kayles": ["configs/net.toml", "--rules=kayles"],
    "small": ["configs/net-small.toml"],
}
SOURCES = {
    "net-five-piles": ["configs/net-small.toml", "--set=training.held_out=0"],
    "net-three-piles": ["configs/net-small.toml", "--set=training.held_out=0", "--piles=13,13,13"],
    "table-six-piles": [
        "results/curriculum.toml",
        "--play=normal",
        "--piles=1,3,...,11",
        "--set=training.episodes=21317",
    ],
}
SAMPLE = 100_000
LARGER_BOARDS = ["10 piles", "20 piles", "beats optimal", "`verify` on 19 piles"]


def tensor(brain: Path, name: str) -> list[tuple[float, ...]]:
    data = zipfile.ZipFile(brain).read("network.safetensors")
    (length,) = struct.unpack_from("<Q", data)
    entry = json.loads(data[8 : 8 + length])[name]
    (rows, columns), start = entry["shape"], 8 + length + entry["data_offsets"][0]
    return [struct.unpack_from(f"<{columns}f", data, start + 4 * columns * row) for row in range(rows)]


def parities(brain: Path, rules: str) -> str:
    """How many of the possible parities of the piles' true values some unit has learned, to within 0.1."""
    angles = tensor(brain, "piles")
    values = run("grundy", "--rules", rules, "--upto", len(angles)).result["values"][1:]
    masks = range(1, 1 << max(values).bit_length())

    def is_learned(mask: int) -> bool:
        signs = [(-1) ** (value & mask).bit_count() for value in values]
        units = zip(*angles, strict=True)
        return any(all(abs(math.cos(a) - sign) < 0.1 for a, sign in zip(unit, signs, strict=True)) for unit in units)

    return f"{sum(map(is_learned, masks))} of {len(masks)}"


def larger_boards(brain: Path, largest: int, *flags: str) -> list[str]:
    """Accuracy on 10 and 20 piles, and games and a verdict on 19 equal piles, which the first player wins."""

    def board(piles: int) -> list[str]:
        return ["--piles", ",".join([str(largest)] * piles), *flags]

    scores = [run("eval", f"net:{brain}", *board(piles), "--sample", SAMPLE).result for piles in (10, 20)]
    battle = run("battle", f"net:{brain}", "optimal", *board(19), "--games", 200).result
    checked = run("verify", f"net:{brain}", *board(19)).result
    wins = f"{battle['wins_when_starting'][0]} of 100"
    return [*(percent(score["accuracy"]) for score in scores), wins, verdict(checked)]


def row(name: str, seed: int) -> list[str]:
    folder = WORK / "network" / f"{name}-{seed}"
    done = run("train", "--config", *RUNS[name], "--seed", seed, "--out", folder, "--force", "--threads=1")
    result, brain = done.result, folder / "brain.zip"
    return [
        str(seed),
        percent(result["learned_accuracy"]),
        percent(result["held_out_accuracy"]),
        *("never" if level["episodes"] is None else f"{level['episodes']:,}" for level in result["thresholds"]),
        f"{done.cpu_seconds:.1f} s",
        *larger_boards(brain, max(result["game"]["piles"])),
        parities(brain, result["game"]["rules"]),
    ]


def control() -> str:
    """Misère play differs in so few positions that accuracy alone cannot show that it was learned."""
    brain = WORK / "network" / "normal-1" / "brain.zip"
    exact = percent(run("eval", f"net:{brain}", "--play=misere").result["accuracy"])
    rows = [[exact, *larger_boards(brain, 13, "--play=misere")]]
    return f"## Control: seed 1's normal-play network, in misère play\n\n{table(['exact', *LARGER_BOARDS], rows)}"


def unseen_misere_positions() -> str:
    """Boards small enough to score exactly, with more large piles than the training board has."""

    def seed_row(seed: int) -> list[str]:
        agent = f"net:{WORK / 'network' / f'misere-{seed}' / 'brain.zip'}"
        battle = run("battle", agent, "optimal", "--piles=12,12,12", "--games", 200).result
        exact = run("eval", agent, "--piles=13,13,13,13", "--exact").result
        wrong = f"{exact['wrong_positions']} of {exact['positions']:,}"
        return [str(seed), f"{battle['wins_when_starting'][0]} of 100", wrong]

    header = ["seed", "beats optimal from [12,12,12]", "wrong positions of [13,13,13,13]"]
    return f"## The misère networks on a few large piles\n\n{table(header, map(seed_row, SEEDS))}"


def runs() -> None:
    header = [
        "seed",
        "exact",
        "held out",
        "episodes to 99%",
        "to 100%",
        "CPU time",
        *LARGER_BOARDS,
        "parities learned",
    ]
    parts = [
        "# The shipped network configs, seed by seed\n\n"
        "Written by `scripts/networks.py runs`, on one thread. Training uses search. Accuracy is the policy's at\n"
        "the end of the run. The larger boards have piles of up to the board's largest, and are scored on samples of\n"
        f"{SAMPLE:,} positions. The network plays first against `optimal` on 19 such piles, where one error loses.\n"
    ]
    for name, arguments in RUNS.items():
        parts.append(
            f"## `train --config {' '.join(arguments)}`\n\n{table(header, [row(name, seed) for seed in SEEDS])}"
        )
    parts += [control(), unseen_misere_positions()]
    for name in ("normal", "kayles"):
        publish(f"network/{name}-1", "accuracy.svg", "pile-vectors.svg")
    (RESULTS / "network" / "runs.md").write_text("\n".join(parts), encoding="utf-8")


def studies() -> None:
    for name, arguments in SOURCES.items():
        run("train", "--config", *arguments, "--seed=1000", "--out", WORK / "sources" / name, "--force")
    for name in ("net-transfer", "table-transfer", "net-details", "net-kayles", "net-mlp"):
        study(f"network/{name}", f"configs/studies/{name}.toml")
        publish(f"network/{name}", "tables.md", "figures/learned-accuracy-vs-episodes.svg")


def architectures() -> None:
    for name in ("net-depth", "net-choices"):
        study(f"network/{name}", f"configs/studies/{name}.toml")
        publish(f"network/{name}", "tables.md")
    publish("network/net-choices", "summary.csv", "figures/learned-accuracy-vs-training-starts.svg")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["runs", "studies", "architectures"])
    {"runs": runs, "studies": studies, "architectures": architectures}[parser.parse_args().part]()
