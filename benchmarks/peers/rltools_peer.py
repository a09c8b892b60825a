"""Serves the Pendulum runs in RLtools, a C++ library. Each is a program that is built from rltools_driver.cpp."""

import hashlib
import json
import math
import os
import subprocess
from importlib.metadata import distribution, files, version
from pathlib import Path
from typing import Any

from serve import Training, serve
from workload_file import read_config

DRIVER = Path(__file__).with_name("rltools_driver.cpp")
CACHE = Path(__file__).with_name(".cache")
# Those with which the rltools package builds its own training loops.
OPTIMIZATIONS = ["-std=c++17", "-O3", "-march=native", "-ffast-math"]
# FAST_TANH is a coarser rational function than ours, and RLtools' quickest tanh.
ACTIVATIONS = {"tanh": "FAST_TANH", "relu": "RELU"}


def installed(package: str, name: str) -> Path:
    """The file of a package whose name starts so."""
    return next(Path(file.locate()).resolve() for file in files(package) or [] if file.name.startswith(name))


def blas_flags(blas: str) -> list[str]:
    if blas == "MKL":
        libraries = [installed("mkl", f"libmkl_{name}.so") for name in ["intel_lp64", "sequential", "core"]]
        flags = ["-DRL_TOOLS_BACKEND_ENABLE_MKL", f"-I{installed('mkl-include', 'mkl.h').parent}"]
    else:
        libraries = [installed("scipy-openblas32", "libscipy_openblas.so")]
        flags = ["-DRL_TOOLS_BACKEND_ENABLE_OPENBLAS", "-Dcblas_sgemm=scipy_cblas_sgemm"]
    return [*flags, "-Wl,--no-as-needed", *map(str, libraries), f"-Wl,-rpath,{libraries[0].parent}"]


def macros(config: dict[str, Any]) -> dict[str, object]:
    (width,) = set(config["hidden"])
    common = {
        "ROUNDS": math.ceil(config["steps"] / (config["envs"] * config["stepsPerEnv"])),
        "ENVS": config["envs"],
        "WIDTH": width,
        "HIDDEN_LAYERS": len(config["hidden"]),
        "ACTIVATION": ACTIVATIONS[config["activation"]],
        "BATCH_SIZE": config["batchSize"],
        "GAMMA": config["gamma"],
        "LEARNING_RATE": config["learningRate"],
    }
    if config["algorithm"] == "sac":
        temperature = config["temperature"]["initial"]
        return {**common, "WARMUP_STEPS": config["warmupSteps"], "TAU": config["tau"], "TEMPERATURE": temperature}
    return {
        **common,
        "PPO": 1,
        "STEPS_PER_ENV": config["stepsPerEnv"],
        "EPOCHS": config["epochs"],
        "LAMBDA": config["lambda"],
        "CLIP_EPSILON": config["clipEpsilon"],
        "INITIAL_SCALE": config["initialScale"],
        "ENTROPY_WEIGHT": config["entropyWeight"],
    }


def build(config: dict[str, Any], blas: str) -> Path:
    """The program for a workload, from the cache if this processor has had it built before."""
    headers = distribution("rltools").locate_file("rltools/external/rl_tools/include")
    compiler = [os.environ.get("CXX", "g++"), *OPTIMIZATIONS]
    defines = [f"-DWORK_{name}={value}" for name, value in macros(config).items()]
    command = [*compiler, f"-I{headers}", *defines, str(DRIVER), *blas_flags(blas)]
    # The compiler's own macros name its version and the processor's features.
    machine = subprocess.check_output([*compiler, "-dM", "-E", "-x", "c++", os.devnull], text=True)
    key = json.dumps([command, machine, version("rltools"), DRIVER.read_text(encoding="utf-8")])
    program = CACHE / f"rltools-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    if not program.exists():
        CACHE.mkdir(exist_ok=True)
        partial = program.with_suffix(".partial")
        built = subprocess.run([*command, "-o", str(partial)], capture_output=True, text=True, check=False)
        if built.returncode != 0:
            errors = [line for line in built.stderr.splitlines() if "error" in line]
            raise RuntimeError(f"it cannot be built: {errors[0] if errors else built.stderr}")
        partial.rename(program)
    return program


def training(path: str, blas: str) -> Training:
    program = build(read_config(path), blas)
    return lambda seed: json.loads(subprocess.check_output([program, str(seed)]))


if __name__ == "__main__":
    serve({"training": training}, ["rltools"])
