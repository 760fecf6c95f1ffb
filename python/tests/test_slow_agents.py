import functools
import itertools
import operator
import random

import numpy as np
import pandas as pd
import pytest

import nim_arena
from nim_arena import Batched, Game

GAME = Game([1, 3, 5, 7], "normal")


def perfect_move(piles):
    total = functools.reduce(operator.xor, piles)
    return next((pile, size - (size ^ total)) for pile, size in enumerate(piles) if size ^ total < size)


def sorted_only(piles):
    return perfect_move(piles) if list(piles) == sorted(piles) else (piles.index(max(piles)), 1)


def test_a_stopped_evaluation_of_a_stated_version_goes_on_in_batches_and_asks_nothing_twice(tmp_path):
    batches = []

    def model(positions):
        if len(batches) == 2 and not (tmp_path / "resumed").exists():
            raise KeyboardInterrupt
        batches.append(positions)
        return ["no idea" if sum(piles) > 12 else perfect_move(piles) for piles in positions]

    model.version = 1
    options = {"sample": 40, "stratify": True, "check_order": False, "log": tmp_path / "log.jsonl"}
    with pytest.raises(KeyboardInterrupt):
        nim_arena.evaluate(Batched(model, 3), GAME, on_illegal="wrong", **options)
    (tmp_path / "resumed").touch()
    with pytest.raises(nim_arena.AgentError, match="'no idea' is not a legal move") as caught:
        nim_arena.evaluate(Batched(model, 3), GAME, **options)
    result = nim_arena.evaluate(Batched(model, 3), GAME, on_illegal="wrong", **options)
    asked, log = list(itertools.chain(*batches)), pd.read_json(options["log"], lines=True)
    assert len(set(asked)) == len(asked) == len(log) == 40 and max(map(len, batches)) == 3
    illegal = sum(sum(piles) > 12 for piles in asked)
    assert result.illegal == log.illegal.sum() == illegal > 0 and sum(caught.value.piles) > 12
    assert result.accuracy == log.score.mean() == 1 - illegal / 40


def test_every_order_is_scored_as_brute_force_scores_it():
    states = itertools.product(*(range(size + 1) for size in GAME.piles))
    winning = [piles for piles in states if functools.reduce(operator.xor, piles)]
    right = [not functools.reduce(operator.xor, GAME.with_piles(p).move(*sorted_only(p)).result) for p in winning]
    with pytest.warns(UserWarning, match="order of the piles seems to matter"):
        result = nim_arena.evaluate(sorted_only, GAME, orders="all")
    assert (result.positions, result.accuracy) == (len(winning), sum(right) / len(right))
    with pytest.warns(UserWarning, match="100% sorted"):
        by_default = nim_arena.evaluate(sorted_only, GAME)
    assert (by_default.accuracy, by_default.sorted_accuracy) == (result.accuracy, 1)
    assert not nim_arena.evaluate(perfect_move, GAME).order_check.matters
    assert [nim_arena.verify(agent, GAME).verdict for agent in (sorted_only, perfect_move)] == ["refuted", "proved"]


def test_an_agent_that_errs_at_random_is_never_proved():
    for seed, game in itertools.product(range(10), [GAME, Game([1, 2], "normal")]):
        chance = random.Random(seed)

        def shaky(piles, chance=chance):
            return (piles.index(max(piles)), max(piles)) if chance.random() < 0.05 else perfect_move(piles)

        assert nim_arena.verify(shaky, game).verdict != "proved"


def test_a_second_function_of_the_same_name_gets_its_own_score(tmp_path):
    agents = [lambda piles: perfect_move(piles), lambda piles: (piles.index(max(piles)), 1)]
    results = [nim_arena.evaluate(agent, GAME, log=tmp_path / "log.jsonl") for agent in agents]
    assert [(result.accuracy == 1, result.reused) for result in results] == [(True, 0), (False, 0)]


def test_a_version_is_not_lent_to_a_partial_whose_arguments_cannot_be_compared(tmp_path):
    def model(weights, piles):
        return perfect_move(piles) if weights[2500] else (piles.index(max(piles)), 1)

    model.version, weights = 1, np.zeros(5000)
    for weights[2500] in (0, 1):
        result = nim_arena.evaluate(functools.partial(model, weights), GAME, log=tmp_path / "log.jsonl")
        assert (result.accuracy == 1) == weights[2500]


def test_a_memoriser_is_scored_on_a_datasets_test_rows_first(tmp_path):
    path = tmp_path / "nim.jsonl"
    nim_arena.dataset(GAME, path, test_share=0.3)
    rows = pd.read_json(path, lines=True).to_dict("records")
    seen = {tuple(sorted(row["piles"])) for row in rows if row["split"] == "train"}

    def memoriser(piles):
        return perfect_move(piles) if tuple(sorted(piles)) in seen else (piles.index(max(piles)), 1)

    for positions in (path, str(path), rows, pd.DataFrame(rows).drop(columns="winning_moves")):
        result = nim_arena.evaluate(memoriser, positions=positions)
        assert [(split.split, split.accuracy == 1) for split in result.splits] == [("test", False), ("train", True)]
        assert (result.game, result.accuracy) == (GAME, result.splits[0].accuracy)


def test_an_agent_that_only_plays_at_random_is_not_said_to_depend_on_the_order():
    for seed in range(5):
        chance = random.Random(seed)
        result = nim_arena.evaluate(
            lambda piles, chance=chance: chance.choice(Game(piles).moves()), GAME, check_order=True
        )
        assert result.order_check.changed > 0 and not result.order_check.matters


def test_a_batch_with_too_few_answers_is_refused():
    with pytest.raises(nim_arena.AgentError, match="1 answers for 4 positions"):
        nim_arena.evaluate(Batched(lambda positions: [(0, 1)], 4), GAME)
