import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import nim_arena
from nim_arena import Game, InputError, pettingzoo
from nim_arena.gymnasium import NimEnv, NimVectorEnv

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
from node_kayles import define


def games(play="misere"):
    boards = {"wythoff": "3,5", "moore:2": "1,2,2", "chomp": "3x3", "notakto": "empty", "cram": "3x3", "sprouts": "0*3"}
    boards |= {"nim+kayles": "nim(2)+kayles(4)", define(2, 4): None}
    return [Game(board, play, rules) for rules, board in boards.items()]


def test_node_kayles_has_the_published_values():
    values = [nim_arena.solve(Game(play="normal", rules=define(3, n))).nim_value for n in range(1, 9)]
    assert values == [2, 1, 1, 0, 3, 3, 2, 2]


def test_a_brain_of_a_python_game_opens_on_the_command_line_in_the_authors_words(tmp_path):
    game = Game(play="normal", rules=define(3, 4))
    nim_arena.train(settings={"game": game, "training.episodes": 2000}).save(tmp_path / "b.zip")
    command = [sys.executable, "-m", "nim_arena", "analyze", "q:b.zip", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    analysis = json.loads(done.stdout)
    assert analysis["game"]["position"] == "oooo/oooo/oooo"
    assert analysis["move"]["words"].startswith("remove row")


def test_states_have_the_same_names_in_every_process(tmp_path):
    code = "import nim_arena; print(nim_arena.define_game('g', [frozenset('abcd')], lambda s: [[s - {x}] for x in s]))"
    run = lambda seed: subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})  # noqa: E731
    assert run("1") == run("2")


def test_a_game_is_written_only_over_its_own_file_and_a_bad_one_is_refused(tmp_path):
    path = tmp_path / "g.jsonl"
    define(2, 2, path), define(2, 3, path)
    assert Game(rules=f"file:{path}").position == "ooo/ooo"
    path.write_text("my notes")
    with pytest.raises(InputError):
        define(2, 2, path)
    for options, words in [
        (lambda n: [[n]], "cycle"),
        (lambda n: [n - 1], "list of states"),
        (lambda n: [["1"]], "one text"),
    ]:
        with pytest.raises(InputError, match=words):
            nim_arena.define_game("bad", [1], options)


def test_a_function_plays_a_game_of_texts_by_its_texts():
    game = Game("3x3", "normal", "cram")

    def perfect(position):
        return nim_arena.solve(game.with_position(position)).winning_moves[0].position

    assert nim_arena.evaluate(perfect, game).accuracy == 1
    assert pickle.loads(pickle.dumps(game)) == game


@pytest.mark.parametrize("play", ["misere", "normal"])
def test_the_environments_take_every_game(play):
    for game in games(play):
        check_env(NimEnv(game), skip_render_check=True)
        api_test(pettingzoo.env(game), num_cycles=30)
        wins_first = nim_arena.solve(game).outcome == "win"
        turns = pettingzoo.env(game)
        turns.reset()
        policy = pettingzoo.Policy("optimal", turns)
        while not turns.terminations["player_0"]:
            turns.step(policy(turns.last()[0]))
        assert (turns.rewards["player_0"] == 1) == wins_first

        if not any(game.with_position(move.position).is_over for move in nim_arena.solve(game).winning_moves):
            batch = NimVectorEnv(8, game, "optimal", first="opponent" if wins_first else "learner")
            _, info = batch.reset(seed=1)
            batch = pickle.loads(pickle.dumps(batch))
            for _ in range(12):
                _, rewards, ended, _, info = batch.step(info["action_mask"].argmax(axis=1))
                assert not info["illegal"].any() and (rewards[ended] == -1).all()
        single = NimEnv(game)
        actions = {single.action_of(game, move) for move in game.moves()}
        assert actions == set(single.observation_of(game.position)[1].nonzero()[0])
        assert {single.action_of(game, single.move_of(game, action)) for action in actions} == actions
