"""Writes the plots and the table of accuracy against compute in results/guided. Needs `pip install matplotlib`."""

import csv
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from os import cpu_count
from pathlib import Path
from statistics import fmean
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from program import run
from publishing import RESULTS, table

OUT = RESULTS / "guided"
SEEDS = range(1001, 1031)
BOARD = "[1,3,5,7,9,11,13]"
POSITIONS = 21_317
Q_ALONE = "configs/seven-piles.toml"
RANDOM_STARTS = "--set=training.starts=random"
# The config, the episodes, the episodes between measurements, and other flags.
TRAININGS = {
    "Q, curriculum": (Q_ALONE, 22_000, 1_000, []),
    "Q, random starts": (Q_ALONE, 120_000, 4_000, [RANDOM_STARTS]),
    "default hybrid": ("configs/default.toml", 4_000, 500, []),
    "guided hybrid": ("configs/guided.toml", 960, 48, []),
}
VOTE = "ensemble.q=0.3,ensemble.mcts=0.4,ensemble.minimax=0.3"
# Each agent at rising budgets. {} is a table that scores about 90%.
BUDGETS = {
    "table": ["q:{}"],
    "MCTS, playouts": [f"mcts:simulations={count}" for count in (20, 200, 2_000)],
    "minimax, no table": [f"minimax:depth={depth}" for depth in (5, 10, 20, 30, 40, 49)],
    "default hybrid": [f"{{}}:{VOTE},mcts.simulations={count}" for count in (20, 200, 2_000)],
    "MCTS on the table": [f"guided:{{}}:ensemble.q=0,ensemble.minimax=0,mcts.simulations={n}" for n in (5, 50, 500)],
    "minimax on the table": [f"guided:{{}}:ensemble.q=0,ensemble.mcts=0,minimax.depth={n}" for n in (2, 3, 4, 6)],
    "guided hybrid": [f"guided:{{}}:mcts.simulations={count}" for count in (5, 50, 500)],
}
CURRICULUM_SHARES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
SEARCHED_MOVES = 200
LIGHT_MEASURING = ["--set=measure.games=1", "--set=measure.thresholds=[]", "--set=measure.every=1000000"]

Row = dict[str, Any]


@dataclass
class Player:
    accuracy: float
    # Training, and a start of the program that loads the agent and makes one move.
    fixed_seconds: float
    move_seconds: float


def in_both_plays(work: Callable[[int, str, str], Row]) -> list[Row]:
    """Calls `work` with each seed, an empty folder and each convention."""

    def one(job: tuple[str, int]) -> Row:
        play, seed = job
        with tempfile.TemporaryDirectory() as folder:
            return work(seed, folder, play)

    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(one, product(("misere", "normal"), SEEDS)))


def train(config: str, out: str, seed: int, play: str, episodes: int, *flags: str) -> None:
    game = [f"--piles={BOARD}", f"--play={play}", f"--seed={seed}", f"--set=training.episodes={episodes}"]
    run("train", f"--config={config}", f"--out={out}", "--threads=1", *game, *LIGHT_MEASURING, *flags)


def mean(rows: list[Row], key: str) -> float:
    return fmean(row[key] for row in rows)


def timed(agent: str, seed: int, play: str) -> Row:
    """The cost of a move is what scoring many positions takes beyond scoring one."""
    moves = POSITIONS // 2 if agent.startswith("q:") else SEARCHED_MOVES
    flags = [f"--piles={BOARD}", f"--play={play}", f"--seed={seed}", "--threads=1", "--mistakes=0"]
    one, many = (run("eval", agent, *flags, f"--sample={count}") for count in (1, moves))
    seconds = (many.cpu_seconds - one.cpu_seconds) / (moves - 1)
    return {"accuracy": many.result["accuracy"], "move": seconds, "set-up": one.cpu_seconds}


