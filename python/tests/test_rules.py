import runpy
from pathlib import Path

import pytest

import nim_arena
from nim_arena import Game, InputError
from nim_arena.gymnasium import NimEnv

TABLE = {"ensemble": {"mcts": 0, "minimax": 0}, "q.learning_rate": 1, "training.starts": "curriculum"}


def wythoff(piles):
    small, large = (0, *piles)[-2:]
    yield from ([left, large] for left in range(small))
    yield from ([small, left] for left in range(large))
    yield from ([small - take, large - take] for take in range(1, small + 1))


def test_cram_has_its_published_values():
    board = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "cram.py"))["board"]
    sizes = [(3, columns) for columns in range(1, 7)] + [(4, 4)]
    assert [nim_arena.solve(board(*size)).nim_value for size in sizes] == [1, 1, 0, 1, 1, 4, 0]


@pytest.mark.parametrize("play", ["misere", "normal"])
def test_a_function_gives_the_game_that_the_built_in_rules_give(play, tmp_path):
    own = Game([7, 10], play, nim_arena.define_rules("pairs", wythoff))
    brain = nim_arena.train(settings=TABLE | {"game": own})
    assert nim_arena.verify(brain.learned()).verdict == "proved"

    def through_the_brain(piles):
        return {"result": nim_arena.choose(brain.learned(), own.with_piles(piles)).result}

    assert nim_arena.evaluate(through_the_brain, Game([7, 10], play, "wythoff")).accuracy == 1
    result = nim_arena.study({"seeds": 1, "base": TABLE | {"game": own}}, tmp_path, keep_brains=True)
    assert result.runs[0]["learned_accuracy"] == 1
    assert nim_arena.tournament([tmp_path, "random"]).standings[0]["accuracy"] == 1


def test_a_brain_and_a_studys_runs_are_not_used_under_other_rules_of_the_same_name(tmp_path):
    def study(take):
        rules = nim_arena.define_rules(
            "taking", lambda pile: [[pile - t] for t in (1, take) if t <= pile], components=True
        )
        base = TABLE | {"game": Game([9, 5], rules=rules)}
        return nim_arena.train(settings=base), nim_arena.study({"seeds": 1, "base": base}, tmp_path / "s").runs[0]["id"]

    brain, run = study(2)
    brain.save(tmp_path / "b.zip")
    other, other_run = study(3)
    with pytest.raises(InputError, match="other rules than those now called custom:taking"):
        nim_arena.load(tmp_path / "b.zip")
    with pytest.raises(InputError, match="trained under"):
        nim_arena.evaluate(brain, other.game)
    runs = (tmp_path / "s" / "runs.csv").read_text()
    nim_arena.define_rules("taking", lambda pile: [[pile - 1]], components=True)
    with pytest.raises(InputError, match="would lose them"):
        nim_arena.report(tmp_path / "s")
    assert (tmp_path / "s" / "runs.csv").read_text() == runs
    assert study(2)[1] == run != other_run
    assert nim_arena.evaluate(nim_arena.load(tmp_path / "b.zip")).accuracy == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (lambda piles: [[piles[0] % 3 + 1]], r"loop: play from `\[2\]`"),
        (lambda piles: [[piles[0] + 1]], r"never to end: play from `\[2\]`"),
        (lambda piles: [[*piles, 1]], "more than 1000 piles"),
        (lambda piles: [[piles[0] - 3]], r"at `\[2\]`.*a pile is -1"),
        (lambda piles: [1], r"at `\[2\]`.*TypeError"),
    ],
)
def test_rules_that_loop_never_end_or_fail_are_refused_with_the_position(options, words):
    with pytest.raises(InputError, match=words):
        Game([2], rules=nim_arena.define_rules("bad", options))


def test_ctrl_c_in_the_rules_stays_ctrl_c():
    def interrupted(piles):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Game([2], rules=nim_arena.define_rules("slow", interrupted))


@pytest.mark.parametrize(
    "game", [Game("3x4", rules="chomp"), Game([2, 4, 3], rules="moore:2"), Game(rules="notakto")], ids=str
)
def test_a_function_plays_the_new_games_by_their_moves(game):
    def best(piles):
        return nim_arena.solve(game.with_piles(piles)).winning_moves[-1]

    assert nim_arena.evaluate(best, game).accuracy == nim_arena.evaluate(nim_arena.shuffled(best), game).accuracy == 1
    assert NimEnv(game).reset(seed=1)[1]["action_mask"].any()
