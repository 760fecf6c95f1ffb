#!/usr/bin/env python3
"""Records what a released program answers, for tests/release to hold later versions to.

Usage: scripts/pin_release.py c76b88f|842889b PATH/TO/THAT/RELEASE/nim-arena

Each of that release's lists of commands runs in a copy of tests/fixtures, and its answers are written beside it.
Its fixtures that do not exist yet are made first; those with custom rules need its Python package to be importable.
No other release's files are touched.

A command may end in `< FILE`, for its input, and then in `#` and notes with `;` between them:
  types only     keeps no value
  seeded         keeps the figures from a sample too
  holds FILE...  keeps the contents of these ZIP, JSON, JSON Lines or CSV files
"""

import csv
import hashlib
import io
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent / "tests"
FIXTURES = TESTS / "fixtures"
TRANSCRIPTS = TESTS / "release" / "transcripts"
VARIES = re.compile(r"second|^(search_nodes|version|signature|builds)$")
# These may change in type or length too: a commit may be null, and the rest are lists of sentences or of files.
FREE = re.compile(r"^(commit|warnings|summary|files)$")
RUN_FILES = ["brain.zip", "opponent.zip", "config.toml", "metrics.csv", "summary.json", "timings.json", "snapshots"]
PLANS = ["plan.toml", "tournament.json", "evolution.toml", "runs", "brains"]
MADE_BY_C76B88F = {
    "brain-v1-state-action.zip": "train --piles 7,3 --rules kayles --play normal --set q.table=state-action "
    "--set training.episodes=53",
    "brain-v1-mlp-hint.zip": "train --config configs-v1/net.toml --set net.architecture=mlp "
    "--set net.input=binary-hint --set net.held_out=0.2",
    "brain-v1-transfer.zip": "train --config configs-v1/table.toml --set training.from=brain-v1-state-action.zip "
    "--piles 8,3 --rules kayles --play normal --set q.table=state-action",
    "brain-v1-imported.zip": "import streamlit-app.zip",
    "run-v1-finished": "train --config configs-v1/table.toml --set training.opponent=learner:q.discount=0.8",
    "run-v1-stopped": "train --config configs-v1/table.toml --set training.episodes=3000",
    "run-v1-stopped-net": "train --config configs-v1/net.toml --set training.episodes=3000",
    "study-v1-grid": "ablate --config configs-v1/study.toml",
    "tournament-v1-brains": "tournament brain-v1.zip q:brain-v1-imported.zip mcts:simulations=20 minimax:depth=2 "
    "--gauntlet --games 4 --piles 1,3,5",
    "evolution-v1-random-search": "evolve --config configs-v1/evolution.toml --strategy random-search",
}
TABLE, NET = "train --config configs-v1/table.toml", "train --config configs-v1/net.toml"
MADE_BY_842889B = {
    "brain-v1-wythoff.zip": f"{TABLE} --rules wythoff --piles 4,6 --play normal --set q.algorithm=double-q",
    "brain-v1-moore.zip": f"{TABLE} --rules moore:2 --piles 2,3,3 --set q.table=state-action",
    "brain-v1-chomp.zip": f"{TABLE} --rules chomp --piles 4,3,3 --set q.table=state-action",
    "brain-v1-notakto.zip": f"{TABLE} --rules notakto --piles 2xempty",
    "brain-v1-wythoff-net.zip": f"{NET} --rules wythoff --piles 4,6",
    "brain-v1-moore-net.zip": f"{NET} --rules moore:2 --piles 2,3,3",
    "brain-v1-chomp-net.zip": f"{NET} --rules chomp --piles 4,3,3 --play misere "
    "--set net.architecture=mlp --set net.depth=3",
    "brain-v1-notakto-net.zip": f"{NET} --rules notakto --piles empty --play misere --set net.width=4",
    "brain-v1-index-free.zip": f"{NET} --piles 3,5,6 --set training.starts=spread",
    "brain-v1-perfect.zip": "train --config configs-v1/perfect.toml",
    "rule-v2-learned.json": "explain brain-v1-perfect.zip --monoid",
    "log-v1.jsonl": "eval 'cmd:sh programs/one-stick.sh' --piles 2,3,4 --sample 6 --stratify --on-illegal wrong",
    "run-v1-snapshots": f"{TABLE} --rules chomp --piles 3x3 --set training.episodes=42 --snapshots every:20",
    "run-v1-stopped-index-free": f"{NET} --set training.starts=spread --set training.episodes=3000",
    "run-v1-stopped-double-q": f"{TABLE} --rules moore:2 --set q.algorithm=double-q --set q.lambda=0.5 "
    "--set training.episodes=3000",
    "study-v1-brains": "ablate --config configs-v1/study-brains.toml",
    "study-v1-games": "ablate --config configs-v1/study-games.toml",
    "study-v1-reported": "ablate --config configs-v1/study-small.toml",
    "tournament-v1-wythoff": "tournament q:brain-v1-wythoff.zip net:brain-v1-wythoff-net.zip random --games 4",
    "tournament-v1-moore": "tournament q:brain-v1-moore.zip optimal random --games 4",
    "tournament-v1-notakto": "tournament q:brain-v1-notakto.zip optimal random --games 4",
    "tournament-v1-anchor": "tournament q:run-v1-snapshots/snapshots random --anchor random --games 4",
    "tournament-v1-reported": "tournament random optimal --piles 2,3 --games 4",
}
# The options of each are also in tests/release/custom.rs and python/tests/test_release.py.
CUSTOM_BRAINS = {"brain-v1-custom.zip": ("level", "table"), "brain-v1-custom-net.zip": ("halves", "net")}
RELEASES = {
    "c76b88f": (TRANSCRIPTS, MADE_BY_C76B88F, {}),
    "842889b": (TRANSCRIPTS / "842889b", MADE_BY_842889B, CUSTOM_BRAINS),
}


