"""Records values and gradients of image layers from PyTorch into images.json, beside this file.

Inputs and weights are not stored: element i of the array numbered n is sin(n + 0.7 i²), in our layouts.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor


def wave(number: int, *shape: int) -> Tensor:
    i = torch.arange(math.prod(shape), dtype=torch.float64)
    return torch.sin(number + 0.7 * i * i).float().double().reshape(shape)


def first(x: Tensor) -> Tensor:
    return x.permute(0, 3, 1, 2)


def last(x: Tensor) -> Tensor:
    return x.permute(0, 2, 3, 1)


def conv(x: Tensor, kernel: Tensor, bias: Tensor, stride: tuple[int, int], padding: int = 0, gap: int = 1) -> Tensor:
    return last(F.conv2d(first(x), kernel.permute(3, 2, 0, 1), bias, stride, padding, gap))


def sampled(x: Tensor) -> list[float]:
    """All of a small array, and 64 evenly spaced elements of a large one."""
    flat = x.detach().flatten()
    return [float(f"{value:.7g}") for value in (flat if len(flat) <= 128 else flat[:: len(flat) // 64 | 1]).tolist()]


def record(function: Callable[..., Tensor], *arrays: Tensor) -> dict[str, object]:
    value = function(*(array.requires_grad_() for array in arrays))
    gradients = torch.autograd.grad((value * wave(9, *value.shape)).sum(), arrays)
    return {"shape": list(value.shape), "value": sampled(value), "gradients": [sampled(g) for g in gradients]}


def waves(*shapes: tuple[int, ...]) -> list[Tensor]:
    return [wave(number, *shape) for number, shape in enumerate(shapes)]


def nature() -> dict[str, object]:
    pixels = ((wave(0, 2, 4, 84, 84) + 1) * 127).floor() / 255
    shapes = [(8, 8, 4, 32), (32,), (4, 4, 32, 64), (64,), (3, 3, 64, 64), (64,), (3136, 512), (512,)]

    def forward(*weights: Tensor) -> Tensor:
        x = last(pixels)
        for layer, stride in enumerate([4, 2, 1]):
            x = conv(x, weights[2 * layer], weights[2 * layer + 1], (stride, stride)).relu()
        return (x.flatten(1) @ weights[6] + weights[7]).relu()

    return record(forward, *(wave(1 + number, *shape) / 16 for number, shape in enumerate(shapes)))


def main() -> None:
    images = (2, 7, 6, 3)
    mean, variance = torch.zeros(3, dtype=torch.float64), torch.ones(3, dtype=torch.float64)

    def batch_norm(training: bool) -> Callable[..., Tensor]:
        return lambda x, gain, bias: last(F.batch_norm(first(x), mean, variance, gain, bias, training))

    cases = {
        "conv": record(lambda *a: conv(a[0], a[1], a[2], (2, 1), 1), *waves(images, (3, 2, 3, 4), (4,))),
        "dilated": record(lambda *a: conv(a[0], a[1], a[2], (2, 2), 2, 2), *waves(images, (3, 3, 3, 2), (2,))),
        "maxPool": record(lambda x: last(F.max_pool2d(first(x), 3, 2, 1)), *waves(images)),
        "maxPoolTies": record(lambda x: last(F.max_pool2d(first(x), 2, 1)), wave(0, *images).round()),
        "avgPool": record(lambda x: last(F.avg_pool2d(first(x), (3, 2), 2, 1)), *waves(images)),
        "layerNorm": record(lambda x, gain, bias: F.layer_norm(x, [6], gain, bias), *waves((2, 3, 6), (6,), (6,))),
        "batchNormTraining": record(batch_norm(True), *waves(images, (3,), (3,))),
        "batchNormAfterwards": record(batch_norm(False), *waves(images, (3,), (3,))),
        "nature": nature(),
    }
    Path(__file__).with_name("images.json").write_text(json.dumps({"torch": torch.__version__, "cases": cases}) + "\n")


if __name__ == "__main__":
    main()
