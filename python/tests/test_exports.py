"""Datasets, and the code that the docs give for weights and for TensorBoard."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

import nim_arena
from nim_arena import Game


def run_documented(marker, **names):
    page = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    (code,) = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if marker in code]
    exec(code, names)
    return names


@pytest.mark.parametrize("net", [{}, {"architecture": "mlp"}, {"architecture": "mlp", "depth": 4}])
def test_the_documented_forward_pass_gives_the_networks_values_and_moves(net):
    settings = {"game.piles": [2, 4, 5], "training": {"learner": "net", "episodes": 600}, "net": net}
    brain = nim_arena.train(settings=settings | {"ensemble": {"mcts": 0, "minimax": 0}})
    forward = run_documented("def forward", brain=brain)["forward"]
    for *piles, value in pd.DataFrame(brain.values()).itertuples(index=False):
        own_value, logits = forward(piles)
        chosen = nim_arena.choose(brain.learned(), brain.game.with_piles(piles))
        assert own_value == pytest.approx(value, abs=1e-4)
        assert logits[piles[chosen.pile], chosen.take] == pytest.approx(max(logits.values()), abs=1e-4)
    with pytest.raises(nim_arena.InputError, match="table"):
        nim_arena.train().weights()


def test_the_documented_lines_reach_tensorboard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    brain = nim_arena.train()
    run_documented("Writer", brain=brain)
    events = EventAccumulator("logs/nim", {"tensors": 0}).Reload().Tensors("learned_accuracy")
    assert [event.step for event in events] == brain.metrics()["episodes"]
    assert np.allclose([make_ndarray(event.tensor_proto) for event in events], brain.metrics()["learned_accuracy"])


def test_pandas_reads_both_forms_of_a_dataset_alike(tmp_path):
    game = Game([2, 5, 3], "normal")
    assert nim_arena.dataset(game, tmp_path / "d.csv") == nim_arena.dataset(game, tmp_path / "d.jsonl")
    sheet, lines = pd.read_csv(tmp_path / "d.csv"), pd.read_json(tmp_path / "d.jsonl", lines=True)
    assert sheet[["pile_0", "pile_1", "pile_2"]].values.tolist() == lines.piles.tolist()
    assert sheet.winning_moves.map(json.loads).tolist() == lines.winning_moves.tolist()
    assert ((sheet.pile_0 ^ sheet.pile_1 ^ sheet.pile_2 != 0) == (lines.outcome == "win")).all()
