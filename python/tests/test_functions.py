import functools
import operator
import random

import numpy as np
import pytest

import nim_arena
from nim_arena import AgentError, Game


def by_nim_sum(piles):
    total = functools.reduce(operator.xor, piles)
    wins = [(pile, size - (size ^ total)) for pile, size in enumerate(piles) if size ^ total < size]
    return wins[0] if wins else (piles.index(max(piles)), 1)


def test_a_function_is_scored_exactly_and_battles():
    game = Game([7, 1, 5, 3], "normal")
    evaluation = nim_arena.evaluate(by_nim_sum, game)
    assert (evaluation.accuracy, evaluation.exact) == (1, True)
    assert nim_arena.battle(by_nim_sum, "optimal", game, games=20).wins == [10, 10]
    assert nim_arena.evaluate(by_nim_sum, Game([2**62, 2**61, 12345], "normal"), sample=50).accuracy == 1
    # The normal-play rule fails in misère play just where one pile is above 1.
    wrong = nim_arena.evaluate(by_nim_sum, Game(), mistakes=1000).mistakes
    assert wrong and all(sum(size > 1 for size in mistake.piles) == 1 for mistake in wrong)


def test_a_function_sees_each_position_once_in_the_boards_places():
    seen = []
    evaluation = nim_arena.evaluate(lambda piles: seen.append(piles) or by_nim_sum(piles), Game([7, 1, 5, 3]))
    assert len(set(seen)) == len(seen) == 122 + evaluation.order_check.orders
    assert len({tuple(sorted(piles)) for piles in seen[:122]}) == evaluation.positions == 122
    assert np.array(seen).max(axis=0).tolist() == [7, 1, 5, 3]


@pytest.mark.parametrize(
    "answer",
    [
        (1, 2),
        [1, 2],
        np.array([1, 2]),
        (1.0, 2.0),
        "1 2",
        "[1, 2]",
        "(1, 2)",
        "I play [1 2], which leaves (0, 1).",
        "[1 2], leaving [0, 1]",
        "[1, 2], not [0, 1, 1]",
        "Not [0 1], so I play [1 2].",
        Game([5, 3]).move(1, 2),
    ],
)
def test_an_answer_may_take_any_ordinary_form(answer):
    assert nim_arena.choose(lambda piles: answer, Game([5, 3])).result == (5, 1)


def test_shuffling_exposes_a_function_that_depends_on_the_order_of_the_piles():
    def sorted_only(piles):
        return by_nim_sum(piles) if list(piles) == sorted(piles) else (piles.index(max(piles)), 1)

    game = Game(play="normal")
    assert nim_arena.evaluate(sorted_only, game, check_order=False).accuracy == 1
    assert nim_arena.evaluate(nim_arena.shuffled(sorted_only), game).accuracy < 0.6
    assert nim_arena.evaluate(nim_arena.shuffled(by_nim_sum), game).accuracy == 1


def test_a_function_can_split():
    game = Game([4, 7], "normal", "kayles")

    def best(piles):
        return nim_arena.solve(game.with_piles(piles)).winning_moves[0]

    assert nim_arena.evaluate(best, game).accuracy == 1
    assert nim_arena.choose(lambda piles: (1, 1, 4), game).result == (4, 2, 4)


@pytest.mark.parametrize(
    "answer", [(0, 6), (2, 1), (0, 0), (-1, 1), (0, 1.5), (0, 1, 2), None, 3, "pass", (1,), ("a", "b")]
)
def test_an_illegal_move_is_reported_with_its_position(answer):
    with pytest.raises(AgentError, match=r"at \[5, 3\]: .* is not a legal move") as caught:
        nim_arena.battle(lambda piles: answer, "random", Game([5, 3]))
    assert caught.value.piles == (5, 3)


def test_an_exception_is_reported_with_its_position_and_its_cause():
    def fragile(piles):
        return {}["oops"] if piles == (0, 0, 2, 5) else by_nim_sum(piles)

    with pytest.raises(AgentError, match=r"at \[0, 0, 2, 5\]") as caught:
        nim_arena.evaluate(fragile)
    assert isinstance(caught.value.__cause__, KeyError)


def test_a_function_with_its_own_seeded_chance_is_reproducible_on_any_thread_count():
    def result(threads):
        chance = random.Random(5)
        return nim_arena.battle(lambda piles: chance.choice(Game(piles).moves()), "random", games=200, threads=threads)

    assert result(1) == result(4)
