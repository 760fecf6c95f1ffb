"""Times `solve` on Sprouts, Cram and a large game file, from cold on one thread, and checks each answer."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from program import Finished, run

# CPU seconds on the machine on which igsolve takes 1.39 s for 5x7.
SPOTS = {8: 0.58, 9: 0.08, 10: 0.41, 11: 0.73, 12: 24, 13: 27, 14: 130, 17: 14}
IGSOLVE_THERE = 1.39
CRAM = {"4x7": 3, "5x6": 2, "3x12": 1, "4x9": 1, "5x7": 1}
MISERE_SPROUTS = "WLLLWWLLL"


def solve(rules: str, play: str, *more: str) -> Finished:
    return run("solve", "--rules", rules, "--play", play, "--threads=1", *more)


def igsolve(program: str, board: str) -> float:
    rows, columns = board.split("x")
    process = subprocess.Popen(
        [program, "--tt", "hash-map", "cram", "-r", rows, "-c", columns], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


def versus_peers(program: str) -> None:
    theirs = {}
    for board, nimber in CRAM.items():
        turns = [(solve("cram", "normal", "--position", board), igsolve(program, board)) for _ in range(5)]
        assert all(ours.result["nim_value"] == nimber for ours, _ in turns)
        theirs[board] = statistics.median(seconds for _, seconds in turns)
        own = statistics.median(ours.cpu_seconds for ours, _ in turns)
        print(f"Cram {board}: {own:.3f} s, igsolve {theirs[board]:.3f} s")
    total = 0.0
    for spots in SPOTS:
        done = solve("sprouts", "normal", "--position", f"0*{spots}")
        assert (done.result["outcome"] == "win") == (spots % 6 > 2)
        total += done.cpu_seconds
        print(f"Sprouts on {spots} spots: {done.cpu_seconds:.2f} s")
    print(f"In all {total:.1f} s; SPOTS, scaled, {sum(SPOTS.values()) * theirs['5x7'] / IGSOLVE_THERE:.0f} s")
    for spots, outcome in enumerate(MISERE_SPROUTS, 1):
        done = solve("sprouts", "misere", "--position", f"0*{spots}")
        assert done.result["outcome"][0] == outcome.lower()
        print(f"Misère Sprouts on {spots} spots: {done.cpu_seconds:.2f} s")


def large_file(states: int = 1_000_000, options: int = 20) -> None:
    chance, nimbers = random.Random(1), [0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.jsonl"
        with path.open("w") as file:
            print(json.dumps({"game": "large", "start": [f"s{states - 1}"]}), file=file)
            print(json.dumps({"state": "s0", "options": []}), file=file)
            for state in range(1, states):
                left = chance.choices(range(state), k=options)
                nimbers.append(min(set(range(options + 1)) - {nimbers[other] for other in left}))
                print(json.dumps({"state": f"s{state}", "options": [[f"s{other}"] for other in left]}), file=file)
        for play in ("normal", "misere"):
            done = solve(f"file:{path}", play)
            assert play == "misere" or done.result["nim_value"] == nimbers[-1]
            print(f"A file of a million states, {play}: {done.cpu_seconds:.1f} s, {done.peak_mib:.0f} MiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--igsolve", default="igsolve", help="the program that `cargo install igsolve` gives")
    versus_peers(parser.parse_args().igsolve)
    large_file()
