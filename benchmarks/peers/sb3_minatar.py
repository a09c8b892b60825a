"""Trains Stable-Baselines3's default PPO on MinAtar for a given time, and prints a line of JSON for each run.

    python sb3_minatar.py --seconds 180 --threads 2 --seeds 0 1 2

The games are set up as in @rl/games and gymnax: minimal action sets, ramping, no sticky actions, and a time limit.
"""

import argparse
import json
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from minatar.gym import BaseEnv
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

# The package's name for each game, and its time limit.
GAMES = {
    "Breakout-MinAtar": ("breakout", 1000),
    "Asterix-MinAtar": ("asterix", 1000),
    "Freeway-MinAtar": ("freeway", 2500),
    "SpaceInvaders-MinAtar": ("space_invaders", 1000),
}
EVALUATION_SEED = 2**30
EVALUATION_ENVS = 20


class Deadline(BaseCallback):
    def __init__(self, end: float) -> None:
        super().__init__()
        self.end = end

    def _on_step(self) -> bool:
        return time.perf_counter() < self.end


def make_env(game: str) -> gymnasium.Env:
    name, time_limit = GAMES[game]
    env = BaseEnv(name, use_minimal_action_set=True, sticky_action_prob=0.0, difficulty_ramping=True)
    return gymnasium.wrappers.TimeLimit(env, time_limit)


def mean_return(model: PPO, game: str, episodes: int, deterministic: bool) -> float:
    envs = make_vec_env(lambda: make_env(game), min(EVALUATION_ENVS, episodes), seed=EVALUATION_SEED)
    returns, _ = evaluate_policy(model, envs, episodes, deterministic=deterministic, return_episode_rewards=True)
    return float(np.mean(returns))


def run(game: str, seed: int, seconds: float, episodes: int) -> dict[str, Any]:
    """The clock starts once the model is built, so importing PyTorch is not held against it."""
    model = PPO("MlpPolicy", make_env(game), seed=seed, device="cpu")
    start = time.perf_counter()
    model.learn(10**12, callback=Deadline(start + seconds))
    trained = {"game": game, "seed": seed, "steps": model.num_timesteps, "seconds": time.perf_counter() - start}
    greedy = mean_return(model, game, episodes, deterministic=True)
    sampled = mean_return(model, game, episodes, deterministic=False)
    return {**trained, "greedyReturn": greedy, "sampledReturn": sampled}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", nargs="+", choices=list(GAMES), default=list(GAMES))
    parser.add_argument("--seconds", type=float, required=True, help="the wall time of each run's training")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--episodes", type=int, default=300, help="for the greedy policy, and for the sampling one")
    flags = parser.parse_args()
    torch.set_num_threads(flags.threads)
    for seed in flags.seeds:
        for game in flags.games:
            print(json.dumps({**run(game, seed, flags.seconds, flags.episodes), "threads": flags.threads}), flush=True)


if __name__ == "__main__":
    main()
