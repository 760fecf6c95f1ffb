"""A network of one's own, under our trainer."""

import numpy as np
import pytest

import nim_arena
from nim_arena import Game


class Lookup:
    """A value for each position, which it knows by its piles or its texts."""

    tasks, uses = "more-piles", {"hint": "none"}

    def __init__(self, game, seed):
        self.values, self.widths = {}, set()

    def keys(self, batch):
        self.widths.add(batch.features.shape[2])
        return [tuple(row) for row in batch.texts or [piles[piles > 0] for piles in batch.piles]]

    def predict(self, batch):
        return [self.values.get(key, 0) for key in self.keys(batch)]

    def update(self, batch, targets):
        self.values.update(zip(self.keys(batch), targets, strict=True))

    def save(self, folder):
        (folder / "size.txt").write_text(str(len(self.values)))


@pytest.mark.parametrize(
    ("game", "width"), [(Game([2, 3, 4]), 0), (Game([7], "normal", "kayles"), 0), (Game("3x4", "normal", "cram"), 16)]
)
def test_it_learns_any_game_from_rewards_with_the_same_result_on_any_threads(game, width):
    one, two = (nim_arena.train(settings={"game": game}, network=Lookup, threads=count) for count in (1, 2))
    assert one.converged and nim_arena.evaluate(one).accuracy == 1
    assert one.network.values == two.network.values and one.network.widths == {width}


@pytest.mark.filterwarnings("error:.*no effect")
def test_it_votes_beside_the_searches_and_is_a_variant_of_a_study(tmp_path):
    variants = {"alone": {}, "in the ensemble": {"ensemble": {"mcts": 0.4, "minimax": 0.3}}}
    config = {"seeds": 2, "base": {"game.piles": [2, 3, 4]}, "variants": variants}
    result = nim_arena.study(config, tmp_path, learners=dict.fromkeys(variants, Lookup), keep_brains=True)
    assert [run["acting_accuracy"] for run in result.runs] == [1] * 4
    assert [run["untrained_accuracy"] == 1 for run in result.runs] == [False, False, True, True]
    assert len(list(tmp_path.glob("models/*/size.txt"))) == 4 and nim_arena.report(tmp_path).missing == []


def test_it_gets_its_row_in_the_suite_where_memory_alone_stays_at_chance(tmp_path):
    class Brief(Lookup):
        settings = {"net.reuse": 0.1, "net.hunt_steps": 1, "training.round_size": 2000}

    (row,) = nim_arena.suite(learners={"mine": Brief}, out=tmp_path, quick=True, seeds=1, baselines=False).scores
    assert row["accuracy"] == pytest.approx(row["chance"])
    assert (row["episodes"], row["search"], row["hint"]) == (10_000, "one move ahead", "none")


@pytest.mark.parametrize(
    ("predict", "words"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: [0], "one for each"),
        (lambda at: np.full(len(at), np.nan), "NaN"),
    ],
)
def test_a_network_that_fails_is_never_scored(predict, words):
    broken = type("Broken", (Lookup,), {"predict": staticmethod(predict)})
    with pytest.raises(RuntimeError, match=words):
        nim_arena.train(network=broken)


def test_what_cannot_hold_it_says_so(tmp_path):
    brain = nim_arena.train(settings={"training.episodes": 10}, network=Lookup)
    with pytest.raises(nim_arena.InputError, match="cannot hold"):
        brain.save(tmp_path / "brain.zip")
    with pytest.raises(nim_arena.InputError, match="start a new run"):
        brain.train_to(20)
    with pytest.raises(TypeError, match="class"):
        nim_arena.train(network=brain.network)
