"""Writes the tables and plots that results/README.md describes.

The runs are kept in studies/published, so an interrupted or repeated call resumes from them.
"""

import argparse

import claims
from program import run
from publishing import RESULTS, WORK, publish, study


def the_claims() -> None:
    voting, milestones, battles = (
        study(name, f"configs/studies/{name}.toml") for name in ("voting", "milestones", "battles")
    )
    defaults = [
        study(f"ensemble/cost-{board}", "results/ensemble/cost.toml", f"--piles={board}")
        for board in ("1,3,5,7", "2,4,6,7")
    ]
    (RESULTS / "claims.md").write_text(claims.page(voting, defaults, milestones, battles), encoding="utf-8")


def search() -> None:
    budget = study("search-budget", "configs/studies/search-budget.toml")
    boards = ("3-4-5", "1-3-5-7", "1-3-5-7-9")
    publish("search-budget", *(f"figures/acting-accuracy-vs-mcts-simulations-piles-{board}.svg" for board in boards))
    (RESULTS / "search-budget" / "tables.md").write_text(claims.search_tables(budget), encoding="utf-8")


def update_rules() -> None:
    for name in ("algorithms", "learning-rate"):
        study(name, f"configs/studies/{name}.toml")
        publish(name, "tables.md")
    figure = "learned-accuracy-vs-episodes-piles-1-3-5-7-9-play-misere-q-learning-rate-0-1.svg"
    publish("algorithms", "summary.csv", f"figures/{figure}")


def default_run() -> None:
    folder = WORK / "default"
    run("train", "--piles=1,3,5,7,9,11,13,15", "--out", folder, "--force")
    run("explain", folder, "--plot", folder / "addition.svg", "--replay", folder / "rule-fit.svg")
    publish("default", "accuracy.svg", "addition.svg", "rule-fit.svg")


if __name__ == "__main__":
    parts = {"claims": the_claims, "search": search, "update-rules": update_rules, "default": default_run}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="all of them if left out")
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        parts[name]()
