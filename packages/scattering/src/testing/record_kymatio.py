"""Records kymatio.json: some of Kymatio's coefficients of a few images, for every path.

pip install kymatio==0.3.0 'scipy<1.15' && python record_kymatio.py
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from kymatio.numpy import Scattering2D

# Height, width, channels, scales, angles, order.
CASES = [
    (128, 128, 1, 4, 8, 2),
    (45, 84, 2, 2, 6, 2),
    (33, 20, 3, 3, 5, 1),
    (8, 9, 1, 3, 4, 2),
    (6, 7, 1, 1, 1, 2),
]
PLACES = 4


def picture(height: int, width: int, channels: int) -> np.ndarray:
    """A disc, stripes and noise, in whole numbers so that the test can draw exactly the same."""
    y, x, c = np.indices((height, width, channels))
    disc = (3 * y - height) ** 2 + (3 * x - 2 * width) ** 2 < height * width
    stripes = (x + 2 * y + 5 * c) % 23 < 9
    noise = (7919 * x * x + 104729 * y * y + 1299709 * x * y + 31 * c) % 61
    return 120 * disc + 70 * stripes + noise


def record(height: int, width: int, channels: int, scales: int, angles: int, order: int) -> dict[str, Any]:
    image = picture(height, width, channels).transpose(2, 0, 1).astype(np.float64)
    result = Scattering2D(scales, (height, width), L=angles, max_order=order)(image)
    paths = result.reshape(-1, result.shape[-2] * result.shape[-1])
    # Each path is recorded at a few places, which differ from path to path and so cover them all.
    places = paths.shape[1]
    values = [[float(f"{path[(i + 17 * k) % places]:.8g}") for k in range(PLACES)] for i, path in enumerate(paths)]
    return {
        "image": [height, width, channels],
        "options": {"scales": scales, "angles": angles, "order": order},
        "shape": [*result.shape[-2:], len(paths)],
        "values": values,
    }


if __name__ == "__main__":
    recorded = {"kymatio": version("kymatio"), "cases": [record(*case) for case in CASES]}
    Path(__file__).with_name("kymatio.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")
