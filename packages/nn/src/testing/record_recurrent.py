"""Records values and gradients of PyTorch's GRU and LSTM into recurrent.json, beside this file.

Inputs and weights are not stored: they are the `wave`s of record_images.py, in our layouts.
"""

import json
from pathlib import Path

import torch
from record_images import sampled, wave
from torch import Tensor

BATCH, TIME, INPUTS, SIZE = 3, 6, 4, 5
# The first step of each sequence's second episode.
STARTS = [6, 2, 0]


def record(kind: str) -> dict[str, object]:
    is_lstm = kind == "lstm"
    width, parts = (4 * SIZE, 2) if is_lstm else (3 * SIZE, 1)
    shapes = [(BATCH, TIME, INPUTS), (BATCH, parts * SIZE), (INPUTS, width), (SIZE, width), (width,), (width,)]
    arrays = [wave(number, *shape).requires_grad_() for number, shape in enumerate(shapes[: 5 if is_lstm else 6])]
    x, state, kernel, recurrent_kernel, bias, *recurrent_bias = arrays
    layer = (torch.nn.LSTM if is_lstm else torch.nn.GRU)(INPUTS, SIZE).double()
    weights = {
        "weight_ih_l0": kernel.T,
        "weight_hh_l0": recurrent_kernel.T,
        "bias_ih_l0": bias,
        "bias_hh_l0": torch.zeros_like(bias) if is_lstm else recurrent_bias[0],
    }

    def episode(steps: Tensor, first: Tensor) -> tuple[Tensor, Tensor]:
        start = first.reshape(parts, 1, SIZE)
        output, last = torch.func.functional_call(layer, weights, (steps, tuple(start) if is_lstm else start[0]))
        return output, torch.cat(last if is_lstm else (last,), -1)[0]

    outputs, finals = [], []
    for row, start in enumerate(STARTS):
        cuts = [(x[row, :start], state[row]), (x[row, start:], torch.zeros_like(state[row]))]
        results = [episode(steps, first) for steps, first in cuts if len(steps) > 0]
        outputs.append(torch.cat([output for output, _ in results]))
        finals.append(results[-1][1])
    value, final = torch.stack(outputs), torch.stack(finals)
    total = (value * wave(9, *value.shape)).sum() + (final * wave(8, *final.shape)).sum()
    gradients = torch.autograd.grad(total, arrays)
    return {"output": sampled(value), "final": sampled(final), "gradients": [sampled(g) for g in gradients]}


if __name__ == "__main__":
    cases = {"torch": torch.__version__, "starts": STARTS, "gru": record("gru"), "lstm": record("lstm")}
    Path(__file__).with_name("recurrent.json").write_text(json.dumps(cases) + "\n")
