"""Writes everything in results/adapting except its README."""

import argparse
import itertools
import math
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from program import run
from publishing import RESULTS, WORK, out_of, percent, publish, study, table

# From random starts a table learns slowly enough to be stopped part of the way.
TABLE_ONLY = ["--set=ensemble.mcts=0", "--set=ensemble.minimax=0", "--set=training.starts=random"]
# One pass of the curriculum learns a board exactly.
EXACT = ["--config", RESULTS / "curriculum.toml"]
UNSHARED = ["--config", RESULTS / "adapting" / "unshared.toml"]
UCT = "mcts:proofs=false,horizon=30"
FOLDER = WORK / "adapting"


def trained(name: str, *flags: object) -> Path:
    run("train", "--out", FOLDER / name, "--force", *flags)
    return FOLDER / name


def write(name: str, title: str, *parts: str) -> None:
    (RESULTS / "adapting").mkdir(exist_ok=True)
    head = f"# {title}\n\nWritten by `scripts/adapting.py {name}`.\n"
    (RESULTS / "adapting" / f"{name}.md").write_text("\n".join([head, *parts]), encoding="utf-8")


def compare_seeds(first: Sequence[float], second: Sequence[float]) -> list[str]:
    """Two table cells: the seeds on which `first` is better and worse, and the p of the two-sided sign test."""
    better, worse = (sum(a > b for a, b in zip(*pair, strict=True)) for pair in ((first, second), (second, first)))
    decided = better + worse
    p = min(1, 2 * sum(math.comb(decided, fewer) for fewer in range(min(better, worse) + 1)) / 2**decided)
    return [f"{better} / {worse}", f"{p:.2g}"]


def stratified_p(first: Sequence[int], second: Sequence[int], games: int) -> float:
    """The two-sided Cochran-Mantel-Haenszel test, for wins out of `games` in each stratum."""
    variance = sum((a + b) * (2 * games - a - b) / (4 * (2 * games - 1)) for a, b in zip(first, second, strict=True))
    return math.erfc(abs(sum(first) - sum(second)) / 2 / math.sqrt(2 * variance)) if variance else 1


def spread(shares: Sequence[float]) -> str:
    ends = f" ({percent(min(shares))} to {percent(max(shares))})" if min(shares) < max(shares) else ""
    return percent(statistics.mean(shares)) + ends


def lost_starts() -> list[str]:
    boards = {tuple(sorted(filter(None, piles))) for piles in itertools.product(*map(range, (2, 4, 6, 8)))} - {()}
    names = [",".join(map(str, piles)) for piles in sorted(boards)]
    return [name for name in names if run("solve", "--piles", name).result["outcome"] == "loss"]


