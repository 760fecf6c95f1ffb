"""Builds and runs the release program, for the scripts beside this file.

The environment variable NIM_ARENA may name a built program, which is then used in place of a build.
"""

import functools
import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Finished:
    result: dict[str, Any]
    seconds: float
    cpu_seconds: float
    peak_mib: float


@functools.cache
def binary() -> str:
    if built := os.environ.get("NIM_ARENA"):
        return os.path.abspath(shutil.which(built) or built)
    build = ["cargo", "build", "--release", "--quiet", "--message-format=json"]
    lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return next(str(path) for line in lines if (path := json.loads(line).get("executable")))


def run(*arguments: object, folder: Path = ROOT, program: str | None = None) -> Finished:
    """Runs one command in `folder` with --json, and notes its wall time, CPU time and peak memory."""
    command = [program or binary(), *map(str, arguments), "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    seconds = time.perf_counter() - began
    return Finished(json.loads(output), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