def measurements(folder: str) -> list[dict[str, str]]:
    with Path(folder, "metrics.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def training_curves(seed: int, folder: str, play: str) -> Row:
    row: Row = {}
    for name, (config, episodes, every, flags) in TRAININGS.items():
        measuring = [f"--set=measure.every={every}", "--set=measure.sample=100"]
        train(config, folder, seed, play, episodes, "--force", *flags, *measuring)
        keys = ("cpu_seconds", "learned_accuracy", "acting_accuracy")
        row[name] = [{key: float(line[key]) for key in keys} for line in measurements(folder)[1:]]
    return row


def move_costs(seed: int, folder: str, play: str) -> Row:
    train(Q_ALONE, folder, seed, play, 26_000, RANDOM_STARTS)
    return {agent: timed(agent.format(folder), seed, play) for agents in BUDGETS.values() for agent in agents}


def partial_tables(seed: int, folder: str, play: str) -> Row:
    row: Row = {}
    for share in CURRICULUM_SHARES:
        train(Q_ALONE, folder, seed, play, round(share * POSITIONS), "--force")
        cost = {"training": float(measurements(folder)[-1]["cpu_seconds"])}
        row |= {f"{kind} {share}": timed(f"{kind}:{folder}", seed, play) | cost for kind in ("q", "guided")}
    return row


def player(rows: list[Row], key: str) -> Player:
    own = [{"training": 0.0} | row[key] for row in rows]
    return Player(mean(own, "accuracy"), mean(own, "training") + mean(own, "set-up"), mean(own, "move"))


def save(axes: Axes, name: str, x_label: str, title: str) -> None:
    axes.set(xscale="log", xlabel=x_label, ylabel="accuracy", ylim=(0, 1.02))
    axes.set_title(f"{title}\nMeans over {len(SEEDS)} seeds in each convention, on {BOARD}", fontsize=10)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.rcParams["svg.hashsalt"] = name
    plt.savefig(OUT / f"{name}.svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})


def plot_training(rows: list[Row], moves: list[Row]) -> None:
    axes = plt.subplots(figsize=(7, 4.2))[1]
    for name in TRAININGS:
        points = [list(point) for point in zip(*(row[name] for row in rows), strict=True)]
        seconds, learned, acting = (
            [mean(point, key) for point in points] for key in ("cpu_seconds", "learned_accuracy", "acting_accuracy")
        )
        if "hybrid" in name:
            (line,) = axes.plot(seconds, acting, label=name)
            axes.plot(seconds, learned, "--", color=line.get_color(), label=f"{name}, its table")
        else:
            axes.plot(seconds, learned, label=name)
    for agent, colour in (("mcts:simulations=200", "grey"), ("minimax:depth=10", "black")):
        axes.axhline(player(moves, agent).accuracy, linestyle=":", color=colour, label=f"{agent}, no training")
    save(axes, "training", "CPU seconds of training", "Accuracy against the cost of training")


def plot_moves(rows: list[Row]) -> None:
    axes = plt.subplots(figsize=(7, 4.2))[1]
    for name, agents in BUDGETS.items():
        players = [player(rows, agent) for agent in agents]
        costs, accuracies = [1e6 * each.move_seconds for each in players], [each.accuracy for each in players]
        axes.plot(costs, accuracies, marker="o", markersize=4, label=name)
    save(axes, "moves", "CPU microseconds a move", "Accuracy against the cost of a move, with a table of about 90%")


def equal_time(tables: list[Row], moves: list[Row]) -> str:
    families = {
        "table alone": [player(tables, f"q {share}") for share in CURRICULUM_SHARES],
        "table, then guided": [player(tables, f"guided {share}") for share in CURRICULUM_SHARES],
        "minimax alone": [player(moves, agent) for agent in BUDGETS["minimax, no table"]],
    }

    def cheapest(players: list[Player], accuracy: float, count: int) -> str:
        costs = (each.fixed_seconds + (count - 1) * each.move_seconds for each in players if each.accuracy >= accuracy)
        return f"{1e3 * min(costs):,.1f}"

    lines = [
        [f"{accuracy:.0%}", f"{count:,}", *(cheapest(players, accuracy, count) for players in families.values())]
        for accuracy in (0.8, 0.95, 0.99)
        for count in (10, 100, 10_000)
    ]
    return (
        "# The least CPU time for an accuracy\n\nWritten by `scripts/guided_compute.py`. Each figure is the "
        f"milliseconds to train, start the program and play that many moves\non {BOARD}, with the "
        "cheapest budget that reaches the accuracy. "
        "The tables are from Q-learning alone, stopped\nafter each tenth of its curriculum.\n\n"
        + table(["accuracy", "moves", *families], lines)
    )


def main() -> None:
    moves = in_both_plays(move_costs)
    plot_moves(moves)
    plot_training(in_both_plays(training_curves), moves)
    text = equal_time(in_both_plays(partial_tables), moves)
    (OUT / "equal-time.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
