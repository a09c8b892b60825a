"""Runs a peer's workloads for the benchmark, one JSON request and reply to a line.

{"workload": NAME, "options": {...}} prepares a workload. {"seconds": S} times a turn of it, and
{"once": true} runs it once and replies with its result. {} replies with the packages' versions.
"""

import json
import logging
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version

import torch

Operation = Callable[[], object]
# Does the untimed set-up of one call, and returns what is timed.
Workload = Callable[[], Operation]


def time_turn(workload: Workload, seconds: float) -> float:
    """The mean time of a call, over at least three calls and `seconds` of wall time."""
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        operation = workload()
        start = time.perf_counter()
        operation()
        times.append(time.perf_counter() - start)
    return statistics.fmean(times)


def serve(workloads: Mapping[str, Callable[..., Workload]], packages: Sequence[str]) -> None:
    """Answers requests on standard input until it closes."""
    torch.set_num_threads(1)
    logging.disable(logging.INFO)  # TorchRL logs as it works, which would be timed.
    replies, sys.stdout = sys.stdout, sys.stderr
    workload: Workload | None = None
    for line in sys.stdin:
        request = json.loads(line)
        reply: object = None
        if "workload" in request:
            workload = workloads[request["workload"]](**request["options"])
        elif workload is not None and "seconds" in request:
            reply = time_turn(workload, request["seconds"])
        elif workload is not None and "once" in request:
            reply = workload()()
        else:
            reply = {name: version(name) for name in packages}
        print(json.dumps(reply), file=replies, flush=True)
