import dataclasses
import doctest
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
import zipfile
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nim_arena
from nim_arena import Game, InputError, Move

PROJECT = Path(__file__).parents[2]
FIXTURE = PROJECT / "tests" / "fixtures" / "brain-v1.zip"


def test_the_example_in_the_packages_docstring_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testmod(nim_arena) == (0, 3)


def test_a_game_is_read_in_any_ordinary_form():
    forms = [[3, 4, 5], "3,4,5", range(3, 6), np.array([3, 4, 5]), pd.Series([3.0, 4.0, 5.0]), map(np.int8, (3, 4, 5))]
    assert {Game(piles, "Misère") for piles in forms} == {Game((3, 4, 5))}
    assert pickle.loads(pickle.dumps(Game([2, 9], "normal", "kayles"))).moves()[0] == Move(0, 1, (1, 9))
    assert dataclasses.replace(Game(), play="normal") == Game(play="normal")


@pytest.mark.parametrize(
    ("call", "word"),
    [
        (lambda: Game([3, -1]), "-1"),
        (lambda: Game([]), "no piles"),
        (lambda: Game([2**63]), "limit"),
        (lambda: Game(play="last"), "misere or normal"),
        (lambda: Game().move(1, 4), "take 1 to 3|allows"),
        (lambda: nim_arena.train(settings={"q.lr": 0.5}), "q.learning_rate"),
        (lambda: nim_arena.train("missing.toml"), "check the path"),
        (lambda: nim_arena.train(threads=0), "threads"),
        (lambda: nim_arena.load("missing.zip"), "check the path"),
        (lambda: nim_arena.evaluate("mtcs"), "mcts"),
        (lambda: nim_arena.battle("random", "random", games=-1), "games"),
        (lambda: nim_arena.choose("random", Game([0])), "over"),
        (lambda: nim_arena.load(FIXTURE).train_to(3), "45 episodes"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(call, word):
    with pytest.raises(ValueError, match=word) as caught:
        call()
    assert isinstance(caught.value, InputError)


def test_solve_takes_the_largest_piles():
    solution = nim_arena.solve(Game([2**63 - 1, 5], "normal"))
    assert (solution.outcome, solution.winning_moves) == ("win", [Move(0, 2**63 - 6, (5, 5))])


def test_training_gives_the_command_lines_brain_and_reports_on_the_calling_thread(tmp_path):
    stored, seen = nim_arena.load(FIXTURE), []
    brain = nim_arena.train(
        stored.config, progress=lambda news: seen.append((news, threading.current_thread())), threads=3
    )
    assert zipfile.ZipFile(_saved(brain, tmp_path / "a.zip")).read("table.bin") == zipfile.ZipFile(FIXTURE).read(
        "table.bin"
    )
    assert {thread for _, thread in seen} == {threading.current_thread()}
    assert [news.episodes for news, _ in seen] == sorted(news.episodes for news, _ in seen)
    assert (seen[0][0].episodes, seen[-1][0].goal, seen[-1][0].measurement["episodes"]) == (0, 45, 45)
    longer = nim_arena.train(stored.config, {"training.episodes": 90})
    assert (
        _saved(brain.train_to(90), tmp_path / "b.zip").read_bytes() == _saved(longer, tmp_path / "c.zip").read_bytes()
    )


def _saved(brain, path):
    brain.save(path)
    return path


def test_a_brain_pickles_keeps_its_label_and_its_second_learner(tmp_path):
    settings = {"training": {"learner": "net", "episodes": 8, "opponent": "learner"}, "net.input": "binary-hint"}
    brain = pickle.loads(pickle.dumps(nim_arena.train(settings)))
    assert nim_arena.evaluate(brain.learned()).learner == "net-with-hint" and "hint" in repr(brain)
    assert brain.opponent.episodes == 8 and brain.opponent.opponent is None
    brain.save(tmp_path / "new" / "brain.zip")
    with pytest.raises(OSError, match="cannot write"):
        brain.save(tmp_path / "new" / "brain.zip" / "brain.zip")


def test_what_a_progress_callback_raises_stops_training():
    with pytest.raises(ZeroDivisionError):
        nim_arena.train(settings={"training.episodes": 10**10}, progress=lambda news: news.episodes / 0)


def test_tables_and_metrics_go_straight_into_pandas_and_numpy(perfect):
    brain = perfect(Game([1, 3, 5, 7], "normal"))
    values, table, metrics = (pd.DataFrame(columns) for columns in (brain.values(), brain.table(), brain.metrics()))
    assert list(values) == ["pile_0", "pile_1", "pile_2", "pile_3", "value"] and len(values) == 142
    assert values.max().iloc[:4].tolist() == [1, 3, 5, 7]
    assert ((values.pile_0 ^ values.pile_1 ^ values.pile_2 ^ values.pile_3 == 0) == (values.value < 0)).all()
    nim_sum = table.pile_0 ^ table.pile_1 ^ table.pile_2 ^ table.pile_3
    assert ((nim_sum ^ table["size"] ^ (table["size"] - table["take"]) == 0) == (table.score > 0)).all()
    assert metrics.learned_accuracy.iloc[-1] == 1 and metrics.consistency.dtype == float
    assert np.isnan(nim_arena.train(settings={"training.episodes": 0}).values()["value"]).all()


def test_analysis_and_battles_agree_with_the_theory(perfect):
    brain = perfect(Game([5, 3, 4]))
    analysis = nim_arena.analyze(brain)
    assert analysis.move == nim_arena.choose(brain) == Move(1, 2, (5, 1, 4))
    assert [(move.pile, move.take) for move in analysis.moves if move.optimal] == [(1, 2)]
    assert nim_arena.analyze("mcts", Game([0])).move is None
    assert nim_arena.battle(brain, "optimal", games=10).wins_when_starting == [5, 5]
    assert nim_arena.evaluate("random").accuracy == pytest.approx(0.1754, abs=1e-4)


def test_training_warns_once_of_an_unused_setting_at_the_start_and_of_an_unfinished_curriculum_at_the_end():
    settings = {
        "net.width": 8,
        "ensemble": {"mcts": 0, "minimax": 0},
        "training": {"starts": "curriculum", "episodes": 20},
    }
    counts = []
    with pytest.warns(UserWarning) as caught:
        brain = nim_arena.train(settings=settings, progress=lambda _: counts.append(len(caught)))
    unused, unfinished = (str(warning.message) for warning in caught)
    assert "net.width" in unused and "curriculum ended unfinished" in unfinished
    assert set(counts) == {1}
    assert {warning.filename for warning in caught} == {__file__}
    for episodes, expected in [(20, [unused, unfinished]), (200, [unused])]:
        with pytest.warns(UserWarning) as caught:
            brain.train_to(episodes)
        assert [str(warning.message) for warning in caught] == expected


def test_an_ordinary_training_gives_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert nim_arena.train(settings={"training.episodes": 20}).episodes == 20


def test_the_installed_package_has_the_readme_and_the_licence_of_the_project():
    package = metadata.distribution("nim-arena")
    assert (PROJECT / "README.md").read_text(encoding="utf-8").strip() in package.read_text("METADATA")
    assert package.read_text("licenses/LICENSE.txt") == (PROJECT / "LICENSE").read_text(encoding="utf-8")


def test_a_network_warns_of_a_pile_that_it_has_never_seen():
    network = nim_arena.load(PROJECT / "tests" / "fixtures" / "brain-v1-net.zip")
    with pytest.warns(UserWarning, match="no pile larger than 5"):
        assert 1 <= nim_arena.choose(network, Game([40], "normal")).take <= 40


@pytest.mark.parametrize(
    "call",
    [
        "train(settings={'training.episodes': 10**10})",
        "battle('mcts', 'mcts', games=10**9)",
        "evaluate('mcts:simulations=100000', nim_arena.Game('1,3,...,13'))",
        "evaluate(lambda piles: __import__('time').sleep(1000))",
    ],
)
def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c(call):
    script = f"""
import signal, threading, nim_arena
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, lambda: print("running", flush=True)).start()
try:
    nim_arena.{call}
except KeyboardInterrupt:
    print(nim_arena.solve(nim_arena.Game()).outcome)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "running\n"
            os.kill(child.pid, signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "loss\n"
        finally:
            child.kill()


def test_it_works_in_a_forked_process():
    expected = nim_arena.evaluate("random")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(nim_arena.evaluate, ["random"]).get(60) == expected


def test_a_zip_from_the_app_is_imported_and_load_points_there(tmp_path):
    agent = {"q_table": {"[0, 1]|(0, 1)": -25}, "epsilon": 0.5, "wins": 1, "losses": 2, "games_played": 3}
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("agent2.json", json.dumps(agent))
        archive.writestr("config.json", json.dumps({"piles": [2, 3], "lr2": 0.2, "gamma2": 0.9}))
    with pytest.raises(InputError, match="import_streamlit"):
        nim_arena.load(tmp_path / "app.zip")
    brain, entries = nim_arena.import_streamlit(tmp_path / "app.zip", agent=2)
    assert (entries["certain"], brain.episodes, brain.table()["score"][0]) == (1, 3, -0.5)


def test_solve_takes_more_piles_than_a_game_does():
    solution = nim_arena.solve(Game(play="normal"), [5] * 200_000 + [3])
    assert solution.outcome == "win" and [(move.pile, move.take) for move in solution.winning_moves] == [(200_000, 3)]


@pytest.mark.parametrize("name", ["random", "self", "cmd:touch ran #.zip"])
def test_a_path_is_always_a_file(name, perfect, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(nim_arena.InputError, match="no such file"):
        nim_arena.evaluate(Path(name))
    perfect(nim_arena.Game([2, 3])).save(name if name.endswith(".zip") else f"{name}/brain.zip")
    assert nim_arena.evaluate(Path(name), nim_arena.Game([2, 3])).accuracy == 1
    assert len(nim_arena.tournament([Path(name), "random"], out="rated", games=2).standings) == 2
    assert not Path("ran").exists()


def test_a_brain_is_scored_in_the_other_convention_with_a_warning(perfect):
    with pytest.warns(UserWarning, match="trained for"):
        scored = nim_arena.evaluate(perfect(nim_arena.Game([2, 3])).learned(), nim_arena.Game([2, 3], "normal"))
    assert 0 < scored.accuracy < 1


def test_an_error_names_its_setting_and_gives_no_flag():
    with pytest.raises(nim_arena.InputError) as caught:
        nim_arena.train(settings={"q.learning_rate": 7})
    assert caught.value.setting == "q.learning_rate" and "--" not in str(caught.value)
