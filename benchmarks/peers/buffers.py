"""TorchRL's replay buffers."""

from collections.abc import Callable, Iterator
from typing import Any

import serve
import torch
from serve import Operation, Workload
from tensordict import TensorDict
from torchrl import data as rl

BATCH_SIZE = 256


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

    step = serve.compiled(pair) if compiled else pair
    return prepare
