"""A whole IQN update in Tianshou, on batches that are ready as tensors, with the fused Adam."""

import itertools

import gymnasium as gym
import numpy as np
import torch
from serve import Workload
from tianshou.algorithm.modelfree.iqn import IQN, IQNPolicy
from tianshou.algorithm.optim import TorchOptimizerFactory
from tianshou.data import Batch
from tianshou.utils.net.common import Net
from tianshou.utils.net.discrete import ImplicitQuantileNetwork

BATCHES, GAMMA = 8, 0.99


def iqn(observations: int, actions: int, rows: int, width: int, quantiles: int) -> Workload:
    trunk = Net(state_shape=observations, hidden_sizes=[width, width])
    network = ImplicitQuantileNetwork(preprocess_net=trunk, action_shape=actions)
    counts = {"sample_size": quantiles, "online_sample_size": quantiles, "target_sample_size": quantiles}
    policy = IQNPolicy(model=network, action_space=gym.spaces.Discrete(actions), **counts)
    adam = TorchOptimizerFactory(torch.optim.Adam, lr=3e-4, fused=True)
    algorithm = IQN(policy=policy, optim=adam, gamma=GAMMA, target_update_freq=100)

    def make_batch() -> Batch:
        observation, following = torch.randn(2, rows, observations)
        outcome = {"obs_next": following, "rew": torch.randn(rows, 1), "alive": torch.ones(rows, 1)}
        return Batch(obs=observation, act=torch.randint(actions, (rows,)).numpy(), info={}, **outcome)

    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])
    indices = np.arange(rows)

    def update() -> None:
        batch = next(batches)
        # The batch stands in for the buffer, whose sampling is no part of this row.
        with torch.no_grad():
            batch.returns = batch.rew + GAMMA * batch.alive * algorithm._target_q(batch, indices)
        algorithm._update_with_batch(batch)
        # That left priorities, which the next update would take for weights.
        batch.pop("weight")

    return lambda: update
