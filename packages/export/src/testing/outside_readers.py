"""Reads exported files with the formats' own libraries: requests as JSON on standard input, answers on standard output.

An array travels as { dtype, shape, base64 }.
"""

import base64
import json
import sys
from typing import Any

import numpy as np
import onnx
import onnxruntime
import safetensors.numpy

Arrays = dict[str, np.ndarray]
Json = dict[str, Any]

# The inputs through which a model remembers, each with the output that renews it, and its dtype.
STATES = {"recurrentState": ("nextRecurrentState", "float32"), "transformState": ("nextTransformState", "float64")}


def decode(arrays: Json) -> Arrays:
    return {
        name: np.frombuffer(base64.b64decode(array["base64"]), array["dtype"]).reshape(array["shape"])
        for name, array in arrays.items()
    }


def encode(arrays: Arrays) -> Json:
    return {
        name: {"dtype": array.dtype.name, "shape": array.shape, "base64": base64.b64encode(array.tobytes()).decode()}
        for name, array in arrays.items()
    }


def run_onnx(file: bytes, arrays: Arrays) -> Json:
    """Checks a model and runs it on all rows at once or, if it has memory, on one after another."""
    model = onnx.load_from_string(file)
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
    inputs = {port.name: port.shape for port in session.get_inputs()}
    names = [port.name for port in session.get_outputs()]

    def run(feed: Arrays) -> Arrays:
        return dict(zip(names, session.run(None, {name: feed[name] for name in inputs}), strict=True))

    state = {name: np.zeros([1, inputs[name][1]], dtype) for name, (_, dtype) in STATES.items() if name in inputs}
    if state:
        steps = []
        for t in range(len(arrays["isFirst"])):
            steps.append(run({name: rows[t : t + 1] for name, rows in arrays.items()} | state))
            state = {name: steps[-1][STATES[name][0]] for name in state}
        outputs = {name: np.concatenate([step[name] for step in steps]) for name in names}
    else:
        outputs = run(arrays)
    return {"inputs": inputs, "ops": [node.op_type for node in model.graph.node], "outputs": encode(outputs)}


def answer(request: Json) -> Json:
    file = base64.b64decode(request["file"])
    if request["format"] == "safetensors":
        return {"outputs": encode(safetensors.numpy.load(file))}
    return run_onnx(file, decode(request["arrays"]))


if __name__ == "__main__":
    json.dump([answer(request) for request in json.load(sys.stdin)], sys.stdout)
