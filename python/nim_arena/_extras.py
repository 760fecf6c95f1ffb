"""Says how to get a framework that an adapter needs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing(adapter: str, fix: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(f"nim_arena.{adapter} needs {missing.name}; {fix}", name=missing.name) from missing
