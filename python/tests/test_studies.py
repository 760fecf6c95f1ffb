import collections
import functools
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import nim_arena
from nim_arena import Game

BASE = {"game.piles": [2, 3, 4], "ensemble": {"mcts": 0, "minimax": 0}, "training.episodes": 300, "measure.games": 4}
STUDY = {"seeds": 3, "base": BASE, "variants": {"table": {}}}
pytestmark = pytest.mark.filterwarnings("ignore:Too few seeds")
COMMAND = shutil.which("nim-arena", path=Path(sys.executable).parent)


class Afterstates:
    """Self-play that values each position by its best move."""

    version = 1
    made = 0

    def __init__(self, game, seed):
        self.game, self.chance, self.values = game, random.Random(seed), collections.defaultdict(float)
        Afterstates.made += 1

    def value(self, move):
        if any(move.result):
            return -self.values[tuple(sorted(move.result))]
        return 1 if self.game.play == "normal" else -1

    def train(self, episodes):
        for _ in range(episodes):
            piles = self.game.piles
            while moves := self.game.with_piles(piles).moves():
                self.values[tuple(sorted(piles))] = max(map(self.value, moves))
                piles = self.chance.choice(moves).result

    def act(self, piles):
        return max(self.game.with_piles(piles).moves(), key=self.value)


def take_one(piles):
    return piles.index(max(piles)), 1


def without_timings(rows):
    return pd.DataFrame(rows).filter(regex="^(?!cpu)")


def test_a_learner_of_ones_own_is_measured_on_our_schedule_and_its_figures_are_its_own(tmp_path):
    config = STUDY | {"comparisons": [["mine", "table"]], "evaluate": {"verify": True, "boards": [[2, 2]]}}
    result = nim_arena.study(config, tmp_path, learners={"mine": Afterstates}, grid={"game.play": ["misere", "normal"]})
    curves, runs = pd.DataFrame(result.curves), pd.DataFrame(result.runs)
    measured = curves.groupby("variant").episodes.agg(set)
    assert measured["mine"] <= measured["table"] and len(measured["mine"]) > 12
    mine = runs[runs.variant == "mine"]
    assert (mine.learned_accuracy == 1).all() and (mine.unrefuted == 1).all() and mine.search_nodes.isna().all()
    assert {row["variant"] for row in result.comparisons} == {"mine"}
    assert any("Too few seeds" in finding for finding in result.findings)

    run, learner = mine.iloc[-1], Afterstates(Game([2, 3, 4], "normal"), 3)
    learner.train(int(run.episodes_to_threshold))
    assert nim_arena.evaluate(learner.act, learner.game).accuracy >= 0.95 > run.untrained_accuracy


def test_shards_and_a_resume_give_the_whole_study_and_repeat_no_run(tmp_path):
    learners, Afterstates.made = {"mine": Afterstates}, 0
    for shard in (1, 0):
        assert nim_arena.study(STUDY, tmp_path / "parts", learners=learners, shard=(shard, 3)) is None
    assert len(nim_arena.report(tmp_path / "parts").missing) == 2
    merged = nim_arena.study(STUDY, tmp_path / "parts", learners=learners, keep_brains=True)
    assert Afterstates.made == 3
    whole = nim_arena.study(STUDY, tmp_path / "whole", learners=learners, threads=1)
    pd.testing.assert_frame_equal(without_timings(merged.curves), without_timings(whole.curves))
    assert len(nim_arena.tournament([tmp_path / "parts", "random"], best=True).standings) == 2


def test_a_learner_that_never_learns_is_censored_and_one_that_fails_loses_no_other_run(tmp_path):
    class Idle:
        def __init__(self, game, seed):
            self.seed = seed

        def train(self, episodes):
            return 1 / (self.seed - 2)

        def act(self, piles):
            return take_one(piles)

    with pytest.raises(nim_arena.RunsFailed, match=r"(?s)idle seed=2 failed.*ZeroDivisionError"):
        nim_arena.study(STUDY, tmp_path, learners={"idle": Idle})
    summary = pd.DataFrame(nim_arena.report(tmp_path).summary).set_index(["variant", "metric"])
    cost = summary.loc["idle", "episodes_to_threshold"]
    assert (cost.runs, cost.censored, cost.bound, cost.value) == (2, 2, "at_least", 300)
    again = subprocess.run(
        [COMMAND, "ablate", "--config", tmp_path / "plan.toml", "--out", tmp_path], capture_output=True
    )
    assert again.returncode == 1 and b"no file can start one" in again.stdout


def test_ctrl_c_in_a_learner_stops_the_study_and_keeps_the_finished_runs(tmp_path):
    def interrupted(game, seed):
        if seed == 2:
            raise KeyboardInterrupt
        return Afterstates(game, seed)

    with pytest.raises(KeyboardInterrupt):
        nim_arena.study(STUDY, tmp_path, learners={"mine": interrupted})
    assert len(nim_arena.report(tmp_path).runs) == 4


def reading(settings):
    """A learner whose play depends on something that no hash of its code would see."""

    class Reader:
        def __init__(self, game, seed):
            settings["made"] += 1
            if seed == settings.get("stop_at"):
                raise KeyboardInterrupt
            self.game = game

        def train(self, episodes):
            pass

        def act(self, piles):
            return nim_arena.choose("optimal", self.game.with_piles(piles)) if settings["good"] else take_one(piles)

    return Reader


