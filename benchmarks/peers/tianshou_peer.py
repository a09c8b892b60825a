"""Prioritized sampling and updating, and IQN's update, in Tianshou."""

import numpy as np
from serve import Workload, serve
from tianshou.data import Batch, PrioritizedReplayBuffer
from tianshou_iqn import iqn

BATCH_SIZE = 64


def priorities(size: int) -> Workload:
    random = np.random.default_rng(0)
    buffer = PrioritizedReplayBuffer(size, alpha=0.6, beta=0.4)
    observation = np.zeros(4, np.float32)
    step = Batch(obs=observation, act=0, rew=0.0, terminated=False, truncated=False, obs_next=observation)
    for _ in range(size):
        buffer.add(step)
    buffer.update_weight(np.arange(size), random.random(size))
    errors = random.random(BATCH_SIZE)

    def run() -> None:
        _, indices = buffer.sample(BATCH_SIZE)
        buffer.update_weight(indices, errors)

    return lambda: run


if __name__ == "__main__":
    serve({"priorities": priorities, "iqn": iqn}, ["tianshou", "torch"])
