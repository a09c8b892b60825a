"""The policy's step of sb3-contrib's TRPO, and an update of Stable-Baselines3's SAC with gSDE."""

import copy
import itertools

import gymnasium
import sb3_contrib
import stable_baselines3
import torch
from serve import Operation, Workload
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples, RolloutBufferSamples

OBSERVATIONS, ACTIONS, BATCHES = 17, 6, 8


class Spaces(gymnasium.Env):
    """Only gives a model its sizes."""

    observation_space = gymnasium.spaces.Box(-10, 10, (OBSERVATIONS,))
    action_space = gymnasium.spaces.Box(-1, 1, (ACTIONS,))


def trpo(rows: int, iterations: int) -> Workload:
    model = sb3_contrib.TRPO(
        "MlpPolicy", Spaces(), n_steps=rows, cg_max_steps=iterations, n_critic_updates=0, seed=0, device="cpu"
    )
    model.set_logger(Logger(None, []))
    start = copy.deepcopy(model.policy.state_dict())

    def make_batch() -> RolloutBufferSamples:
        action, unused = torch.randn(rows, ACTIONS), torch.zeros(rows)
        log_prob = torch.distributions.Normal(0, 1).log_prob(action).sum(-1)
        return RolloutBufferSamples(
            torch.randn(rows, OBSERVATIONS), action, unused, log_prob, torch.randn(rows), unused
        )

    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])
    model.rollout_buffer.get = lambda batch_size: [next(batches)]

    def prepare() -> Operation:
        model.policy.load_state_dict(start)
        return model.train

    return prepare


def sac_gsde() -> Workload:
    settings = {"net_arch": [256, 256], "optimizer_kwargs": {"fused": True}}
    model = stable_baselines3.SAC(
        "MlpPolicy", Spaces(), buffer_size=1, use_sde=True, policy_kwargs=settings, seed=0, device="cpu"
    )
    model.set_logger(Logger(None, []))

    def make_batch() -> ReplayBufferSamples:
        before, after = torch.randn(2, 256, OBSERVATIONS)
        action = torch.rand(256, ACTIONS) * 2 - 1
        return ReplayBufferSamples(before, action, after, torch.zeros(256, 1), torch.randn(256, 1))

    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])
    model.replay_buffer.sample = lambda batch_size, env: next(batches)
    return lambda: lambda: model.train(gradient_steps=1, batch_size=256)
