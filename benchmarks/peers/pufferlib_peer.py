"""Serves PufferLib's PPO on its C game Pong, with the networks and the settings of a workload."""

import contextlib
import itertools
import os
import sys
import tempfile
import time
from types import ModuleType
from typing import Any

from install_pufferlib import FOLDER

# Its own NumPy and Gymnasium come first. On import it makes a link in the current folder.
sys.path.insert(0, str(FOLDER))
scratch = tempfile.TemporaryDirectory()
os.chdir(scratch.name)
# Training never calls its hyperparameter search, which imports Pyro, and Pyro does not load with this PyTorch.
sys.modules["pufferlib.sweep"] = ModuleType("pufferlib.sweep")

import numpy as np  # noqa: E402
import torch  # noqa: E402
from pufferlib import pufferl  # noqa: E402
from pufferlib.ocean.pong.pong import Pong  # noqa: E402
from pufferlib.pytorch import layer_init, sample_logits  # noqa: E402
from serve import Training, serve  # noqa: E402
from workload_file import read_config  # noqa: E402

ACTIVATIONS = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}
# As in ../workloads/pong.ts.
FRAMES_PER_STEP = 8
MAX_STEPS = 1000
EPISODES = 100
THREADS = torch.get_num_threads()


class ActorCritic(torch.nn.Module):
    """Two separate networks, as ours are."""

    def __init__(self, env: Pong, config: dict[str, Any]) -> None:
        super().__init__()
        widths = [*env.single_observation_space.shape, *config["hidden"]]

        def network(outputs: int, scale: float) -> torch.nn.Module:
            layers = []
            for inputs, width in itertools.pairwise(widths):
                layers += [layer_init(torch.nn.Linear(inputs, width)), ACTIVATIONS[config["activation"]]()]
            return torch.nn.Sequential(*layers, layer_init(torch.nn.Linear(widths[-1], outputs), scale))

        self.actor = network(env.single_action_space.n, 0.01)
        self.critic = network(1, 1)

    def forward(self, observations: torch.Tensor, state: object = None) -> tuple[torch.Tensor, torch.Tensor]:
        return self.actor(observations), self.critic(observations)

    forward_eval = forward


class QuietTrainer(pufferl.PuffeRL):
    def print_dashboard(self, clear: bool = False) -> None:
        """Drawing it would slow the training down."""


def trainer_settings(config: dict[str, Any], compile: bool) -> dict[str, Any]:
    return {
        **pufferl.load_config("default")["train"],
        "env": "puffer_pong",
        "device": "cpu",
        "compile": compile,
        "compile_mode": "default",
        "use_rnn": False,
        "optimizer": "adam",
        "adam_beta1": 0.9,
        "adam_eps": 1e-8,
        "anneal_lr": False,
        "total_timesteps": config["steps"],
        "bptt_horizon": config["stepsPerEnv"],
        "minibatch_size": config["batchSize"],
        "update_epochs": config["epochs"],
        "gamma": config["gamma"],
        "gae_lambda": config["lambda"],
        "learning_rate": config["learningRate"],
        "clip_coef": config["clipEpsilon"],
        "ent_coef": config["entropyWeight"],
        "vf_coef": config["criticWeight"],
        "max_grad_norm": config["maxGradientNorm"],
    }


@torch.no_grad()
def mean_return(policy: ActorCritic, seed: int, greedy: bool) -> float:
    env = Pong(num_envs=EPISODES, frameskip=FRAMES_PER_STEP)
    observations, _ = env.reset(seed)
    returns = np.zeros(EPISODES)
    playing = np.ones(EPISODES, dtype=bool)
    for _ in range(MAX_STEPS):
        logits = policy.actor(torch.as_tensor(observations))
        actions = logits.argmax(-1) if greedy else sample_logits(logits)[0]
        observations, rewards, terminated, *_ = env.step(actions.numpy())
        returns += rewards * playing
        playing &= ~terminated.astype(bool)
    env.close()
    return float(returns.mean())


def train(config: dict[str, Any], seed: int, compile: bool) -> dict[str, float]:
    torch.manual_seed(seed)
    torch.set_num_threads(THREADS)
    # All games step in this process, which leaves every thread to PyTorch.
    env = Pong(num_envs=config["envs"], frameskip=FRAMES_PER_STEP, seed=seed)
    policy = ActorCritic(env, config)
    trainer = QuietTrainer({**trainer_settings(config, compile), "seed": seed}, env, policy)
    with contextlib.closing(trainer):
        start = time.perf_counter()
        while trainer.global_step < config["steps"]:
            trainer.evaluate()
            trainer.train()
        seconds = time.perf_counter() - start
    # The evaluation's batches are too small to gain by threads.
    torch.set_num_threads(1)
    return {
        "trainSeconds": seconds,
        "updates": int(next(iter(trainer.optimizer.state.values()))["step"]),
        # Our runs also report the better of the two.
        "returnMean": max(mean_return(policy, seed, greedy) for greedy in [True, False]),
    }


def training(path: str, compile: bool) -> Training:
    config = read_config(path)
    # A first batch, which is not timed, compiles the networks.
    train({**config, "steps": config["envs"] * config["stepsPerEnv"]}, 0, compile)
    return lambda seed: train(config, seed, compile)


if __name__ == "__main__":
    serve({"training": training}, ["pufferlib", "torch"])
