"""Writes results/monoids, except its README: quotients from the rules, and monoids from tables."""

from program import run
from publishing import RESULTS, WORK, percent, table

FOLDER = RESULTS / "monoids"
# The rules, the convention, the board, enough episodes for one from each position, and a board ten times the size.
BOARDS = [
    ("nim", "normal", "4x7", 1_000, "40x7"),
    ("nim", "misere", "4x7", 1_000, "40x7"),
    ("octal:0.123", "misere", "8,8,9,9,9,9,9,10,11,12", 360_000, "100x12"),
    ("notakto", "misere", "5xempty", 2_400_000, "50xempty"),
    ("kayles", "misere", "44", 90_000, "37x12"),
    ("kayles", "misere", "52", 330_000, "22x24"),
    ("kayles", "misere", "60", 1_122_000, "24x26"),
]
# The two take turns to start, so half of these are won games for each.
GAMES = 200


def quotient_row(rules: str, *flags: str) -> list[str]:
    done = run("quotient", "--rules", rules, *flags, "--threads=1")
    found = done.result
    period = f"{found['period']} from {found['preperiod']}" if found["period"] else "none proved"
    command = " ".join([rules, *flags])
    return [f"`{command}`", str(found["order"]), str(found["losing"]), period, f"{done.cpu_seconds:.2f} s"]


def learned_row(rules: str, play: str, board: str, episodes: int, larger: str) -> list[str]:
    folder = WORK / "monoids" / f"{rules.replace(':', '-')}-{play}-{board}"
    game = ["--rules", rules, "--play", play, "--piles", board, f"--set=training.episodes={episodes}"]
    is_replayed = (rules, board) == ("kayles", "44")
    game += ["--set=measure.every=3000"] if is_replayed else ["--set=measure.thresholds=[]"]
    trained = run("train", "--config=results/curriculum.toml", *game, "--out", folder, "--force")
    rule = folder / "rule.json"
    plots = []
    if (rules, play) == ("nim", "misere"):
        plots = ["--plot", FOLDER / "misere-nim.svg"]
    if is_replayed:
        plots = ["--replay", FOLDER / "order.svg"]
    monoid = run("explain", folder, "--monoid", "--out", rule, *plots).result["monoid"]
    scored = run("eval", f"rule:{rule}", "--piles", larger, "--sample=2000").result
    played = run("battle", f"rule:{rule}", "optimal", "--piles", larger, "--games", GAMES).result
    figures = [monoid["order"], monoid["losing"], monoid["largest_pile"], "yes" if monoid["proved"] else "no"]
    large = [larger, percent(scored["accuracy"]), f"{played['wins'][0]} of {GAMES // 2}"]
    return [rules, play, board, percent(trained.result["learned_accuracy"]), *map(str, figures), *large]


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    games = [["kayles"], ["octal:0.123"], ["octal:0.75"], ["notakto"], ["grundy", "--upto=20"]]
    quotients = [quotient_row(*game) for game in (*games, ["octal:0.07", "--upto=33"])]
    header = ["rules", "play", "board", "table's accuracy", "order", "losing", "largest pile", "proved"]
    header += ["larger board", "rule's accuracy there", "won games that it wins against `optimal`"]
    (FOLDER / "tables.md").write_text(
        "# Monoids\n\nWritten by `scripts/monoids.py`.\n\n## From the rules\n\n"
        f"{table(['`quotient --rules`', 'order', 'losing', 'period', 'CPU time'], quotients)}\n## From tables\n\n"
        f"{table(header, (learned_row(*board) for board in BOARDS))}",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
