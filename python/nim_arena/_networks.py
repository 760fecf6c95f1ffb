"""A network of the user's own, as our trainer calls it."""

import functools
import pathlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from . import _core
from ._extras import needing
from ._games import Game, wrap

_Packed = tuple[bytearray, bytearray, tuple[int, int, int], list[list[str]]]


@dataclass(frozen=True)
class Positions:
    """A batch of positions as NumPy arrays, with a row for each. Rows are padded with 0, so their length may vary."""

    piles: Any
    """The sizes of the piles, or of a game's components, as 64-bit integers. Piles come largest first."""
    features: Any
    """By position and component, the features of Sprouts, Cram or a game file, as 32-bit floats."""
    texts: list[list[str]]
    """By position, the components' texts. It is empty in a game of numbers."""

    def __len__(self) -> int:
        return len(self.piles)


class Network(Protocol):
    """What our trainer asks of a network of your own. It may also have `save(folder)`."""

    def predict(self, batch: Positions) -> Any:
        """Each position's value to the player to move, from -1 for a loss to 1 for a win."""

    def update(self, batch: Positions, targets: Any) -> object:
        """Takes one gradient step toward the targets, an array of 1 and -1."""


NetworkMaker = Callable[[Game, int], Network]


def class_of(make: object) -> Any:
    return make.func if isinstance(make, functools.partial) else make


def is_network(make: object) -> bool:
    return (
        hasattr(class_of(make), "predict") and hasattr(class_of(make), "update") and not hasattr(class_of(make), "act")
    )


class _Adapter:
    """Any thread may call it, so it lets in one at a time."""

    def __init__(self, network: Any) -> None:
        with needing("a network of your own", "run: pip install numpy"):
            import numpy
        self.numpy, self.network, self.lock = numpy, network, threading.Lock()

    def _unpack(self, batch: _Packed) -> Positions:
        (sizes, features, shape, texts), read = batch, self.numpy.frombuffer
        return Positions(read(sizes, "int64").reshape(shape[:2]), read(features, "float32").reshape(shape), texts)

    def predict(self, batch: _Packed, _: bytearray) -> bytes:
        with self.lock:
            values = self.network.predict(self._unpack(batch))
        # A tensor of PyTorch's may still be part of a graph, or on another device.
        values = values.detach().cpu().numpy() if hasattr(values, "detach") else values
        return bytes(self.numpy.asarray(values, "float32").tobytes())

    def update(self, batch: _Packed, targets: bytearray) -> bytes:
        with self.lock:
            self.network.update(self._unpack(batch), self.numpy.frombuffer(targets, "float32"))
        return b""

    def save(self, folder: str) -> None:
        if hasattr(self.network, "save"):
            pathlib.Path(folder).mkdir(parents=True, exist_ok=True)
            self.network.save(pathlib.Path(folder))


def network_starter(make: NetworkMaker, made: list[Any] | None = None) -> Callable[[_core.Game, int], object]:
    """Each network that is made is added to `made`."""
    if not callable(make) or (is_network(make) and not isinstance(class_of(make), type)):
        raise TypeError(f"give the network's class, or a function of the game and the seed, and not {make!r:.100}")

    def start(game: _core.Game, seed: int) -> object:
        network = make(wrap(game), seed)
        if made is not None:
            made.append(network)
        return _Adapter(network)

    return start