def mine(result):
    reused = json.loads((result.folder / "summary.json").read_text())["reused"]
    return {run["acting_accuracy"] == 1 for run in result.runs if run["variant"] == "mine"}, reused


def test_a_finished_study_trains_a_learner_again_unless_it_states_a_version(tmp_path):
    settings = {"good": False, "made": 0}
    learners = {"mine": reading(settings)}
    assert mine(nim_arena.study(STUDY, tmp_path, learners=learners)) == ({False}, 0)
    settings["good"] = True
    assert mine(nim_arena.study(STUDY, tmp_path, learners=learners)) == ({True}, 0)
    learners["mine"].version = "1"
    assert [mine(nim_arena.study(STUDY, tmp_path, learners=learners))[1] for _ in range(2)] == [0, 3]
    assert settings["made"] == 9 and "3 of your own learners' were stored" in (tmp_path / "tables.md").read_text()


def test_an_interrupted_study_is_finished_by_the_same_learner_only(tmp_path):
    settings = {"good": False, "made": 0, "stop_at": 3}
    learners = {"mine": reading(settings)}
    with pytest.raises(KeyboardInterrupt):
        nim_arena.study(STUDY, tmp_path, learners=learners)
    settings |= {"good": True, "stop_at": None}
    with pytest.raises(nim_arena.InputError, match="another model"):
        nim_arena.study(STUDY, tmp_path, learners=learners)
    settings["good"] = False
    assert mine(nim_arena.study(STUDY, tmp_path, learners=learners)) == ({False}, 1)


def test_two_learners_of_one_class_and_version_have_their_own_runs(tmp_path):
    class Either(Afterstates):
        def __init__(self, game, seed, learns):
            super().__init__(game, seed)
            self.learns = learns

        def train(self, episodes):
            super().train(episodes * self.learns)

    for learns in (True, False):
        learners = {"mine": functools.partial(Either, learns=learns), "other": functools.partial(Either, learns=True)}
        assert mine(nim_arena.study(STUDY | {"seeds": 1}, tmp_path, learners=learners))[0] == {learns}


def test_a_learner_that_is_right_only_on_sorted_piles_is_not_measured_as_perfect(tmp_path):
    class Sorted(reading({"good": True, "made": 0})):
        def act(self, piles):
            return super().act(piles) if list(piles) == sorted(piles) else take_one(piles)

    assert mine(nim_arena.study(STUDY | {"seeds": 1}, tmp_path, learners={"mine": Sorted}))[0] == {False}


def test_a_function_enters_a_tournament_and_is_a_training_opponent(tmp_path):
    brain = nim_arena.train(settings=BASE, opponent=take_one)
    assert nim_arena.battle(brain.learned(), take_one, games=2).wins == [2, 0]
    shorter = nim_arena.train(settings=BASE | {"training.episodes": 100}, opponent=take_one)
    shorter.save(tmp_path / "b.zip")
    assert shorter.train_to(300).values()["value"].tobytes() == brain.values()["value"].tobytes()
    assert nim_arena.load(tmp_path / "b.zip").train_to(300, opponent=take_one).episodes == 300
    with pytest.raises(nim_arena.AgentError, match="not a legal move"):
        nim_arena.train(settings=BASE, opponent=lambda piles: (0, 99))

    result = nim_arena.tournament({"mine": take_one, "trained": brain, "optimal": "optimal"}, anchor="mine")
    standings = pd.DataFrame(result.standings).set_index("agent")
    assert result.game == brain.game and standings.elo["mine"] == 0 and standings.elo.idxmax() == "optimal"
    assert standings.accuracy["mine"] == nim_arena.evaluate(take_one, brain.game).accuracy


def test_explain_and_compare_take_brains_and_folders(tmp_path, perfect):
    brain = perfect(Game([1, 3, 5, 7], "normal"))
    explanation = nim_arena.explain(brain, out=tmp_path / "rule.json")
    assert explanation.found and explanation.accuracy == 1
    assert nim_arena.verify(f"rule:{tmp_path / 'rule.json'}").verdict == "proved"
    subprocess.run([COMMAND, "train", "--seed=7", "--out", tmp_path / "run"], check=True, capture_output=True)
    comparison = nim_arena.compare([tmp_path / "run", brain := nim_arena.train()], out=tmp_path / "plots")
    assert comparison.differences == {"seed": [7, 1]} and list((tmp_path / "plots").glob("*.pdf"))
    lengths = pd.DataFrame(comparison.curves).groupby("run").episodes.max()
    assert brain.converged and brain.episodes in lengths.tolist()


def test_the_installed_command_has_the_programs_exit_codes_and_writes_scripts_that_run(tmp_path):
    def command(*arguments):
        return subprocess.run([COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True)

    assert command("--version").stdout.split() == ["nim-arena", nim_arena.__version__]
    assert command("solve", "--piles", "three").returncode == 2
    assert command("slurm", "--grid=training.episodes=5,6", "--seeds=1").returncode == 0
    script = tmp_path / "studies/default/slurm/array.sbatch"
    subprocess.run(["/bin/sh", script], env={"SLURM_ARRAY_TASK_ID": "0"}, check=True, capture_output=True)
    assert len(nim_arena.report(tmp_path / "studies/default").runs) == 2
