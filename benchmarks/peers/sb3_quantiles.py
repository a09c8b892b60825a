"""Whole QR-DQN and TQC updates in sb3-contrib, on batches that are ready as tensors, with the fused Adam."""

import itertools
from typing import Any

import gymnasium as gym
import torch
from sb3_contrib import QRDQN, TQC
from serve import Workload
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples

BATCHES = 8


class Spaces(gym.Env):
    def __init__(self, observations: int, action_space: gym.Space) -> None:
        self.observation_space = gym.spaces.Box(-9, 9, (observations,))
        self.action_space = action_space


def policy_options(width: int, quantiles: int) -> dict[str, Any]:
    return {"net_arch": [width, width], "n_quantiles": quantiles, "optimizer_kwargs": {"fused": True}}


def updating(model: QRDQN | TQC, actions: torch.Tensor, observations: int) -> Workload:
    rows = actions.shape[1]

    def batch(action: torch.Tensor) -> ReplayBufferSamples:
        observation, following = torch.randn(2, rows, observations)
        return ReplayBufferSamples(observation, action, following, torch.zeros(rows, 1), torch.randn(rows, 1))

    batches = itertools.cycle([batch(action) for action in actions])
    model.set_logger(Logger(None, []))
    model.replay_buffer.sample = lambda *_, **__: next(batches)
    return lambda: lambda: model.train(1, rows)


def qr_dqn(observations: int, actions: int, rows: int, width: int, quantiles: int) -> Workload:
    env = Spaces(observations, gym.spaces.Discrete(actions))
    model = QRDQN("MlpPolicy", env, 3e-4, rows, policy_kwargs=policy_options(width, quantiles), device="cpu")
    return updating(model, torch.randint(actions, (BATCHES, rows, 1)), observations)


def tqc(observations: int, actions: int, rows: int, width: int, quantiles: int) -> Workload:
    env = Spaces(observations, gym.spaces.Box(-1, 1, (actions,)))
    model = TQC("MlpPolicy", env, 3e-4, rows, policy_kwargs=policy_options(width, quantiles), device="cpu")
    return updating(model, torch.rand(BATCHES, rows, actions) * 2 - 1, observations)
