"""Serves the training runs in SBX, with the time that JAX compiles for left out."""

import jax
import sbx
from baselines import build, train
from serve import Training, serve
from workload_file import read_config

ACTIVATIONS = {"tanh": jax.nn.tanh, "relu": jax.nn.relu}


def training(path: str) -> Training:
    config = read_config(path)

    def run(seed: int) -> dict[str, float]:
        model = build(sbx, config, ACTIVATIONS[config["activation"]], seed)
        # A first few batches compile every function. The timed run then starts its count and its schedules anew.
        first_steps = config.get("warmupSteps", 0) + 3 * config["envs"] * config["stepsPerEnv"]
        model.learn(first_steps)
        state = "qf_state" if config["algorithm"] == "sac" else "vf_state"
        before = int(getattr(model.policy, state).step)
        return {**train(model, config, seed), "updates": int(getattr(model.policy, state).step) - before}

    return run


if __name__ == "__main__":
    serve({"training": training}, ["sbx-rl", "jax"])
