"""Compares our measurements with the Streamlit app's claims. Each verdict is computed from an interval."""

import functools
from collections.abc import Callable, Iterable

from program import run
from publishing import Estimate, Summary, count, effect, out_of, share, show, table, times

Piles = tuple[int, ...]


def compare_with_claim(estimate: Estimate, claimed: float, write: Callable[[float], str]) -> str:
    verdict = "higher" if estimate["low"] > claimed else "lower" if estimate["high"] < claimed else "holds"
    return f"{show(estimate, write)}: {verdict}"


def saves_65_percent(ratio: Estimate) -> str:
    if ratio["high"] is not None and ratio["high"] <= 0.35:
        return "**yes**"
    return "no" if ratio["low"] is not None and ratio["low"] > 0.35 else "undecided"


def convergence(summary: Summary, end: str) -> Iterable[list[str]]:
    """A row for each cell that the study compares with Q-learning, by the cost to `end`: converge or threshold."""
    for number, cell in enumerate(summary["cells"]):
        episodes, seconds = (effect(summary, number, f"{cost}_to_{end}") for cost in ("episodes", "cpu_seconds"))
        if not episodes or not seconds or cell["variant"] == "q+minimax":
            continue
        pair = (summary["cells"][episodes["baseline_cell"]], cell)
        yield [
            str(cell["config"]["game"]["piles"]).replace(" ", ""),
            f"`{cell['variant']}`",
            *(show(side["metrics"][f"episodes_to_{end}"], count) for side in pair),
            show(episodes["effect"], times),
            saves_65_percent(episodes["effect"]),
            show(seconds["effect"], times),
            saves_65_percent(seconds["effect"]),
        ]


def final_tables(voting: Summary) -> Iterable[list[str]]:
    for cell in voting["cells"]:
        board, reached = str(cell["config"]["game"]["piles"]).replace(" ", ""), cell["runs"] - cell["censored"]
        learned = show(cell["metrics"]["learned_accuracy"], share)
        yield [board, f"`{cell['variant']}`", out_of(reached, cell["runs"]), learned]


def accuracy(summary: Summary) -> Iterable[list[str]]:
    claimed = {100: 0.23, 500: 0.71, 2000: 0.94}
    for cell in sorted(summary["cells"], key=lambda cell: cell["variant"], reverse=True):
        episodes = cell["grid"]["training.episodes"]
        ours = [
            compare_with_claim(cell["metrics"][f"{kind}_accuracy"], claimed[episodes], share)
            for kind in ("learned", "acting")
        ]
        yield [f"`{cell['variant']}`", f"{episodes:,}", f"{claimed[episodes]:.0%}", *ours]


def games(summary: Summary) -> Iterable[list[str]]:
    # For Q-learning, MCTS, minimax and the ensemble. The study has them in that order, twice.
    claimed = [(0.81, 5.2), (0.88, 4.7), (0.92, 4.3), (0.97, 4.1)]
    for cell, (wins, moves) in zip(summary["cells"], 2 * claimed, strict=True):
        ours = cell["metrics"]
        our_moves = compare_with_claim(ours["moves_per_game"], moves, "{:.2f}".format)
        yield [
            f"`{cell['variant']}`",
            f"{wins:.0%}",
            compare_with_claim(ours["win_rate_random"], wins, share),
            str(moves),
            our_moves,
        ]


def children(piles: Piles) -> list[Piles]:
    """In the program's order: the largest pile first, and the largest take first."""
    return [
        tuple(sorted((size for size in (*piles[:pile], left, *piles[pile + 1 :]) if size), reverse=True))
        for pile in range(len(piles))
        if piles[pile] not in piles[:pile]
        for left in range(piles[pile])
    ]


@functools.cache
def textbook_search(piles: Piles, depth: int, alpha: int, beta: int, prune: bool) -> tuple[int, int]:
    """Misère negamax with no table: its value and its nodes. The cache only saves counting them again."""
    if not piles or depth == 0:
        return int(not piles), 1
    best, nodes = -1, 1
    for child in children(piles):
        value, below = textbook_search(child, depth - 1, -beta, -max(alpha, best), prune)
        best, nodes = max(best, -value), nodes + below
        if prune and best >= beta:
            break
    return best, nodes


