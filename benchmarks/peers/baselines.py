"""The training runs of ../workloads, for Stable-Baselines3 and for SBX, which has its interface."""

import time
from collections.abc import Callable
from typing import Any

from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnv, VecNormalize


def scheduled(value: float | dict[str, float]) -> float | Callable[[float], float]:
    if isinstance(value, dict):
        start, end = value["from"], value["to"]
        return lambda remaining: end + (start - end) * remaining
    return value


def training_envs(config: dict[str, Any], seed: int) -> VecEnv:
    """With normalizeReward, rewards are divided by the deviation of the discounted return, as ours are."""
    envs = make_vec_env(config["env"], n_envs=config["envs"], seed=seed)
    return VecNormalize(envs, norm_obs=False, gamma=config["gamma"]) if config.get("normalizeReward") else envs


def build(library: Any, config: dict[str, Any], activation: object, seed: int) -> BaseAlgorithm:
    common = {
        "policy": "MlpPolicy",
        "env": training_envs(config, seed),
        "learning_rate": scheduled(config["learningRate"]),
        "batch_size": config["batchSize"],
        "gamma": config["gamma"],
        "policy_kwargs": {"net_arch": config["hidden"], "activation_fn": activation},
        "seed": seed,
        "device": "cpu",
    }
    if config["algorithm"] == "sac":
        return library.SAC(**common, learning_starts=config["warmupSteps"], tau=config["tau"])
    return library.PPO(
        **common,
        n_steps=config["stepsPerEnv"],
        n_epochs=config["epochs"],
        gae_lambda=config["lambda"],
        clip_range=scheduled(config["clipEpsilon"]),
        ent_coef=config["entropyWeight"],
        vf_coef=config["criticWeight"],
        max_grad_norm=config["maxGradientNorm"],
    )


def train(model: BaseAlgorithm, config: dict[str, Any], seed: int) -> dict[str, float]:
    start = time.perf_counter()
    model.learn(config["steps"])
    seconds = time.perf_counter() - start
    returns, _ = evaluate_policy(model, make_vec_env(config["env"], n_envs=20, seed=seed), n_eval_episodes=100)
    return {"trainSeconds": seconds, "returnMean": float(returns)}
