"""A client that uses every name and keyword that the released manual shows."""

import dataclasses
import math
import pickle
from pathlib import Path

import pyspiel
import pytest

import nim_arena
from nim_arena import Game, Move, openspiel, pettingzoo, textarena

FIXTURES = Path(__file__).resolve().parents[2] / "tests" / "fixtures"
GAME = Game(piles=[1, 3], play="normal", rules="nim")


def greedy(piles):
    return piles.index(max(piles)), max(piles)


def test_every_released_name_is_exported():
    names = """Agent AgentError Analysis Battle Brain Evaluation Game InputError Learned Mistake Move Progress
        ScoredMove Solution analyze battle choose evaluate import_streamlit load shuffled solve train"""
    assert all(name in nim_arena.__all__ and hasattr(nim_arena, name) for name in names.split())
    assert isinstance(nim_arena.__version__, str)


def test_games_list_and_solve_their_moves():
    assert (Game().piles, Game().play, Game().rules) == ((1, 3, 5, 7), "misere", "nim")
    assert Game("1,3", "normal") == GAME == pickle.loads(pickle.dumps(GAME))
    assert GAME.with_piles(piles=[0, 0]).is_over and not GAME.is_over
    assert GAME.moves()[0] == Move(0, 1, (0, 3)) == Move(pile=0, take=1, result=(0, 3))
    assert Game([5], "normal", "kayles").move(pile=0, take=1, part=1).result == (1, 3)
    solution = nim_arena.solve(game=GAME)
    assert solution == nim_arena.Solution("win", [Move(1, 2, (1, 1))], True, [1, 3], 2, solution.explanation)
    assert (solution.outcome, solution.complete, solution.pile_values, solution.nim_value) == ("win", True, [1, 3], 2)
    assert solution.winning_moves[0].take == 2
    with pytest.raises(nim_arena.InputError) as refusal:
        GAME.move(0, 2)
    assert isinstance(refusal.value, ValueError)


def test_a_function_is_asked_analysed_evaluated_and_battled():
    for agent in greedy, nim_arena.shuffled(function=greedy, seed=2), lambda _: "[1 3]", lambda _: GAME.move(1, 3):
        assert nim_arena.choose(agent=agent, game=GAME, seed=2) == Move(1, 3, (1, 0))
    analysis = nim_arena.analyze(agent="minimax", game=GAME, seed=2)
    assert (analysis.game, analysis.learner, analysis.move.take) == (GAME, None, 2) and analysis.search_nodes > 0
    (best,) = (move for move in analysis.moves if move.optimal)
    assert isinstance(best, Move) and (best.pile, best.result) == (1, (1, 1))
    assert best.score > 0 and isinstance(best.components, dict)

    result = nim_arena.evaluate(agent=greedy, game=GAME, exact=True, mistakes=1, seed=2, threads=1)
    assert (result.game, result.learner, result.accuracy, result.positions) == (GAME, None, 0.6, 5)
    assert (result.exact, result.sampling, result.interval, result.wrong_positions) == (True, None, None, 2)
    (wrong,) = result.mistakes
    assert (wrong.piles, wrong.share, wrong.losing_move.take, wrong.winning_move.take) == ((1, 2), 0, 2, 1)
    sampled = nim_arena.evaluate("random", Game([9, 9, 9]), sample=20)
    assert (sampled.positions, sampled.sampling, len(sampled.interval)) == (20, "positions", 2)

    fought = nim_arena.battle(first="optimal", second=greedy, game=GAME, games=4, seed=2, threads=1)
    assert (fought.game, fought.games, fought.wins, fought.win_rate) == (GAME, 4, [4, 0], 1)
    assert (fought.games_started, fought.wins_when_starting, fought.moves_per_game) == ([2, 2], [2, 0], 2.5)
    assert fought.interval[0] < fought.interval[1]
    with pytest.raises(nim_arena.AgentError) as failure:
        nim_arena.choose(lambda _: (0, 9), GAME)
    assert failure.value.piles == (1, 3) and isinstance(failure.value, RuntimeError)


