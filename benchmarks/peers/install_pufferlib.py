"""Builds PufferLib and its Pong in a separate folder of this Python, since it needs an older NumPy and Gymnasium."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(sys.prefix) / "pufferlib"
VERSION = "3.0.0"
# What its trainer imports, beyond the other peers' PyTorch, psutil and rich.
REQUIREMENTS = [
    "gym==0.23.0",
    "gym-notices==0.1.0",
    "gymnasium==0.29.1",
    "numpy==1.26.4",
    "rich-argparse==1.7.1",
]
# Its setup.py fetches these from GitHub unless the folders exist. Pong needs none of them.
UNUSED_LIBRARIES = ["raylib-5.5_webassembly", "box2d-web", "box2d-linux-amd64", "box2d-macos-arm64"]


def run_module(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True, env={**os.environ, "PYTHONPATH": str(FOLDER)})


def install() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    run_module("pip", "install", "--no-deps", "--target", FOLDER, *REQUIREMENTS)
    with tempfile.TemporaryDirectory() as scratch:
        # "pip download" would run setup.py.
        run_module("unearth", f"pufferlib=={VERSION}", "--download", scratch)
        source = Path(scratch) / f"pufferlib-{VERSION}"
        shutil.unpack_archive(f"{source}.tar.gz", scratch, filter="data")
        for name in UNUSED_LIBRARIES:
            (source / name).mkdir()
        for binding in source.glob("pufferlib/ocean/**/binding.c"):
            if binding.parent.name != "pong":
                binding.unlink()
        run_module("pip", "install", "--no-deps", "--no-build-isolation", "--target", FOLDER, source)


if __name__ == "__main__":
    install()
