"""Serves the training runs in Stable-Baselines3."""

import stable_baselines3
import torch
from baselines import build, read_config, train
from serve import Workload, serve

ACTIVATIONS = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}


def training(path: str, seed: int) -> Workload:
    config = read_config(path)

    def run() -> dict[str, float]:
        model = build(stable_baselines3, config, ACTIVATIONS[config["activation"]], seed)
        result = train(model, config, seed)
        optimizer = (model.critic if config["algorithm"] == "sac" else model.policy).optimizer
        return {**result, "updates": int(next(iter(optimizer.state.values()))["step"])}

    return lambda: run


if __name__ == "__main__":
    serve({"training": training}, ["stable-baselines3", "gymnasium", "torch"])
