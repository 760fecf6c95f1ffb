"""Node Kayles on a grid: a move removes a vertex with its neighbours. Run it to write node-kayles.jsonl."""

from collections.abc import Iterator

import nim_arena

Graph = frozenset[tuple[int, int]]


def around(row: int, column: int) -> Graph:
    return frozenset({(row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)})


def components(graph: Graph) -> Iterator[Graph]:
    while graph:
        part = frozenset({min(graph)})
        while part != (grown := graph & frozenset(near for vertex in part for near in around(*vertex))):
            part = grown
        top, left = map(min, zip(*part, strict=True))
        yield frozenset((row - top, column - left) for row, column in part)
        graph -= part


def text(graph: Graph) -> str:
    rows, columns = (range(max(numbers) + 1) for numbers in zip(*graph, strict=True))
    return "/".join("".join("o" if (row, column) in graph else "." for column in columns) for row in rows)


def define(rows: int, columns: int, path: str | None = None) -> str:
    return nim_arena.define_game(
        "node kayles", [frozenset((row, column) for row in range(rows) for column in range(columns))],
        lambda graph: {f"remove row {r}, column {c}": [*components(graph - around(r, c))] for r, c in sorted(graph)},
        text=text, picture=lambda graph: text(graph).replace("/", "\n"), path=path,
        features=lambda graph: [sum(len(graph & around(*v)) == size for v in graph) / 4 for size in range(1, 6)],
    )  # fmt: skip


if __name__ == "__main__":
    print(nim_arena.solve(nim_arena.Game(play="normal", rules=define(3, 4, "node-kayles.jsonl"))).explanation)