def run(program: Path, command: str, folder: Path) -> Any:
    flags, _, source = command.partition(" < ")
    words, typed = [str(program), "--json", *shlex.split(flags)], (folder / source).read_text() if source else ""
    done = subprocess.run(words, cwd=folder, input=typed, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"failed: {command}\n{done.stderr}")
    return json.loads(done.stdout)


def stop_midway(program: Path, command: str, folder: Path) -> None:
    words = [str(program), *command.split(), "--set", "training.checkpoint_seconds=0", "--threads", "1"]
    metrics = folder / "made" / "metrics.csv"
    with subprocess.Popen(words, cwd=folder) as process:
        while process.poll() is None and not (metrics.exists() and metrics.read_text().count("\n") > 3):
            time.sleep(0.001)
        process.terminate()
    if process.returncode != 143:
        raise SystemExit(f"it ended before it could be stopped: {command}")
    # Only the making needed a checkpoint after every round.
    stop_at_once = [str(program), "train", "--resume", "--out", "made", "--set", "training.checkpoint_seconds=10"]
    with subprocess.Popen([*stop_at_once, "--threads", "1"], cwd=folder) as process:
        while process.poll() is None and "checkpoint_seconds = 10" not in (folder / "made/config.toml").read_text():
            pass
        process.terminate()
    if process.returncode != 143:
        raise SystemExit(f"it ended before it could be stopped: {command}")


def make_fixture(program: Path, name: str, command: str, folder: Path) -> None:
    made, fixture = folder / "made", FIXTURES / name
    if fixture.suffix in (".json", ".jsonl"):
        run(program, f"{command} {'--log' if command.startswith('eval') else '--out'} {name}", folder)
        shutil.copy(folder / name, fixture)
        return
    if name.endswith("reported"):
        # A report's labels have the name of its folder.
        run(program, f"{command} --out {name}", folder)
        shutil.copytree(folder / name, fixture, ignore=shutil.ignore_patterns("*.png", "*.pdf", "*.svg", ".*"))
        return
    command += " --out made"
    if "stopped" in name:
        stop_midway(program, command, folder)
    else:
        run(program, command, folder)
    if name.endswith(".zip"):
        shutil.copy(made / "brain.zip", fixture)
        return
    kept = RUN_FILES if name.startswith("run") else PLANS
    shutil.copytree(made, fixture, ignore=lambda at, names: set(names) - set(kept) if Path(at) == made else [])


