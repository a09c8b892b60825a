"""The training runs of ../workloads in Stable-Baselines3."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import yaml
from serve import Workload, serve
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

ACTIVATIONS = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}


def scheduled(value: float | dict[str, float]) -> float | Callable[[float], float]:
    if isinstance(value, dict):
        start, end = value["from"], value["to"]
        return lambda remaining: end + (start - end) * remaining
    return value


def build(config: dict[str, Any], seed: int) -> BaseAlgorithm:
    common = {
        "policy": "MlpPolicy",
        "env": make_vec_env(config["env"], n_envs=config["envs"], seed=seed),
        "learning_rate": scheduled(config["learningRate"]),
        "batch_size": config["batchSize"],
        "gamma": config["gamma"],
        "policy_kwargs": {"net_arch": config["hidden"], "activation_fn": ACTIVATIONS[config["activation"]]},
        "seed": seed,
        "device": "cpu",
    }
    if config["algorithm"] == "sac":
        return SAC(**common, learning_starts=config["warmupSteps"], tau=config["tau"])
    return PPO(
        **common,
        n_steps=config["stepsPerEnv"],
        n_epochs=config["epochs"],
        gae_lambda=config["lambda"],
        clip_range=scheduled(config["clipEpsilon"]),
        ent_coef=config["entropyWeight"],
        vf_coef=config["criticWeight"],
        max_grad_norm=config["maxGradientNorm"],
    )


def training(path: str, seed: int) -> Workload:
    config = yaml.safe_load(Path(path).read_text(encoding="utf-8"))

    def run() -> dict[str, float]:
        model = build(config, seed)
        start = time.perf_counter()
        model.learn(config["steps"])
        seconds = time.perf_counter() - start
        optimizer = (model.critic if isinstance(model, SAC) else model.policy).optimizer
        updates = next(iter(optimizer.state.values()))["step"]
        returns, _ = evaluate_policy(model, make_vec_env(config["env"], n_envs=20, seed=seed), n_eval_episodes=100)
        return {"trainSeconds": seconds, "updates": int(updates), "returnMean": float(returns)}

    return lambda: run


if __name__ == "__main__":
    serve({"training": training}, ["stable-baselines3", "gymnasium", "torch"])
