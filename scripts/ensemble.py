"""Writes the tables and figures of results/ensemble. The runs are kept in studies/published, so a call resumes."""

import csv
from collections.abc import Iterable

from program import run
from publishing import RESULTS, WORK, Summary, count, effect, publish, share, show, study, table, times

FOLDER = RESULTS / "ensemble"
# Each board's flags, under the name of its workload in `bench`.
BOARDS = {
    "seven": ("Nim on [1,3,...,13]", "--piles=1,3,...,13"),
    "eight": ("Nim on [1,3,...,15]", "--piles=1,3,...,15"),
    "nine": ("Nim on [1,3,...,17]", "--piles=1,3,...,17"),
    "wythoff": ("Wythoff's game on [200,300]", "--rules=wythoff", "--piles=200,300"),
    "kayles": ("Kayles on [20,17]", "--rules=kayles", "--piles=20,17"),
    "chomp": ("Chomp on 9×10", "--rules=chomp", "--piles=9x10"),
}


def own_study(name: str, board: str | None = None) -> Summary:
    flags = BOARDS[board][1:] if board else ()
    return study(f"ensemble/{name}-{board}" if board else f"ensemble/{name}", FOLDER / f"{name}.toml", *flags)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.1 else f"{1000 * seconds:#.3g}"


def costs(summary: Summary, number: int, end: str = "converge") -> list[str]:
    """A cell's episodes and CPU time, each followed by its ratio to the baseline's."""
    row = []
    for cost, write in ((f"episodes_to_{end}", count), (f"cpu_seconds_to_{end}", milliseconds)):
        found = effect(summary, number, cost)
        row += [show(summary["cells"][number]["metrics"][cost], write), show(found["effect"], times) if found else ""]
    return row


def board_table(board: str) -> str:
    main, slow, searches = (own_study(name, board) for name in ("cost", "cost-mcts", "searches"))
    assert all(cell["converged"] == cell["runs"] for cell in (*main["cells"], *slow["cells"]))
    rows = [[f"`{cell['variant']}`", *costs(main, number)] for number, cell in enumerate(main["cells"])]
    rows.append(["`q+mcts`", *costs(slow, 1)])
    rates = (run("bench", f"--only=floor-{board}", "--seconds=0.3").result["workloads"] for _ in range(5))
    floor = 1 / max(rate[f"floor-{board}"]["per_second"] for rate in rates)
    ratio = floor / main["cells"][0]["metrics"]["cpu_seconds_to_converge"]["value"]
    rows.append(["the floor", "", "", milliseconds(floor), times(ratio)])
    accuracy = show(searches["cells"][0]["metrics"]["acting_accuracy"], share)
    return (
        f"### {BOARDS[board][0]}\n\n{table(['agent', 'episodes', 'against `q`', 'CPU ms', 'against `q`'], rows)}\n"
        f"`mcts+minimax` scores {accuracy} on samples of 100 positions.\n"
    )


def starts() -> Iterable[list[str]]:
    summary = own_study("starts")
    for number, cell in enumerate(summary["cells"]):
        yield [f"`{cell['variant']}`", *costs(summary, number)[::2], *costs(summary, number, "threshold")[::2]]


def parts(name: str, agents: dict[str, str]) -> str:
    """`agents` has each part's heading under its name in the study, and the whole agent comes first."""
    cells = own_study(name)["cells"]
    with (WORK / "ensemble" / name / "runs.csv").open(encoding="utf-8") as file:
        runs = list(csv.DictReader(file))
    rows = []
    for cell in cells:
        episodes = cell["grid"]["training.episodes"]
        scores = [[float(r[f"{a}_accuracy"]) for a in agents] for r in runs if int(r["training.episodes"]) == episodes]
        lead = min(whole - max(others) for whole, *others in scores)
        means = [show(cell["metrics"][f"{agent}_accuracy"], share) for agent in agents]
        rows.append([count(episodes), *means, f"{100 * lead:+.1f} points"])
    return table(["episodes", *agents.values(), "least lead over the best part, in any seed"], rows)


def main() -> None:
    study("ensemble/six-piles", "ablation", "--piles=1,3,...,11", "--seeds=2001..2010")
    publish("ensemble/six-piles", "tables.md", "figures/acting-accuracy-vs-variant.svg")
    searches = {"mcts": "`mcts`", "minimax": "`minimax`"}
    network = {"ensemble": "the whole agent", "learner": "the network", "puct": "the network with PUCT"}
    page = [
        "# The ensemble's tables\n",
        "Written by `python3 scripts/ensemble.py`. [The README here](README.md) explains them. Play is misère.",
        "Figures are interquartile means over seeds 2001 to 2010, with 95% bootstrap intervals.\n",
        "## The cost to converge\n",
        "The rows are from [cost.toml](cost.toml) and [searches.toml](searches.toml). `q+mcts` is from",
        "[cost-mcts.toml](cost-mcts.toml), whose three seeds make its intervals too narrow, and which times `q` again.",
        "The floor is the fastest of five runs of `nim-arena bench --only floor-seven`, `floor-eight` and so on, by",
        "the wall clock.\n",
        *map(board_table, BOARDS),
        "## Starts and searches\n",
        "[starts.toml](starts.toml) runs Nim on [1,3,...,13].\n",
        table(["agent", "episodes to converge", "CPU ms", "episodes to 100% learned accuracy", "CPU ms"], starts()),
        "## The whole agent and its parts\n",
        "Each accuracy is of the same sample of 400 winning positions, which each seed draws anew.\n",
        "### With a table\n\n[parts-table.toml](parts-table.toml) runs Nim on [1,3,...,15].\n",
        parts("parts-table", {"ensemble": "`ensemble`", "learner": "its table", **searches}),
        "### With a network\n\n[parts-net.toml](parts-net.toml) runs Nim on [1,3,...,11].\n",
        parts("parts-net", {**network, **searches, "minimax": "`minimax:nodes=1000`"}),
    ]
    (FOLDER / "tables.md").write_text("\n".join(page), encoding="utf-8")
    publish("ensemble/starts", "figures/episodes-to-threshold-vs-variant.svg")


if __name__ == "__main__":
    main()