def test_a_brain_is_trained_extended_saved_and_read(tmp_path):
    seen = []
    config, settings = FIXTURES / "configs-v1" / "table.toml", {"training.episodes": 40, "q": {"discount": 0.9}}
    young = nim_arena.train(config=config, settings=settings, progress=seen.append, threads=1)
    assert (seen[-1].episodes, seen[-1].goal, seen[0].measurement["episodes"]) == (40, 40, 0)
    young.train_to(episodes=90, progress=seen.append, threads=1).save(path=tmp_path / "brain.zip")
    brain = pickle.loads(pickle.dumps(nim_arena.load(path=tmp_path / "brain.zip")))
    assert (brain.game, brain.learner, brain.episodes, brain.opponent) == (Game([2, 3, 6]), "table", 90, None)
    assert brain.config["q"]["discount"] == 0.9
    assert nim_arena.train(brain.config).table() == brain.table()
    assert set(brain.values()) >= {"pile_0", "pile_1", "pile_2", "value"}
    assert set(brain.table()) >= {"pile_0", "pile_1", "pile_2", "size", "take", "part", "score"}
    metrics = brain.metrics()
    columns = """episodes learned_accuracy acting_accuracy acting_positions acting_exact win_rate_random
        win_rate_optimal moves_per_game epsilon table_entries moves mcts_nodes held_out_accuracy consistency
        curriculum weight_q weight_mcts weight_minimax"""
    assert set(metrics) >= set(columns.split()) and math.isnan(metrics["consistency"][0])
    assert brain.learned() == nim_arena.Learned(brain=brain) and brain.learned().brain is brain
    assert nim_arena.evaluate(brain.learned()).accuracy == metrics["learned_accuracy"][-1]


def test_stored_brains_open():
    assert isinstance(nim_arena.load(FIXTURES / "run-v1-finished").opponent, nim_arena.Brain)
    assert nim_arena.evaluate(FIXTURES / "brain-v1-mlp-hint.zip").learner == "net-with-hint"
    brain, entries = nim_arena.import_streamlit(path=FIXTURES / "streamlit-app.zip", agent=1)
    assert brain.table() == nim_arena.load(FIXTURES / "brain-v1-imported.zip").table()
    assert set(entries) >= {"total", "certain", "assumed", "ambiguous", "impossible", "unreadable"}


def test_the_openspiel_and_textarena_adapters_play():
    theirs = openspiel.to_openspiel(game=GAME)
    assert openspiel.from_openspiel(game=theirs) == GAME
    bot, state = openspiel.Bot(agent="optimal", game=theirs, seed=2), theirs.new_initial_state()
    bot.restart_at(state=state)
    assert isinstance(bot, pyspiel.Bot) and bot.step(state=state) == 3
    assert nim_arena.evaluate(openspiel.as_agent(bots=[bot, bot], game=theirs), GAME).accuracy == 1
    board = "Current Pile:\n  pile 0: 1\n  pile 1: 3"
    assert textarena.read_piles(observation=board) == [1, 3]
    assert textarena.Player(agent="optimal", seed=2)(observation=board) == "[1 2]"


def test_the_pettingzoo_environment_plays():
    env = pettingzoo.env(game=GAME, max_turns=9, render_mode="ansi")
    policy, bare = pettingzoo.Policy(agent="optimal", environment=env, seed=2), env.unwrapped
    assert isinstance(bare, pettingzoo.NimEnv) and (bare.game, bare.max_turns) == (GAME, 9)
    assert (bare.action(pile=1, take=2, part=0), bare.decode(action=4)) == (4, (1, 2, 0))
    env.reset(seed=1, options=None)
    assert env.observe("player_0")["action_mask"].tolist() == [1, 0, 0, 1, 1, 1] and "|||" in env.render()
    for _ in range(3):
        env.step(policy(observation=env.last()[0]))
    assert bare.position.is_over and env.rewards == {"player_0": 1, "player_1": -1}


FIELDS = {
    "Attempt": "strategy positions wrong_positions",
    "Batched": "function size",
    "Battle": "blunders blunder_moves",
    "Blunder": "piles losing_move winning_move games",
    "Comparison": "differences runs curves",
    "Dataset": "positions wins test sampling",
    "Evaluation": "strata small_positions illegal orders order_check",
    "Explanation": "found rule fit accuracy caveats details",
    "Exploit": "piles agent_starts moves blunder",
    "OrderCheck": "orders sorted_accuracy other_accuracy changed matters",
    "SmallPositions": "accuracy positions wrong_positions mistakes strata",
    "Stratum": "least most accuracy positions wrong_positions",
    "StudyResult": "folder findings missing summary comparisons runs curves",
    "TournamentResult": "game standings pairings",
    "Verification": """game learner verdict counterexample mistake checked wrong_positions exhaustive reason
        start_is_won win_chance exploit budget tried""",
}


