"""The calls that Stable-Baselines3's tutorials begin with. It is a script, because PyTorch has its own environment."""

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import SubprocVecEnv

from nim_arena.gymnasium import NimEnv

torch.set_num_threads(1)
check_env(NimEnv(render_mode="rgb_array"), skip_render_check=False)
in_processes = make_vec_env("NimArena-v0", 2, vec_env_cls=SubprocVecEnv, vec_env_kwargs={"start_method": "fork"})
for learner, env in [(PPO, "NimArena-v0"), (PPO, make_vec_env("NimArena-v0", 2)), (MaskablePPO, in_processes)]:
    model = learner("MlpPolicy", env, n_steps=64).learn(128)
    assert -1 <= evaluate_policy(model, model.get_env(), n_eval_episodes=4)[0] <= 1
    assert model.get_env().render("rgb_array").shape[-1] == 3
    model.get_env().close()
