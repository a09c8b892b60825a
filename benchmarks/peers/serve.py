"""Runs a peer's workloads for the harness, one JSON request and reply to a line.

{"workload": NAME, "options": {...}, "slot": N} prepares a workload. {"slot": N, "seconds": S} times a turn of it, and
{"slot": N} runs it once and replies with its result. {"slot": N, "seed": K} makes a training run. {"clear": true}
closes them all, and {} asks for the versions. A reply is {"value": ...} or {"error": TEXT}.
"""

import contextlib
import json
import logging
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

Operation = Callable[[], object]
# Does the untimed set-up of one call, and returns what is timed.
Workload = Callable[[], Operation]
# Makes one run with a seed, and gives its trainSeconds, updates and returnMean.
Training = Callable[[int], dict[str, float]]

# What the prepared workloads must release.
cleanup = contextlib.ExitStack()


def time_turn(workload: Workload, seconds: float) -> float:
    """The mean time of a call, over at least one call and `seconds` of wall time."""
    times: list[float] = []
    end = time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        operation = workload()
        start = time.perf_counter()
        operation()
        times.append(time.perf_counter() - start)
    return statistics.fmean(times)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """torch.compile, on an install where it emits vector code."""
    import torch
    from torch._inductor.cpu_vec_isa import pick_vec_isa

    assert pick_vec_isa(), "torch.compile would emit scalar code on this install"
    # Past a few versions of one function, dynamo would otherwise run it eagerly in silence.
    cleanup.callback(torch.compiler.reset)
    torch._dynamo.config.fail_on_recompile_limit_hit = True
    return torch.compile(function)


def serve(workloads: Mapping[str, Callable[..., Workload | Training]], packages: Sequence[str]) -> None:
    """Answers requests on standard input until it closes."""
    # TorchRL logs and warns as it works, which would be timed.
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    slots: dict[int, Any] = {}

    def answer(request: dict[str, Any]) -> object:
        if "workload" in request:
            slots[request["slot"]] = workloads[request["workload"]](**request["options"])
        elif "seconds" in request:
            return time_turn(slots[request["slot"]], request["seconds"])
        elif "seed" in request:
            return slots[request["slot"]](request["seed"])
        elif "slot" in request:
            return slots[request["slot"]]()()
        elif "clear" in request:
            slots.clear()
            cleanup.close()
        else:
            return {name: version(name) for name in packages}
        return None

    with cleanup:
        for line in sys.stdin:
            try:
                reply = json.dumps({"value": answer(json.loads(line))}, allow_nan=False)
            except Exception as error:
                reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
            print(reply, file=replies, flush=True)
