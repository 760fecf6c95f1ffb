"""Training, storing and reading brains."""

import json
import math
import os
import pathlib
import tempfile
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _core
from ._extras import needing
from ._functions import Function, name_of, recipe_of
from ._games import Game, require_heap_game, wrap
from ._networks import NetworkMaker, network_starter
from ._values import setting, thread_count, whole

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Progress:
    """How far a run has come. `measurement` is its latest row of metrics, which may be from an earlier episode."""

    episodes: int
    goal: int
    measurement: dict[str, Any]


class Brain:
    """A trained agent with its config and history, from `train`, `load` or `import_streamlit`. It never changes."""

    def __init__(self, core: _core.Brain, trained_against: Function | None = None, network: Any = None) -> None:
        if not isinstance(core, _core.Brain):
            raise TypeError("a Brain comes from train(), load() or import_streamlit()")
        self._core = core
        self._trained_against = trained_against
        self.network = network
        """The network of your own that it plays by, if it has one."""

    @property
    def game(self) -> Game:
        return wrap(self._core.game())

    @property
    def config(self) -> dict[str, Any]:
        """Every setting, by section. `train(settings=...)` takes it back."""
        config: dict[str, Any] = json.loads(self._core.config())
        return config

    @property
    def learner(self) -> str:
        """`table`, `net` or `value-net`. It ends in `-with-hint` if it or its source had binary digits as input."""
        return self._core.learner()

    @property
    def episodes(self) -> int:
        return self._core.episodes()

    @property
    def opponent(self) -> "Brain | None":
        """The second learner that it was trained against, if it was."""
        core = self._core.opponent()
        return core and Brain(core)

    def learned(self) -> "Learned":
        """Its table or network alone, with no search, as an agent."""
        return Learned(self)

    def save(self, path: Path) -> None:
        """Writes one ZIP file. A brain at `path` is replaced all at once or not at all, and no other file is."""
        self._core.save(path)

    @property
    def converged(self) -> bool | None:
        """Whether the agent's own test said that it was done, or None if it had no such test."""
        return self._core.converged()

    def train_to(
        self,
        episodes: int,
        *,
        opponent: Function | None = None,
        progress: Callable[[Progress], object] | None = None,
        threads: int | None = None,
    ) -> "Brain":
        """The brain that this one becomes after `episodes` in all, as if it had never paused.

        A file does not hold the function that a brain trained against, so give a loaded brain its `opponent` again.
        """
        opponent = self._trained_against if opponent is None else opponent
        goal = whole("episodes", episodes)
        return Brain(self._core.train_to(goal, *_training_options(opponent, progress, threads)), opponent)

    def metrics(self) -> dict[str, list[Any]]:
        """Its measurements by column, oldest first. NaN stands for a figure that does not apply."""
        rows = json.loads(self._core.history())
        return {name: [math.nan if row[name] is None else row[name] for row in rows] for name in (rows or [{}])[0]}

    def values(self) -> dict[str, "array[Any]"]:
        """Columns with a row for each non-terminal position: its piles and `value` to the player to move, or NaN."""
        return _columns([], *self._core.values(), "value")

    def table(self) -> dict[str, "array[Any]"]:
        """Columns with a row for each move: the piles, the pile's `size`, `take`, `part` and `score`."""
        require_heap_game(self.game, "table()")
        return _columns(["size", "take", "part"], *self._core.scores(), "score")

    def weights(self) -> dict[str, Any]:
        """A network's tensors as NumPy arrays, by their names in the brain format."""
        if not (tensors := self._core.tensors()):
            raise _core.InputError(
                "this brain is a table or holds your own network, so it has no weights of ours; use values()"
            )
        with needing("Brain.weights", "run: pip install numpy"):
            import numpy as np
        return {name: np.frombuffer(values, np.float32).reshape(shape) for name, shape, values in tensors}

    def __repr__(self) -> str:
        return f"<Brain: {self.learner} for {self.game}, {self.episodes:,} episodes>"

    def __reduce__(self) -> tuple[Any, ...]:
        with _scratch_file() as path:
            self.save(path)
            return _unpickle, (path.read_bytes(),)


@contextmanager
def _scratch_file() -> Iterator[pathlib.Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield pathlib.Path(folder, "brain.zip")


def _unpickle(archive: bytes) -> Brain:
    with _scratch_file() as path:
        path.write_bytes(archive)
        return load(path)


@dataclass(frozen=True)
class Learned:
    """What a brain learned, without its searches."""

    brain: Brain


def _columns(leading: list[str], integers: list[bytes], numbers: bytes, last: str) -> dict[str, "array[Any]"]:
    smallest_first = {f"pile_{place}": column for place, column in enumerate(reversed(integers[len(leading) :]))}
    named = smallest_first | dict(zip(leading, integers, strict=False))
    return {**{name: array("q", column) for name, column in named.items()}, last: array("d", numbers)}


def _reporter(progress: Callable[[Progress], object] | None) -> Callable[[int, int, str], object] | None:
    if progress is None:
        return None
    return lambda episodes, goal, latest: progress(Progress(episodes, goal, json.loads(latest)))


def _training_options(
    opponent: Function | None, progress: Callable[[Progress], object] | None, threads: int | None
) -> tuple[tuple[str, Callable[[_core.Game], _core.Recipe]] | None, Callable[[int, int, str], object] | None, int]:
    if opponent is None:
        return None, _reporter(progress), thread_count(threads)
    if not callable(opponent):
        raise TypeError('opponent is a function of the piles; name any other agent in the setting "training.opponent"')
    # One thread calls a function in a fixed order, so that one with state or chance is reproducible too.
    return (name_of(opponent), lambda game: recipe_of(opponent)), _reporter(progress), 1


def dotted(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from dotted(value, f"{prefix}{key}.")
        elif isinstance(value, Game):
            yield from dotted(
                {"piles": value.piles or value.position, "play": value.play, "rules": value.rules}, f"{prefix}{key}."
            )
        else:
            yield f"{prefix}{key}", setting(value)


def train(
    config: Path | Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    network: NetworkMaker | None = None,
    opponent: Function | None = None,
    progress: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> Brain:
    """Trains by self-play from a TOML file or a mapping, changed by `settings`. Keys are dotted or nested.

    `network` makes a network of your own from the game and the seed, to be the learner.
    With a function as `opponent`, it trains against that instead of itself.
    `progress` is called after each stretch of play and each measurement. If it raises, training stops.
    The warnings of the command line, such as for a setting that has no effect, are issued as `UserWarning`s.
    """
    file, base = (None, config) if isinstance(config, Mapping) else (config, {})
    changes = [*dotted(base), *dotted(settings or {})]
    made: list[Any] = []
    start = None if network is None else network_starter(network, made)
    core = _core.train(file, changes, start, *_training_options(opponent, progress, threads))
    return Brain(core, opponent, made[0] if made else None)


def load(path: Path) -> Brain:
    """Reads a brain's ZIP file, or the folder of its run."""
    return Brain(_core.load(path))


def import_streamlit(path: Path, agent: int = 1) -> tuple[Brain, dict[str, int]]:
    """Converts agent 1 or 2 of a ZIP from the Streamlit app, and counts what became of its table's entries."""
    brain, entries = _core.import_streamlit(path, whole("agent", agent, 1, 2))
    return Brain(brain), json.loads(entries)
