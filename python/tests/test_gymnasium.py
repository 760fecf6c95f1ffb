import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import nim_arena
from nim_arena import Game, InputError
from nim_arena.gymnasium import NimEnv, NimVectorEnv

GAMES = [Game(), Game([4, 0, 6, 5], "normal"), Game([7, 3], "misere", "kayles"), Game([9], "normal", "grundy")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES, ids=str)
@pytest.mark.parametrize(
    ("opponent", "starts", "first"), [("mcts", "board", "learner"), ("optimal", "random", "random")]
)
def test_the_environment_passes_gymnasiums_check(game, opponent, starts, first):
    check_env(gymnasium.make("NimArena-v0", game=game, opponent=opponent, starts=starts, first=first).unwrapped)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_perfect_play_against_optimal_wins_just_the_won_games_and_the_masks_are_the_legal_moves(game):
    env = NimVectorEnv(16, game, "optimal", starts="random", first="random", autoreset_mode="SameStep")
    chance = np.random.default_rng(1)
    (observations, info), results = env.reset(seed=1), set()
    for _ in range(20):
        actions, is_won = [], []
        for piles, mask in zip(observations, info["action_mask"], strict=True):
            position = game.with_piles(piles)
            by_action = {action: position.move(*env.decode(action)) for action in np.flatnonzero(mask)}
            assert sorted(by_action.values(), key=str) == sorted(position.moves(), key=str)
            winning = nim_arena.solve(position).winning_moves
            actions.append(
                chance.choice([action for action, move in by_action.items() if move in winning or not winning])
            )
            is_won.append(bool(winning))
        observations, rewards, ended, cut_short, info = env.step(actions)
        assert rewards.tolist() == (ended * np.where(is_won, 1, -1)).tolist() and not cut_short.any()
        assert all(game.with_piles(piles).is_over for piles in info["final_obs"][ended])
        assert env.observation_space.contains(observations)
        results |= set(rewards)
    assert results == {-1, 0, 1}


def test_gymnasiums_own_wrapper_counts_the_batched_episodes():
    env = gymnasium.make_vec("NimArena-v0", 3, game=Game([1, 1, 1], "normal"))
    env = wrappers.RecordEpisodeStatistics(env)
    info = env.reset(seed=1)[1]
    for _ in range(6):
        info = env.step(info["action_mask"].argmax(1))[4]
    assert list(env.length_queue) == [2] * 6 and list(env.return_queue) == [1] * 6


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [None, 2])
def test_the_batch_steps_as_gymnasiums_own_vector_of_single_games_does(mode, limit):
    def take_one(piles):
        return piles.index(max(piles)), 1

    shared = {"game": Game([4, 3]), "opponent": take_one, "max_episode_steps": limit, "render_mode": "rgb_array"}
    ours = gymnasium.make_vec("NimArena-v0", 3, autoreset_mode=mode, **shared)
    theirs = gymnasium.make_vec("NimArena-v0", 3, "sync", {"autoreset_mode": mode}, **shared)
    ours, theirs = wrappers.DictInfoToList(ours), wrappers.DictInfoToList(theirs)
    assert data_equivalence(ours.reset(seed=1), theirs.reset(seed=1))
    for actions in np.random.default_rng(1).choice([0, 0, 1, 4, 4, 5, 7], (40, 3)):
        (*found, infos), (*expected, wanted) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal([found, ours.render()], [expected, theirs.render()])
        for info, other in zip(infos, wanted, strict=True):
            np.testing.assert_equal(info, {"illegal": info["illegal"]} | other)
        if mode == AutoresetMode.DISABLED and (done := found[2] | found[3]).any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            np.testing.assert_equal(*(env.reset(options={"reset_mask": done})[0] for env in (ours, theirs)))


def test_the_vector_observation_wrappers_take_the_default_mode():
    env = gymnasium.make_vec("NimArena-v0", num_envs=2, render_mode=None)
    env = wrappers.NormalizeObservation(wrappers.DtypeObservation(wrappers.FlattenObservation(env), np.float32))
    env.reset(seed=1)
    assert [env.step(env.action_space.sample())[0].shape for _ in range(9)] == [(2, 32)] * 9


def test_a_list_of_seeds_starts_each_game_as_it_would_alone():
    env, seeds = gymnasium.make_vec("NimArena-v0", 4, starts="random", first="random"), [5, 6, 5, 7]
    alone = [NimEnv(starts="random", first="random").reset(seed=seed)[0] for seed in seeds]
    np.testing.assert_equal(env.reset(seed=seeds)[0], alone)
    for keywords in ({"seed": [1]}, {"seed": [1, 2, 3, -4]}, {"options": {"reset_mask": [1, 0, 0, 0]}}):
        with pytest.raises(InputError):
            env.reset(**keywords)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_copy_goes_on_as_the_original_does(clone, make, perfect):
    def play(env, steps):
        seen = []
        for _ in range(steps):
            seen.append(env.step(env.unwrapped.action_masks().argmax(-1)))
            if np.any(seen[-1][2]):
                seen.append(env.reset())
        return seen

    for opponent in ("random", "mcts:simulations=9", perfect(Game()).learned()):
        env = make("NimArena-v0", opponent=opponent, starts="random")
        env.reset(seed=1)
        play(env, 2)
        np.testing.assert_equal(play(clone(env), 20), play(env, 20))


def test_a_frame_shows_the_sticks_that_are_left():
    env = gymnasium.make("NimArena-v0", render_mode="rgb_array")
    frames = [(env.reset(options={"piles": piles}), env.render())[1] for piles in ([1], [1, 3, 5, 7])]
    assert frames[0].shape == frames[1].shape and 16 * (frames[0] < 255).sum() == (frames[1] < 255).sum() > 0


def test_an_illegal_action_loses_and_starts_can_be_chosen():
    env = NimEnv(starts=[[0, 2, 2], [1, 1]])
    assert {tuple(env.reset(seed=seed)[0]) for seed in range(20)} == {(0, 2, 2, 0), (1, 1, 0, 0)}
    for action in (env.action(0, 2), 10_000, -1):
        assert env.reset(options={"piles": [1, 7]})[0].tolist() == [1, 7, 0, 0]
        _, reward, ended, _, info = env.step(action)
        assert (reward, ended, info["illegal"]) == (-1, True, True)


def test_a_function_can_be_the_opponent_and_its_exception_reaches_the_caller():
    env = NimEnv(Game([3, 3]), lambda piles: (piles.index(max(piles)), 1))
    env.reset()
    assert env.step(env.action(0, 2))[0].tolist() == [1, 2]
    with pytest.raises(nim_arena.AgentError, match="ZeroDivisionError"):
        NimEnv(opponent=lambda piles: 1 / 0, first="opponent").reset()


@pytest.mark.parametrize(
    "arguments",
    [
        {"starts": "anywhere"},
        {"starts": []},
        {"starts": [1, 2]},
        {"starts": [[8]]},
        {"starts": [[1] * 5]},
        {"first": "me"},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        NimEnv(**arguments)


def test_a_game_in_which_the_learner_never_moves_is_refused():
    with pytest.raises(InputError, match="before the learner's first move"):
        NimEnv(Game([1]), first="opponent").reset()
