"""The benchmark suite, and learners that hold out, fit and save."""

import functools
import math
import operator
from pathlib import Path

import pytest

import nim_arena
from nim_arena import Game
from nim_arena.gymnasium import NimEnv, NimVectorEnv


def bouton(piles):
    total = functools.reduce(operator.xor, piles)
    return next(((place, pile - (pile ^ total)) for place, pile in enumerate(piles) if pile ^ total < pile), (0, 0))


bouton.tasks = ["more-piles"]
bouton.uses = {"hint": "the nim-sum"}


class Taker:
    tasks = ("larger-piles",)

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
        self.unseen = {tuple(sorted(piles)) for piles in positions}

    def act(self, piles):
        is_unseen = tuple(sorted(piles)) in getattr(self, "unseen", ())
        return bouton(piles) if is_unseen and bouton(piles)[1] else super().act(piles)


class Student(Taker):
    def fit(self, rows):
        assert len(rows) > 700 and all(row["outcome"] == ("win" if bouton(row["piles"])[1] else "loss") for row in rows)


class Peeker(Taker):
    """It trains against the solver, on a test board."""

    tasks = ("more-piles", "larger-piles")

    def train(self, episodes):
        for _ in range(3):
            NimEnv(Game("21x15", "normal"), "optimal").reset(seed=1)
        NimVectorEnv(4, Game([3, 4], "normal")).reset(seed=1)

    def save(self, folder):
        pass


def test_functions_and_learners_of_each_kind_share_one_table_that_says_what_each_used(tmp_path):
    learners = {"taker": Taker, "peeker": Peeker, "student": Student}
    result = nim_arena.suite(
        [bouton], tmp_path, learners=learners, quick=True, seeds=2, tasks=["more-piles", "larger-piles"]
    )
    scores = {(row["entrant"], row["task"]): row for row in result.scores}
    assert (scores["bouton", "more-piles"]["accuracy"], scores["bouton", "more-piles"]["hint"]) == (1, "the nim-sum")
    taker, peeker, student = (scores[name, "larger-piles"] for name in learners)
    assert [row["kind"] for row in (taker, peeker, student)] == ["rewards", "rewards", "supervised"]
    assert math.isnan(taker["episodes"]) and (peeker["episodes"], student["rows"]) == (7, math.comb(20, 5) - 1)
    assert (
        scores["peeker", "more-piles"]["overlaps"]
        and not peeker["overlaps"]
        and ("control: parity", "more-piles") in scores
    )
    tables = (tmp_path / "tables.md").read_text()
    assert "7 episodes against optimal, random" in tables and "| taker | not counted |" in tables
    assert (tmp_path / "models" / "taker-larger-piles-seed-2" / "episodes.txt").read_text() == "10000"
    assert "| chance |" in str(result) and (tmp_path / "accuracy.pdf").exists()
    assert result.comparisons[0]["entrant"] == "bouton" and result.comparisons[0]["p_value"] < 0.001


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
    # The question that failed is asked twice, 50 are asked in another order, and three games end at their first move.
    assert (row["illegal"], row["accuracy"], row["reused"], len(asked)) == (200, 0, 29, 200 + 1 + 50 + 3)


def test_an_agent_whose_weights_have_changed_gets_a_new_score(tmp_path):
    weights = {"trained": False}

    def agent(piles):
        return bouton(piles) if weights["trained"] else (piles.index(max(piles)), 1)

    for weights["trained"] in (False, True):
        result = nim_arena.suite([agent], tmp_path, tasks="larger-piles", quick=True)
        assert (result.scores[0]["accuracy"] == 1, result.reused) == (weights["trained"], 0)


def test_each_brain_object_has_the_row_that_its_path_gets(tmp_path):
    settings = {"game": Game([5, 7, 9, 11], "normal")}
    brains = [nim_arena.train(settings=settings | {"training.episodes": episodes}) for episodes in (0, 300)]
    hinted = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "brain-v1-mlp-hint.zip"
    paths = [tmp_path / "a.zip", tmp_path / "b.zip", hinted]
    for brain, path in zip(brains, paths, strict=False):
        brain.save(path)
    results = [
        nim_arena.suite(agents, tmp_path / "suite", tasks="more-piles", quick=True, baselines=False).scores
        for agents in ([*brains, nim_arena.load(hinted)], paths)
    ]
    objects, files = ([(row["accuracy"], row["overlaps"], str(row["caveat"])) for row in rows] for rows in results)
    assert objects == files and "hint" in objects[2][2]
    (tmp_path / "thesis.tex").write_text("Chapter one")
    with pytest.raises(nim_arena.InputError, match="not a brain"):
        brains[0].save(tmp_path / "thesis.tex")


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
