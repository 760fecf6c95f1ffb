"""The manual's own Python examples, each page's in order in one program."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import nim_arena

PROJECT = Path(__file__).resolve().parents[2]
FIXTURES = PROJECT / "tests" / "fixtures"
# What a page takes for granted.
BEFORE = {"models.md": f"import nim_arena\nbrain = nim_arena.load({str(FIXTURES / 'brain-v1-mlp-hint.zip')!r})"}
PAGES = [page for page in sorted((PROJECT / "docs").glob("*.md")) if "```python" in page.read_text(encoding="utf-8")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    program = "\n".join([BEFORE.get(page.name, ""), *blocks])
    finished = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, input="", capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


def test_stored_brains_open():
    assert isinstance(nim_arena.load(FIXTURES / "run-v1-finished").opponent, nim_arena.Brain)
    assert nim_arena.evaluate(FIXTURES / "brain-v1-mlp-hint.zip").learner == "net-with-hint"
    brain, _ = nim_arena.import_streamlit(FIXTURES / "streamlit-app.zip", agent=1)
    assert brain.table() == nim_arena.load(FIXTURES / "brain-v1-imported.zip").table()
    level = nim_arena.define_rules("level", lambda piles: [[pile - 1 for pile in piles], piles[:-1]])
    nim_arena.define_rules("halves", lambda pile: [[pile - 1], [pile // 2, pile // 3]], components=True)
    assert nim_arena.load(FIXTURES / "brain-v1-custom.zip").game == nim_arena.Game([3, 5, 6], "misere", level)
    assert nim_arena.load(FIXTURES / "brain-v1-custom-net.zip").weights()
