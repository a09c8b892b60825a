"""Serves the training runs in Stable-Baselines3, and updates in sb3-contrib."""

import stable_baselines3
import torch
from baselines import build, train
from sb3_hindsight import hindsight
from sb3_quantiles import qr_dqn, tqc
from serve import Training, serve
from trpo_and_gsde import sac_gsde, trpo
from workload_file import read_config

ACTIVATIONS = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}


def training(path: str) -> Training:
    config = read_config(path)

    def run(seed: int) -> dict[str, float]:
        model = build(stable_baselines3, config, ACTIVATIONS[config["activation"]], seed)
        result = train(model, config, seed)
        optimizer = (model.critic if config["algorithm"] == "sac" else model.policy).optimizer
        return {**result, "updates": int(next(iter(optimizer.state.values()))["step"])}

    return run


if __name__ == "__main__":
    serve(
        {
            "training": training,
            "trpo": trpo,
            "sac_gsde": sac_gsde,
            "qr_dqn": qr_dqn,
            "tqc": tqc,
            "hindsight": hindsight,
        },
        ["stable-baselines3", "sb3-contrib", "gymnasium", "torch"],
    )
