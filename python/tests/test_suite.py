"""The benchmark suite, and learners that hold out, fit and save."""

import functools
import math
import operator

import pytest

import nim_arena
from nim_arena import Game


def bouton(piles):
    total = functools.reduce(operator.xor, piles)
    return next(((place, pile - (pile ^ total)) for place, pile in enumerate(piles) if pile ^ total < pile), (0, 0))


bouton.tasks = ["more-piles", "misere"]


class Taker:
    tasks = ("held-out", "larger-piles")

    def __init__(self, game, seed):
        self.episodes = 0

    def train(self, episodes):
        self.episodes += episodes

    def act(self, piles):
        return piles.index(max(piles)), 1

    def save(self, folder):
        (folder / "episodes.txt").write_text(str(self.episodes))


class Careful(Taker):
    def hold_out(self, positions):
        self.unseen = set(positions)

    def act(self, piles):
        return bouton(piles) if piles in getattr(self, "unseen", ()) and bouton(piles)[1] else super().act(piles)


class Student(Taker):
    def fit(self, rows):
        assert len(rows) > 700 and all(row["outcome"] == ("win" if bouton(row["piles"])[1] else "loss") for row in rows)


def test_functions_and_learners_of_each_kind_share_one_table(tmp_path):
    learners = {"taker": Taker, "careful": Careful, "student": Student}
    result = nim_arena.suite([bouton], tmp_path, learners=learners, quick=True)
    scores = {(row["entrant"], row["task"]): row for row in result.scores}
    assert (scores["bouton", "more-piles"]["accuracy"], scores["bouton", "misere"]["accuracy"]) == (1, 0)
    assert scores["careful", "held-out"]["accuracy"] == 1 and ("taker", "held-out") not in scores
    kinds = [scores[name, "larger-piles"]["kind"] for name in learners]
    assert kinds == ["rewards", "rewards", "supervised"] and ("baseline: table", "chomp") in scores
    assert (tmp_path / "models" / "taker-larger-piles-seed-1" / "episodes.txt").read_text() == "10000"
    assert "| chance |" in str(result) and (tmp_path / "accuracy.pdf").exists()


def test_an_agent_that_fails_is_not_asked_again_what_it_has_answered(tmp_path):
    asked = []

    def flaky(piles):
        asked.append(piles)
        if len(asked) == 30:
            raise ConnectionError
        return 0, 0

    flaky.version = "1"
    with pytest.raises(nim_arena.RunsFailed, match="ConnectionError"):
        nim_arena.suite([flaky], tmp_path, tasks="larger-piles", quick=True)
    (row, *_) = nim_arena.suite([flaky], tmp_path, tasks="larger-piles", quick=True).scores
    # The question that failed is asked twice, and three games end at their first move.
    assert (row["illegal"], row["accuracy"], len(asked)) == (40, 0, 40 + 1 + 3)


def test_a_study_scores_a_learner_on_what_it_holds_out_and_keeps_its_model(tmp_path):
    base = {"game.play": "normal", "training": {"episodes": 10, "held_out": 0.3}, "measure.games": 2}
    result = nim_arena.study(
        {"seeds": 1, "base": base}, tmp_path, learners={"a": Careful, "b": Taker}, keep_brains=True
    )
    held_out = {run["variant"]: run["held_out_accuracy"] for run in result.runs}
    assert held_out["a"] == 1 and math.isnan(held_out["b"]) and held_out["base"] < 1
    assert [path.read_text() for path in tmp_path.glob("models/*/episodes.txt")] == ["10", "10"]


def test_evaluate_leaves_out_a_board_or_scores_a_list():
    game = Game([2, 2], "normal")
    assert nim_arena.evaluate("random", game, exclude=Game([1, 1])).positions == 2
    assert nim_arena.evaluate("random", game, positions=[[2, 1], "2,2"]).accuracy == pytest.approx(1 / 3)
    assert [move.random_win_rate for move in nim_arena.analyze("random", Game([2], "normal"), playouts=5).moves] == [
        0,
        1,
    ]