def test_results_keep_their_fields():
    for name, fields in FIELDS.items():
        assert {field.name for field in dataclasses.fields(getattr(nim_arena, name))} >= set(fields.split())
    names = "Learner RunsFailed compare dataset define_rules explain explain_monoid quotient report study tournament"
    assert set(nim_arena.__all__) >= {*FIELDS, *names.split(), "verify"}


def test_an_agent_is_verified_and_scored_in_batches_and_other_orders(tmp_path):
    checked = nim_arena.verify(agent=greedy, game=GAME, budget=None, seed=2, threads=1)
    assert (checked.verdict, checked.counterexample, checked.exploit.piles) == ("refuted", (1, 2), (1, 3))
    assert nim_arena.battle(greedy, "optimal", GAME, games=2).blunders == [1, 0]
    batched = nim_arena.Batched(function=lambda positions: map(greedy, positions), size=2)
    scored = nim_arena.evaluate(
        batched, GAME, by="sticks", orders="all", on_illegal="wrong", log=tmp_path / "log.jsonl"
    )
    assert (scored.accuracy, scored.orders, scored.illegal, scored.strata[0].least) == (2 / 3, "all", 0, 1)
    assert not nim_arena.evaluate(greedy, GAME, check_order=True).order_check.matters
    assert nim_arena.evaluate("optimal", Game([9] * 9), sample=20, stratify=True).sampling == "stratified"


def test_other_games_are_solved_and_custom_brains_open(tmp_path):
    assert Game([2, 3], "normal", "wythoff").move_to(result=[1, 2]).result == (1, 2)
    assert nim_arena.solve(GAME, piles=[2**60, 2**60]).outcome == "loss"
    assert nim_arena.quotient(rules="nim", upto=2, budget=1)["order"] == 6
    made = nim_arena.dataset(game=GAME, out=tmp_path / "four.csv", sample=4, test_share=1, seed=2, threads=1)
    assert (made.positions, made.test) == (4, 4)
    level = nim_arena.define_rules(name="level", options=lambda piles: [[pile - 1 for pile in piles], piles[:-1]])
    nim_arena.define_rules("halves", lambda pile: [[pile - 1], [pile // 2, pile // 3]], components=True)
    assert nim_arena.load(FIXTURES / "brain-v1-custom.zip").game == Game([3, 5, 6], "misere", level)
    assert nim_arena.load(FIXTURES / "brain-v1-custom-net.zip").weights()


def test_brains_are_explained_compared_and_trained_against_a_function(tmp_path):
    perfect = FIXTURES / "brain-v1-perfect.zip"
    assert nim_arena.explain(brain=perfect, out=tmp_path / "rule.json", seed=2, threads=1).accuracy == 1
    assert nim_arena.explain_monoid(brain=perfect, out=tmp_path / "monoid.json")["found"]
    young = nim_arena.train(FIXTURES / "configs-v1" / "table.toml", {"training.episodes": 10}, opponent=greedy)
    compared = nim_arena.compare(runs=[young, young.train_to(20, opponent=greedy)], out=tmp_path / "compared")
    assert compared.differences["training.episodes"] == [10, 20] and len(compared.runs) == 2


class Greedy:
    def __init__(self, game, seed):
        pass

    def train(self, episodes):
        pass

    def act(self, piles):
        return greedy(piles)


def test_a_study_with_a_learner_is_reported_and_its_brains_are_rated(tmp_path):
    config, out, seen = FIXTURES / "configs-v1" / "study-small.toml", tmp_path / "study", []
    keywords = {"settings": {"game": GAME}, "grid": {"training.episodes": [4, 8]}, "seeds": [3], "keep_brains": True}
    keywords |= {"learners": {"greedy": Greedy}, "progress": lambda *counts: seen.append(counts), "threads": 1}
    assert nim_arena.study(config=config, out=out, shard=(0, 1), **keywords) is None and seen[-1] == (4, 4)
    runs = nim_arena.report(folder=out, threads=1).runs
    assert [run["learned_accuracy"] for run in runs if run["variant"] == "greedy"] == [0.6, 0.6]
    keywords = {"out": tmp_path / "rated", "games": 4, "anchor": "optimal", "gauntlet": True, "seed": 2, "threads": 1}
    rated = nim_arena.tournament(agents=["optimal", out], game=GAME, best=True, **keywords)
    assert (rated.game, len(rated.standings), len(rated.pairings)) == (GAME, 3, 4)
    assert nim_arena.RunsFailed("failed", failures=["one"]).failures == ["one"]
