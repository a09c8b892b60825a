"""Prioritized sampling and updating in plain NumPy."""

import numpy as np
from serve import Workload, serve

BATCH_SIZE = 64


def priorities(size: int) -> Workload:
    """Only the draw and the update: NumPy is not charged for gathering rows or for importance weights."""
    random = np.random.default_rng(0)
    masses = random.random(size) ** 0.6
    errors = random.random(BATCH_SIZE)

    def run() -> None:
        indices = np.random.choice(size, BATCH_SIZE, p=masses / masses.sum())
        masses[indices] = errors**0.6

    return lambda: run


if __name__ == "__main__":
    serve({"priorities": priorities}, ["numpy"])