def make_custom_brain(name: str, rules: str, learner: str) -> None:
    import nim_arena

    nim_arena.define_rules("level", lambda piles: [[pile - 1 for pile in piles], piles[:-1]])
    nim_arena.define_rules("halves", lambda pile: [[pile - 1], [pile // 2, pile // 3]], components=True)
    settings = {"game.rules": f"custom:{rules}", "game.piles": [3, 5, 6]}
    nim_arena.train(FIXTURES / "configs-v1" / f"{learner}.toml", settings).save(FIXTURES / name)


def pattern(value: Any, exact: bool, seeded: bool = False) -> Any:
    """`value`, with only the type kept of what may change: prose, costs, and figures from a sample."""
    if isinstance(value, dict):
        exact = exact and (seeded or value.get("exact") is not False and value.get("acting_exact") is not False)
        return {
            key: "<any>" if FREE.search(key) else pattern(inner, exact and not VARIES.search(key), seeded)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        if exact:
            return [pattern(item, exact, seeded) for item in value]
        return ["<first>", pattern(value[0], exact)] if value else "<any>"
    if isinstance(value, str):
        return value if exact and " " not in value else "<text>"
    if exact:
        return value
    return "<any>" if value is None else "<bool>" if isinstance(value, bool) else "<number>"


def archive(packed: bytes) -> dict[str, Any]:
    """A brain's entries. The config is left out, and the rest is by field, so that later ones can add to them."""
    entries: dict[str, Any] = {}
    with zipfile.ZipFile(io.BytesIO(packed)) as brain:
        for name in brain.namelist():
            data = brain.read(name)
            if name == "manifest.json":
                entries[name] = {"statistics": pattern(json.loads(data)["statistics"], exact=True)}
            elif name == "history.json":
                entries[name] = [[row["episodes"], row["learned_accuracy"]] for row in json.loads(data)]
            elif name.endswith(".json"):
                entries[name] = pattern(json.loads(data), exact=True)
            else:
                entries[name] = archive(data) if name.endswith(".zip") else hashlib.sha256(data).hexdigest()
    return entries


def contents(path: Path) -> Any:
    if path.suffix == ".zip":
        return archive(path.read_bytes())
    if path.suffix == ".json":
        return pattern(json.loads(path.read_text()), exact=True)
    lines = path.read_text().splitlines()
    return pattern(list(csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines)), exact=True)


def record(program: Path, line: str, folder: Path, with_output: bool) -> dict[str, Any]:
    command, _, note = (part.strip() for part in line.partition("#"))
    notes = {first: rest for first, *rest in map(str.split, filter(None, note.split(";")))}
    before = set(folder.rglob("*"))
    output = run(program, command, folder)
    pin: dict[str, Any] = {"command": command}
    if with_output:
        pin["output"] = pattern(output, exact="types" not in notes, seeded="seeded" in notes)
        # Records and frozen plans are named by a hash, which is no part of the interface.
        made = [path for path in sorted(set(folder.rglob("*")) - before) if path.is_file()]
        pin["files"] = {
            str(path.relative_to(folder)): path.read_text().splitlines()[0].split(",") if path.suffix == ".csv" else []
            for path in made
            if not re.search(r"[0-9a-f]{24}|^\.", path.name)
        }
    if command.split()[0] in ("train", "import", "evolve"):
        pin["brain"] = archive((folder / output["brain"]).read_bytes())
    if "holds" in notes:
        pin["holds"] = {name: contents(folder / name) for name in notes["holds"]}
    return pin


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in RELEASES:
        raise SystemExit(__doc__)
    release, program = sys.argv[1], Path(sys.argv[2]).resolve()
    transcripts, made_by, custom_brains = RELEASES[release]
    with tempfile.TemporaryDirectory() as scratch:
        # The first release did not know its commit.
        commit = run(program, "train --set training.episodes=0", Path(scratch)).get("commit", "c76b88f")
    if not re.fullmatch(f"{release}[0-9a-f]*", str(commit)):
        raise SystemExit(f"{program} was built from {commit}, and not from {release}")
    for name, command in made_by.items():
        if not (FIXTURES / name).exists():
            with tempfile.TemporaryDirectory() as scratch:
                make_fixture(program, name, command, shutil.copytree(FIXTURES, Path(scratch, "work")))
    for name, (rules, learner) in custom_brains.items():
        if not (FIXTURES / name).exists():
            make_custom_brain(name, rules, learner)
    for listing in sorted(transcripts.glob("*.txt")):
        lines = [line for line in listing.read_text().splitlines() if line and not line.startswith("#")]
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(FIXTURES, Path(scratch, "work"))
            pins = [record(program, line, folder, not listing.stem.startswith("learned")) for line in lines]
        listing.with_suffix(".jsonl").write_text("".join(json.dumps(pin, separators=(",", ":")) + "\n" for pin in pins))


if __name__ == "__main__":
    main()
