"""Plain NumPy: prioritized sampling and updating, the peak of its OpenBLAS, and Kymatio's NumPy frontend."""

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


def product(side: int, depth: int) -> Workload:
    """One large product in OpenBLAS, which is about the best that a core can do."""
    rng = np.random.default_rng(0)
    a, b, out = (rng.random(shape, np.float32) for shape in [(side, depth), (depth, side), (side, side)])
    return lambda: lambda: np.matmul(a, b, out=out)


def scattering(side: int, scales: int) -> Workload:
    """One frame in float32, which is Kymatio's faster type."""
    # kymatio.numpy also loads the 3D transform, which needs a function that SciPy has removed.
    from kymatio.scattering2d.frontend.numpy_frontend import ScatteringNumPy2D

    transform = ScatteringNumPy2D(scales, (side, side))
    frame = np.random.default_rng(0).random((side, side), np.float32)
    return lambda: lambda: transform(frame)


if __name__ == "__main__":
    serve({"priorities": priorities, "product": product, "scattering": scattering}, ["numpy"])
