"""The Python side of @rl/gymnasium: `run_bridge.py FAMILY` answers requests with the handler of rl_bridge/FAMILY.py."""

import os
import sys

from rl_bridge.channel import serve

if __name__ == "__main__":
    # So that an id such as my_module:MyEnv-v0 finds a module in the working folder.
    sys.path.append(os.getcwd())
    serve(f"rl_bridge.{sys.argv[1]}")
