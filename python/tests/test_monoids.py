import pytest

import nim_arena


def test_a_table_has_the_quotient_that_the_rules_give(tmp_path):
    settings = {"game.piles": [7] * 4, "q.learning_rate": 1, "ensemble": {"mcts": 0, "minimax": 0}}
    brain = nim_arena.train(settings=settings | {"training": {"starts": "curriculum", "episodes": 330}})
    learned = nim_arena.explain_monoid(brain, out=tmp_path / "rule.json")["monoid"]
    exact = nim_arena.quotient("nim", upto=7)
    assert learned["proved"]
    assert (learned["order"], learned["relations"]) == (10, exact["relations"])
    assert nim_arena.evaluate(f"rule:{tmp_path / 'rule.json'}", nim_arena.Game([7] * 6)).accuracy == 1
    with pytest.raises(nim_arena.InputError, match="does not apply"):
        nim_arena.quotient("wythoff")


def test_one_explain_proves_wythoffs_law_and_saves_it(tmp_path):
    game = nim_arena.Game([40, 40], "normal", "wythoff")
    brain = nim_arena.train(settings={"game": game})
    explanation = nim_arena.explain(brain, out=tmp_path / "rule.json")
    assert explanation.found and explanation.automaton["proved"] and "any size" in explanation.headline
    assert nim_arena.explain_automaton(brain)["automaton"] == explanation.automaton
    # The thousandth pair is [1618,2618].
    assert sorted(nim_arena.choose(f"rule:{tmp_path / 'rule.json'}", game.with_piles([1618, 9999])).result) == [
        1618,
        2618,
    ]
