"""Writes results/automata, except its README: the smallest board from which each law is read and proved."""

from program import Finished, run
from publishing import RESULTS, WORK, table

FOLDER = RESULTS / "automata"
# The rules, the convention, the number of piles, and the largest size that is tried.
GAMES = [
    ("wythoff", "normal", 2, 80),
    ("wythoff", "misere", 2, 120),
    ("nim", "normal", 3, 16),
    ("nim", "misere", 3, 20),
    ("subtract:1,3,4", "normal", 1, 120),
    ("subtract:1,3,4", "misere", 1, 120),
    ("moore:2", "normal", 4, 9),
    ("wythoff:2", "normal", 2, 300),
    ("wythoff:3", "normal", 2, 300),
    ("chomp", "misere", 3, 40),
]
# Above this, sizes go up by a tenth at a time, and no run has a curve.
EVERY_SIZE_UP_TO = 120


def attempt(rules: str, play: str, board: list[int], *flags: object, is_timed: bool = False) -> list[Finished]:
    """Measuring changes nothing that is learned, so only the run that is timed has its default curve."""
    unmeasured = (
        [] if is_timed else ["--set=measure.every=1e9", "--set=measure.thresholds=[]", "--set=measure.sample=1"]
    )
    folder, piles = WORK / "automata", ",".join(map(str, board))
    trained = run("train", "--rules", rules, "--play", play, "--piles", piles, "--out", folder, "--force", *unmeasured)
    return [trained, run("explain", folder, "--automaton", *flags)]


def row(rules: str, play: str, piles: int, largest: int) -> list[str]:
    size = 3
    while True:
        law = attempt(rules, play, [size] * piles)[1].result["automaton"]
        if (law and law["proved"]) or size == largest:
            break
        size = min(largest, size + (1 if size < EVERY_SIZE_UP_TO else size // 10))
    both = attempt(rules, play, [size] * piles, is_timed=size <= EVERY_SIZE_UP_TO)
    if (rules, play) == ("wythoff", "normal"):
        attempt(rules, play, [size] * 2, "--plot", FOLDER / "wythoff.svg", "--walnut", FOLDER / "wythoff.txt")
    if law is None:
        found = ["none fits", "", ""]
    else:
        failure = f"refuted at {law['counterexample']}" if law["counterexample"] else "past the budget"
        found = ["proved" if law["proved"] else failure, law["numeration"], str(law["states"])]
    return [f"`{rules}`", play, str([size] * piles), *found, f"{sum(done.cpu_seconds for done in both):.1f} s"]


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    header = ["rules", "play", "board", "result", "numeration", "states", "CPU time to train, read and prove"]
    (FOLDER / "tables.md").write_text(
        f"# Automata\n\nWritten by `scripts/automata.py`.\n\n{table(header, (row(*game) for game in GAMES))}",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