def modelling() -> None:
    seeds, starts = range(1, 21), lost_starts()
    brains, opponents, lost_won_games = {}, {}, 0
    for seed in seeds:
        exact = trained(f"exact-{seed}", *EXACT, "--piles=1,3,5,7", f"--seed={seed}", "--set=training.episodes=142")
        brains[seed] = {"`ensemble`": trained(f"default-{seed}", f"--seed={seed}"), "exact table": exact}
        learner = [*TABLE_ONLY, f"--seed={1000 + seed}", "--set=measure.thresholds=[0.5,1]"]
        result = run("train", *learner, "--set=training.episodes=20000", "--out", FOLDER / "whole", "--force").result
        half_right, all_right = (crossing["episodes"] for crossing in result["thresholds"])
        opponents[seed] = {
            "`minimax:depth=3`": "minimax:depth=3",
            "table at 50% accuracy": trained(f"weak-{seed}", *learner, f"--set=training.episodes={half_right}"),
            "table halfway to 100%": trained(f"half-{seed}", *learner, f"--set=training.episodes={all_right // 2}"),
        }
        lost_won_games += run("battle", f"adaptive:{exact}", "optimal", "--games=2000").result["wins_when_starting"][1]

    def wins(agent: str, opponent: object, seed: int, boards: list[str]) -> list[int]:
        # The agents take turns to move first, so only half of a battle's games start with this one in a lost position.
        flags = [f"--games={2000 // len(boards)}", f"--seed={seed}"]
        battles = (run("battle", agent, opponent, "--piles", board, *flags).result for board in boards)
        return [battle["wins_when_starting"][0] for battle in battles]

    def row(brain: str, opponent: str, boards: list[str]) -> list[str]:
        without, adaptive = (
            [wins(f"{prefix}{brains[seed][brain]}", opponents[seed][opponent], seed, boards) for seed in seeds]
            for prefix in ("", "adaptive:")
        )
        totals = [[sum(won) for won in side] for side in (without, adaptive)]
        pairs = zip(adaptive, without, strict=True)
        clear = sum(sum(a) > sum(b) and stratified_p(a, b, 1000 // len(boards)) < 0.05 for a, b in pairs)
        means = [f"{statistics.mean(side):.1f}" for side in totals]
        return [brain, opponent, *means, *compare_seeds(totals[1], totals[0]), out_of(clear, len(seeds))]

    header = ["brain", "opponent", "without", "adaptive", "seeds better / worse", "p", "seeds with p < 0.05 alone"]
    parts = [
        f"Figures are mean wins in 1,000 misère games from lost starts, over {len(seeds)} seeds, each with its own\n"
        "brains and games. p is the exact sign test over the seeds, uncorrected. The last column counts the seeds\n"
        "whose 1,000 games show a gain by themselves, in a Cochran-Mantel-Haenszel test stratified by start, with\n"
        "Wilson's 95% interval. The exact table is from [one pass of the curriculum](../curriculum.toml), and the\n"
        "opponents' tables are from Q-learning alone with random starts.\n"
    ]
    for title, boards in [
        (f"The {len(starts)} lost positions of [1,3,5,7], each in a battle of its own", starts),
        ("[1,3,5,7] itself", ["1,3,5,7"]),
    ]:
        rows = [row(brain, opponent, boards) for brain in brains[1] for opponent in opponents[1]]
        parts.append(f"## {title}\n\n{table(header, rows)}")
    parts.append(
        "## Won games\n\nMoving second from [1,3,5,7] against `optimal`, the adaptive exact table lost "
        f"{lost_won_games} of {1000 * len(seeds):,} games.\n"
    )
    write("modelling", "Opponent modelling", *parts)


def weights() -> None:
    seeds, board = range(1, 11), "--piles=1,3,...,13"
    source = trained("exact-seven-piles", *EXACT, board, "--set=training.episodes=21317")

    def transferred(name: str, seed: int, *flags: str) -> Path:
        return trained(f"{name}-{seed}", *UNSHARED, board, f"--set=training.from={source}", f"--seed={seed}", *flags)

    training = ["--set=training.episodes=5000", "--set=measure.every=250"]
    learned = [transferred("learned", seed, *training, "--set=ensemble.learn_weights=true") for seed in seeds]
    agents: dict[str, Sequence[object]] = {
        "the table alone": [f"q:{source}"] * len(seeds),
        "textbook UCT alone": [UCT] * len(seeds),
        "`minimax:depth=10` alone": ["minimax:depth=10"] * len(seeds),
        "fixed weights": [transferred("fixed", seed, "--set=training.episodes=0") for seed in seeds],
        "fixed weights, 5,000 episodes later": [transferred("later", seed, *training) for seed in seeds],
        "learned weights, 5,000 episodes later": learned,
    }

    def row(name: str) -> list[str]:
        seeded = [(agent, board, f"--seed={seed}") for agent, seed in zip(agents[name], seeds, strict=True)]
        accuracies = [run("eval", *flags, "--exact").result["accuracy"] for flags in seeded]
        starting = [run("battle", agent, "optimal", *flags, "--games=200").result for agent, *flags in seeded]
        return [name, spread(accuracies), spread([battle["wins_when_starting"][0] / 100 for battle in starting])]

    ends = [run("inspect", brain).result["history"][-1] for brain in learned]
    shares = [spread([end[f"weight_{part}"] for end in ends]) for part in ("q", "mcts", "minimax")]
    write(
        "weights",
        "Learned weights",
        "The game is misère [1,3,...,13], with a perfect table in [an ensemble that shares no proofs](unshared.toml).\n"
        f"Figures are the mean, least and most over {len(seeds)} seeds. Accuracy covers every winning position.\n"
        "The first player can force a win.\n",
        table(["agent", "accuracy", "wins moving first against `optimal`"], map(row, agents)),
        table(["learned weight of the table", "of MCTS", "of minimax"], [shares]),
    )
    publish("adapting/learned-1", "weights.svg")


def evolution() -> None:
    seeds, strategies = range(1, 31), ("evolution", "random-search")

    def champion(strategy: str, seed: int) -> dict[str, float]:
        flags = ["--strategy", strategy, "--seed", seed, "--out", FOLDER / f"{strategy}-{seed}", "--force"]
        return run("evolve", "--config=configs/evolve.toml", *flags).result

    def share_won(seed: int) -> float:
        pair = [str(FOLDER / f"{strategy}-{seed}") for strategy in strategies]
        standings = run("tournament", *pair, "--games=1000", "--seed=1000", "--out", FOLDER / "final").result
        return next(float(own["wins"] / own["games"]) for own in standings["standings"] if own["agent"] == pair[0])

    results = [[champion(strategy, seed) for seed in seeds] for strategy in strategies]
    rows = []
    for name in ("acting_accuracy", "learned_accuracy"):
        evolved, drawn = ([result[name] for result in side] for side in results)
        rows.append([name.replace("_", " "), spread(evolved), spread(drawn), *compare_seeds(evolved, drawn)])
    won = [share_won(seed) for seed in seeds]
    lost = [1 - share for share in won]
    rows.append(["wins of 1,000 games between the two", spread(won), spread(lost), *compare_seeds(won, lost)])
    seconds = [f"{statistics.mean(result['cpu_seconds'] for result in side):.2f}" for side in results]
    write(
        "evolution",
        "Evolution against random search",
        f"These are champions of `configs/evolve.toml`: mean, least and most over {len(seeds)} seeds. Both strategies\n"
        "get the same first generation, and equally many runs and games. p is the exact sign test, uncorrected.\n",
        table(["", *strategies, "seeds better / worse", "p"], [*rows, ["CPU seconds", *seconds, "", ""]]),
    )
    publish("adapting/evolution-1", "generations.svg")


def opponents() -> None:
    study("adapting/opponents", "configs/studies/opponents.toml")
    publish("adapting/opponents", "tables.md", "figures/learned-accuracy-vs-episodes.svg")


def tournament() -> None:
    board = "--piles=1,3,5,7,9"
    tables = [
        trained(f"{episodes}-episodes", board, *TABLE_ONLY, f"--set=training.episodes={episodes}").name
        for episodes in (100, 300, 1000, 3000, 10000)
    ]
    searches = ["mcts", "mcts:simulations=2000", "minimax", "minimax:depth=3", "minimax:depth=10"]
    field = ["random", "optimal", *searches, *tables, *(f"adaptive:{name}" for name in tables[-2:])]
    run("tournament", *field, "--games=400", "--out=tournament", folder=FOLDER)
    publish("adapting/tournament", "tables.md", "ratings.svg")


def crowd() -> None:
    for seed in range(1, 201):
        trained(f"crowd/{seed}", *UNSHARED, f"--seed={seed}", f"--set=training.episodes={seed}")
    rows = []
    for prefix, kind in (("q:", "tables alone"), ("", "whole brains")):
        with tempfile.TemporaryDirectory() as out:
            done = run("tournament", f"{prefix}{FOLDER / 'crowd'}", "--out", out, "--threads=2")
        games = sum(standing["wins"] for standing in done.result["standings"])
        rows.append([kind, f"{games:,}", f"{done.seconds:.0f} s", f"{done.peak_mib:.0f} MiB"])
    write(
        "crowd",
        "A round robin of 200 brains",
        "The brains [share no proofs](unshared.toml), so they search at every move. They have 1 to 200 episodes of\n"
        "training. The tournament uses two threads.\n",
        table(["agents", "games", "whole command", "peak memory"], rows),
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (modelling, weights, evolution, opponents, tournament, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="all of them if left out")
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        parts[name]()
