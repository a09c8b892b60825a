"""The peers' side of the replay-buffer benchmark: TorchRL, Tianshou and NumPy."""

import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from serve import Operation, Workload, serve
from tensordict import TensorDict
from torchrl import data as rl

BATCH_SIZE = 256
PRIORITY_BATCH_SIZE = 64


def records(count: int, trajectories: bool) -> TensorDict:
    fields: dict[Any, torch.Tensor] = {
        "a": torch.zeros(count, 5),
        ("b", "c"): torch.zeros(count, 3, 32, 32, dtype=torch.uint8),
    }
    if trajectories:
        fields["traj"] = torch.arange(count) // 123
    return TensorDict(fields, [count])


def new_buffer(storage: str, sampler: str, size: int) -> rl.ReplayBuffer:
    place = {"list": rl.ListStorage, "memory": rl.LazyTensorStorage, "disk": rl.LazyMemmapStorage}[storage](size)
    if sampler == "prioritized":
        return rl.TensorDictPrioritizedReplayBuffer(alpha=1, beta=0.9, storage=place, batch_size=BATCH_SIZE)
    samplers: dict[str, Callable[[], Any]] = {
        "uniform": rl.RandomSampler,
        "withoutReplacement": rl.SamplerWithoutReplacement,
        "slices": lambda: rl.SliceSampler(num_slices=8, traj_key="traj"),
    }
    return rl.TensorDictReplayBuffer(storage=place, sampler=samplers[sampler](), batch_size=BATCH_SIZE)


def full_buffer(storage: str, sampler: str, size: int) -> rl.ReplayBuffer:
    buffer = new_buffer(storage, sampler, size)
    buffer.extend(records(size, sampler == "slices"))
    return buffer


def sample(storage: str, sampler: str, size: int) -> Workload:
    buffer = full_buffer(storage, sampler, size)
    return lambda: buffer.sample


def iterate(storage: str, sampler: str, size: int) -> Workload:
    buffer = full_buffer(storage, sampler, size)

    def endless() -> Iterator[TensorDict]:
        while True:
            yield from buffer

    batches = endless()
    return lambda: batches.__next__


def populate(storage: str, sampler: str, size: int) -> Workload:
    def prepare() -> Operation:
        buffer, batch = new_buffer(storage, sampler, size), records(size, False)
        return lambda: buffer.extend(batch)

    return prepare


def extend_sample(capacity: int, compiled: bool) -> Workload:
    torch.compiler.reset()
    rows = torch.randn(10_000, 1)

    def prepare() -> Operation:
        storage = rl.LazyTensorStorage(capacity, compilable=compiled)
        buffer = rl.ReplayBuffer(storage=storage, sampler=rl.RandomSampler(), batch_size=3, compilable=compiled)

        def run() -> None:
            for _ in range(100):
                step(buffer)

        return run

    def pair(buffer: rl.ReplayBuffer) -> object:
        buffer.extend(rows)
        return buffer.sample()

    step = torch.compile(pair) if compiled else pair
    return prepare


def tianshou_priorities(size: int) -> Workload:
    from tianshou.data import Batch, PrioritizedReplayBuffer

    random = np.random.default_rng(0)
    buffer = PrioritizedReplayBuffer(size, alpha=0.6, beta=0.4)
    observation = np.zeros(4, np.float32)
    step = Batch(obs=observation, act=0, rew=0.0, terminated=False, truncated=False, obs_next=observation)
    for _ in range(size):
        buffer.add(step)
    buffer.update_weight(np.arange(size), random.random(size))
    errors = random.random(PRIORITY_BATCH_SIZE)

    def run() -> None:
        _, indices = buffer.sample(PRIORITY_BATCH_SIZE)
        buffer.update_weight(indices, errors)

    return lambda: run


def numpy_priorities(size: int) -> Workload:
    """Only the draw and the update: NumPy is not charged for gathering rows or for importance weights."""
    random = np.random.default_rng(0)
    masses = random.random(size) ** 0.6
    errors = random.random(PRIORITY_BATCH_SIZE)

    def run() -> None:
        indices = np.random.choice(size, PRIORITY_BATCH_SIZE, p=masses / masses.sum())
        masses[indices] = errors**0.6

    return lambda: run


WORKLOADS: dict[str, Callable[..., Workload]] = {
    "sample": sample,
    "iterate": iterate,
    "populate": populate,
    "extendSample": extend_sample,
    "tianshouPriorities": tianshou_priorities,
    "numpyPriorities": numpy_priorities,
}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        serve(WORKLOADS, ["torchrl", "torch", "tianshou", "numpy"])