def pruning() -> Iterable[list[str]]:
    board = (7, 5, 3, 1)
    for depth in (2, 3, 5, 10):
        # Like the agent, each scores every first move.
        full, pruned = (
            sum(textbook_search(child, depth - 1, -1, 1, prune)[1] for child in children(board))
            for prune in (False, True)
        )
        ours = run("analyze", f"minimax:depth={depth}").result["search_nodes"]
        yield [str(depth), f"{full:,}", *(f"{nodes:,} ({nodes / full - 1:+.3%})" for nodes in (pruned, ours))]


def page(voting: Summary, defaults: list[Summary], milestones: Summary, battles: Summary) -> str:
    header = ["board", "ensemble", "Q's episodes", "its episodes", "ratio", "holds", "CPU time ratio", "holds"]
    return "\n".join(
        [
            "# The claims, beside our figures\n",
            "Written by `python3 scripts/results.py claims`. [The README](README.md#the-original-apps-claims) gives",
            "the verdicts. Play is misère. Figures are interquartile means over seeds with 95% intervals. A count of",
            "seeds has Wilson's interval. ≥ and ≤ are bounds: some runs missed the threshold.\n",
            "## The ensemble converges 65% faster than a single algorithm\n",
            "Each ratio is an ensemble's cost over that of Q-learning alone, with the same table and the same starts.",
            "The claim holds if the ratio's whole interval is at or below 0.35.\n",
            "### A vote alone\n",
            "[This study](../configs/studies/voting.toml) has 20 seeds, and its costs are to 95% learned accuracy.",
            "Neither ensemble teaches its table or shares proofs. `vote, random starts` is `plain` with an afterstate",
            "table and random starts.\n",
            table(header, convergence(voting, "threshold")),
            table(["board", "agent", "seeds that reach 95%", "learned after 4,000 episodes"], final_tables(voting)),
            "### The default ensemble\n",
            "[This study](ensemble/cost.toml) has 10 seeds, and its costs are to prove every position.",
            "[Larger boards](ensemble/README.md) have a page of their own.\n",
            table(header, (row for summary in defaults for row in convergence(summary, "converge"))),
            "## Accuracy after 100, 500 and 2,000 episodes\n",
            "The board from here on is [1,3,5,7]. A claim holds if it lies in our interval; otherwise ours is higher",
            "or lower. [This study](../configs/studies/milestones.toml) has 30 seeds.\n",
            table(["agent", "episodes", "claimed", "learned", "acting"], accuracy(milestones)),
            "## Wins against random, and moves a game\n",
            "In [this study](../configs/studies/battles.toml) 10 seeds each play 1,000 games, moving first in half.",
            "The first four rows are `plain` and its parts, and the others are the default ensemble and its parts.",
            "We count the moves of both players.\n",
            table(["agent", "wins claimed", "ours", "moves claimed", "ours"], games(battles)),
            "## Alpha-beta visits 60% fewer nodes than minimax without pruning\n",
            "These are exact counts of the nodes visited to score every first move, from an empty cache.\n",
            table(["depth", "no pruning", "pruning alone", "`minimax:depth=N`, with its cache"], pruning()),
        ]
    )


def search_tables(budget: Summary) -> str:
    options = {
        "textbook UCT": ",proofs=false",
        "transpositions": ",transpositions=true,proofs=false",
        "proofs": "",
        "both": ",transpositions=true",
    }

    def finds_the_move(variant: str) -> str:
        agent = f"mcts:simulations=10000{options[variant]}"
        moves = [run("analyze", agent, "--piles=3,4,5", "--seed", seed).result["move"] for seed in range(1, 201)]
        return out_of(sum(move["result"] == [1, 4, 5] for move in moves), len(moves))

    rows = [["seeds that find the win from the start of [3,4,5]", *map(finds_the_move, options)]]
    largest = [cell for cell in budget["cells"] if cell["grid"]["mcts.simulations"] == 10_000]
    for first in range(0, len(largest), len(options)):
        cells = largest[first : first + len(options)]
        board = str(cells[0]["grid"]["game.piles"]).replace(" ", "")
        rows.append([f"accuracy on {board}", *(show(cell["metrics"]["acting_accuracy"], share) for cell in cells)])
    heading = (
        "Misère play, 10,000 simulations, with 95% intervals. Written by `python3 scripts/results.py search`.\n"
        "The agent `mcts` backs up proofs and has no transpositions.\n\n"
    )
    return heading + table(["", *options], rows)
