"""Prints the steps a second of the batched environment on one thread. It needs the package and gymnasium installed."""

import time

import numpy as np

import nim_arena
from nim_arena.gymnasium import NimVectorEnv

GAMES, STEPS = 4096, 200
TABLE = nim_arena.train(settings={"ensemble": {"mcts": 0, "minimax": 0}}).learned()
CASES: list[tuple[nim_arena.Game, nim_arena.Agent]] = [
    (nim_arena.Game(), "random"),
    (nim_arena.Game(), "optimal"),
    (nim_arena.Game(), TABLE),
    (nim_arena.Game("1,3,...,13", "normal"), "random"),
    (nim_arena.Game("1,3,...,31", "normal"), "random"),
    (nim_arena.Game([12], "normal", "kayles"), "random"),
]

for game, opponent in CASES:
    env, chance = NimVectorEnv(GAMES, game, opponent, autoreset_mode="SameStep"), np.random.default_rng(1)
    # The legal actions are chosen first and then replayed, so that only the environment is timed.
    masks, actions = env.reset(seed=1)[1]["action_mask"], []
    for _ in range(STEPS):
        actions.append((masks * chance.integers(1, 1 << 15, masks.shape, np.int16)).argmax(1))
        masks = env.step(actions[-1])[4]["action_mask"]
    seconds = []
    for _ in range(5):
        env.reset(seed=1)
        began = time.process_time()
        illegal = [env.step(chosen)[4]["illegal"] for chosen in actions]
        seconds.append(time.process_time() - began)
        assert not np.any(illegal)
    name = opponent if isinstance(opponent, str) else "a table"
    print(f"{game}, against {name}: {GAMES * STEPS / np.median(seconds) / 1e6:.1f} million steps a second")
