"""TorchRL's value estimators."""

import itertools
from collections.abc import Sequence
from functools import partial

import torch
from serve import Workload
from torchrl.objectives.value import functional

BATCHES = 4


def estimator(function: str, shape: Sequence[int], gamma: float, per_step: bool) -> Workload:
    def arguments() -> dict[str, object]:
        done = torch.rand(*shape) < 0.1
        steps = {"next_state_value": torch.randn(*shape), "reward": torch.randn(*shape)}
        given = {**steps, "done": done, "terminated": done, "gamma": torch.full(shape, gamma) if per_step else gamma}
        if "advantage" in function:
            given["state_value"] = torch.randn(*shape)
        if "advantage" in function or "lambda" in function:
            given["lmbda"] = 0.95
        return given

    calls = itertools.cycle([partial(getattr(functional, function), **arguments()) for _ in range(BATCHES)])
    return lambda: next(calls)
