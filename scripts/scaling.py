"""Prints the tables on threads and board size in docs/performance.md. Needs Linux, for the peak memory."""

import argparse
import statistics
import tempfile

from program import Finished, run


def odd_piles(count: int) -> str:
    return ",".join(str(2 * pile + 1) for pile in range(count))


def train(piles: str, threads: int) -> Finished:
    """The default ensemble, with only the board changed."""
    with tempfile.TemporaryDirectory() as folder:
        return run("train", "--piles", piles, "--out", folder, "--threads", threads)


def threads(pairs: int) -> None:
    """Two threads against one, in alternating runs, so that changes in the machine's load affect both."""
    print("| work | 1 thread | 2 threads | speed-up |\n|---|--:|--:|--:|")
    runs = [[train(odd_piles(10), count) for count in (1, 2)] for _ in range(pairs)]
    for name, seconds in [
        ("self-play", [[done.result["training_wall_seconds"] for done in pair] for pair in runs]),
        ("the whole command", [[done.seconds for done in pair] for pair in runs]),
    ]:
        one, two = (statistics.median(column) for column in zip(*seconds, strict=True))
        ratio = statistics.median(pair[0] / pair[1] for pair in seconds)
        print(f"| {name} | {one:.1f} s | {two:.1f} s | {ratio:.2f}× |")


def growth() -> None:
    """CPU seconds on one thread."""
    print("| board | positions | episodes | self-play | whole command | peak memory |\n|---|--:|--:|--:|--:|--:|")
    boards = [(f"{piles} piles", odd_piles(piles)) for piles in (4, 7, 8, 9, 10)]
    for name, piles in [*boards, ("[1000]", "1000"), ("[200,300]", "200,300"), ("forty piles of 2", "40x2")]:
        done = train(piles, 1)
        result = done.result
        assert result["converged"] and result["acting_accuracy"] == 1
        counts = f"{result['table_capacity']:,} | {result['episodes']:,}"
        seconds = f"{result['cpu_seconds']:.3f} s | {done.cpu_seconds:.1f} s"
        print(f"| {name} | {counts} | {seconds} | {done.peak_mib:.0f} MiB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["threads", "growth"])
    parser.add_argument("--pairs", type=int, default=5, help="how many pairs of runs `threads` times")
    arguments = parser.parse_args()
    if arguments.table == "threads":
        threads(arguments.pairs)
    else:
        growth()


if __name__ == "__main__":
    main()
