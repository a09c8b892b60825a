"""Serves the training runs in rejax, which compiles a whole run into one JAX call. Compiling is not timed."""

import time
from typing import Any

import jax
import rejax
from serve import Training, serve
from workload_file import read_config


def first_value(value: float | dict[str, float]) -> float:
    """rejax has no schedules."""
    return value["from"] if isinstance(value, dict) else value


def build(config: dict[str, Any]) -> rejax.Algorithm:
    common = {
        "env": config["env"],
        "total_timesteps": config["steps"],
        "eval_freq": config["steps"],
        "skip_initial_evaluation": True,
        "num_envs": config["envs"],
        "learning_rate": first_value(config["learningRate"]),
        "gamma": config["gamma"],
        "normalize_rewards": config["normalizeReward"],
        "reward_normalization_discount": config["gamma"],
    }
    if config["algorithm"] == "sac":
        return rejax.SAC.create(
            **common,
            agent_kwargs={"activation": config["activation"]},
            hidden_layer_sizes=config["hidden"],
            buffer_size=config["steps"],
            fill_buffer=config["warmupSteps"],
            batch_size=config["batchSize"],
            polyak=1 - config["tau"],
        )
    return rejax.PPO.create(
        **common,
        agent_kwargs={"hidden_layer_sizes": config["hidden"], "activation": config["activation"]},
        num_steps=config["stepsPerEnv"],
        num_minibatches=config["envs"] * config["stepsPerEnv"] // config["batchSize"],
        num_epochs=config["epochs"],
        clip_eps=first_value(config["clipEpsilon"]),
        gae_lambda=config["lambda"],
        ent_coef=config["entropyWeight"],
        vf_coef=config["criticWeight"],
        max_grad_norm=config["maxGradientNorm"],
    )


def training(path: str) -> Training:
    algorithm = build(read_config(path))
    train = jax.jit(algorithm.replace(eval_callback=lambda *_: ()).train).lower(jax.random.PRNGKey(0)).compile()
    evaluate = jax.jit(lambda state, key: algorithm.eval_callback(algorithm, state, key))

    def run(seed: int) -> dict[str, float]:
        key = jax.random.PRNGKey(seed)
        start = time.perf_counter()
        state, _ = jax.block_until_ready(train(key))
        seconds = time.perf_counter() - start
        _, returns = evaluate(state, key)
        return {"trainSeconds": seconds, "updates": int(state.critic_ts.step), "returnMean": float(returns.mean())}

    return run


if __name__ == "__main__":
    serve({"training": training}, ["rejax", "gymnax", "jax"])
