"""Reads the values that callers pass, in the forms that NumPy and pandas also give them."""

import json
import os
from collections.abc import Iterable
from typing import Any

from ._core import InputError, Recipe

MAX_THREADS = 1024


def whole(name: str, value: Any, least: int = 0, most: int = 2**63 - 1) -> int:
    try:
        if int(value) == value and least <= value <= most:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} is {value!r}, but must be a whole number from {least} to {most}")


def thread_count(threads: int | None) -> int:
    """0 stands for every available CPU. SLURM does not always confine a job to its own, so its count comes first."""
    if threads is not None:
        return whole("threads", threads, 1, MAX_THREADS)
    allotted = os.environ.get("SLURM_CPUS_PER_TASK", "")
    return min(int(allotted), MAX_THREADS) if allotted.isdecimal() else 0


def agent_name(agent: str | os.PathLike[str]) -> str:
    """A path is always a file, even if it reads like a built-in agent or a command."""
    return agent if isinstance(agent, str) else Recipe.name_of_file(agent)


def setting(value: Any) -> str:
    """A value as `--set` takes it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | os.PathLike):
        return json.dumps(agent_name(value), ensure_ascii=False)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable):
        return f"[{', '.join(map(setting, value))}]"
    return str(value)
