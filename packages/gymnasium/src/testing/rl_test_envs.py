"""Environments for the tests of the bridge."""

import os
import random
import sys
import time
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

Step = tuple[Any, float, bool, bool, dict[str, Any]]


def every_space() -> spaces.Dict:
    small = spaces.Box(1, 2, (2,), np.float32)
    return spaces.Dict(
        box=spaces.Box(np.array([-1, -np.inf], np.float32), np.array([2, 5], np.float32)),
        wide=spaces.Box(-np.inf, np.inf, (), np.float32),
        image=spaces.Box(0, 255, (1, 3), np.uint8),
        long=spaces.Box(-5, 5, (2,), np.int64),
        truth=spaces.Box(0, 1, (2,), np.bool_),
        choice=spaces.Discrete(3, start=-1),
        grid=spaces.MultiDiscrete(np.array([[2, 3], [4, 5]]), start=np.array([[1, 1], [0, 0]])),
        flags=spaces.MultiBinary([2, 2]),
        pair=spaces.Tuple([spaces.Discrete(2), spaces.Dict(inner=small)]),
        word=spaces.Text(3, min_length=0, charset="cab"),
        either=spaces.OneOf([spaces.Discrete(4), small]),
        list=spaces.Sequence(spaces.Dict(at=small, kind=spaces.Discrete(2))),
        stack=spaces.Sequence(small, stack=True),
        graph=spaces.Graph(small, spaces.Discrete(3)),
    )


KNOWN = {
    "box": np.array([0.5, -100], np.float32),
    "wide": np.array(7, np.float32),
    "image": np.array([[0, 128, 255]], np.uint8),
    "long": np.array([-5, 5]),
    "truth": np.array([True, False]),
    "choice": -1,
    "grid": np.array([[2, 3], [3, 4]]),
    "flags": np.array([[1, 0], [0, 1]], np.int8),
    "pair": (1, {"inner": np.array([1, 2], np.float32)}),
    "word": "ca",
    "either": (0, 3),
    "list": ({"at": np.array([2, 1.5], np.float32), "kind": 1},),
    "stack": np.array([[1.5, 2], [2, 2]], np.float32),
    "graph": spaces.GraphInstance(np.array([[1, 2], [2, 1]], np.float32), np.array([2]), np.array([[1, 0]])),
}


class Echo(gymnasium.Env):
    """Starts at KNOWN, then shows its action. The reward says whether the space contains that."""

    observation_space = action_space = every_space()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return KNOWN, {}

    def step(self, action: Any) -> Step:
        return action, float(self.action_space.contains(action)), False, False, {}


class Counter(gymnasium.Env):
    """Counts from 0 and ends at 3. Its reward is its process id. On step 2 it commits `fault`."""

    observation_space = spaces.Box(0, 2**40, (1,), np.int64)
    action_space = spaces.Box(-0.1, 0.1, (1,), np.float64)

    def __init__(self, fault: str = "") -> None:
        self.fault, self.count = fault, 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.count = 0
        return np.array([0]), {}

    def step(self, action: Any) -> Step:
        assert self.action_space.contains(action)
        self.count += 1
        fault = self.fault if self.count == 2 else ""
        if fault == "throw":
            raise ValueError("the wheel came off")
        if fault == "exit":
            os._exit(7)
        if fault == "hang":
            print("hanging")
            time.sleep(1000)
        if fault == "print":
            print("from Python", sys.stdin.read())
            os.write(1, b"from C\n")
        if self.fault == "same-step" and self.count == 3:
            return self.reset()[0], 0.0, True, False, {"final_obs": np.array([3])}
        value = {"large": [2**31], "shape": [1, 2], "unseeded": [random.getrandbits(30)]}.get(fault, [self.count])
        return np.array(value), os.getpid(), self.count == 3, False, {}

    def close(self) -> None:
        if self.fault == "close":
            time.sleep(1000)


class Masked(gymnasium.Env):
    """Shows its action, and allows any other."""

    observation_space = spaces.Dict(last=spaces.Discrete(3), action_mask=spaces.Box(0, 1, (3,)))
    action_space = spaces.Discrete(3)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return self.step(0)[0], {}

    def step(self, action: Any) -> Step:
        return {"last": action, "action_mask": (np.arange(3) != action).astype(np.float32)}, 0.0, False, False, {}


class Ladder(gymnasium.Env):
    """Counts to 2, where it is cut off. Only the count is legal, and `masks` says how it tells that."""

    observation_space = action_space = spaces.Discrete(3)

    def __init__(self, masks: str) -> None:
        self.masks, self.count, self.resets = masks, 0, 0
        if masks == "method":
            self.action_masks = lambda: [action == self.count for action in range(3)]

    def info(self) -> dict[str, Any]:
        counts = {"early": [0], "late": [1], "live": [0, 1], "method": []}.get(self.masks, [0, 1, 2])
        return {"action_mask": np.arange(3) == self.count} if self.count in counts else {}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.count, self.resets = 0, self.resets + 1
        return 0, self.info()

    def step(self, action: Any) -> Step:
        self.count += 1
        if self.masks == "same-step" and self.count == 2:
            ending = {"final_obs": 2, "final_info": self.info()}
            return 0, self.resets, False, True, ending | self.reset()[1]
        return self.count, self.resets, False, self.count == 2, self.info()


class Reporting(gymnasium.Env):
    """Has every kind of entry in its info. It ends on step 2, and resets within that step."""

    observation_space = action_space = spaces.Discrete(3)

    def __init__(self, names: int = 0) -> None:
        self.extra = {f"extra{i}": i for i in range(names)}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.count = 0
        return 0, {"at_reset": 1}

    def step(self, action: Any) -> Step:
        self.count += 1
        info: dict[str, Any] = {"count": self.count, "success": np.bool_(self.count == 2), **self.extra}
        info["terms"] = {"speed": np.float32(0.5), 7: np.array(2, np.uint8), "loop": info}
        info |= {"text": "1", "array": np.ones(1), "none": None, "nan": np.nan, "huge": 10**400, "complex": 1j}
        if self.count == 1:
            info["terminal_observation"] = 1
            return 1, 0, False, False, info
        return 0, 0, True, False, {"final_obs": 2, "final_info": info} | self.reset()[1]


class Line(gymnasium.Env):
    """Has goals from 1 to 4. `goal` says what its compute_reward is like."""

    place = spaces.Discrete(4, start=1)
    observation_space = spaces.Dict(achieved_goal=place, desired_goal=place)
    action_space = spaces.Discrete(2)

    def __init__(self, goal: str = "plain") -> None:
        if goal == "plain":
            self.compute_reward: Any = lambda achieved, desired, _: np.float32(10 * achieved + desired)
            self.compute_terminated = lambda achieved, desired, _: achieved == desired
        if goal == "info":
            self.compute_reward = lambda _, __, info: info["distance"]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return {"achieved_goal": 1, "desired_goal": 2}, {}


gymnasium.register("Line-v0", lambda **kwargs: Line(**kwargs))
gymnasium.register("Reporting-v0", lambda **kwargs: Reporting(**kwargs))
gymnasium.register("Ladder-v0", lambda **kwargs: Ladder(**kwargs))
gymnasium.register("Masked-v0", lambda **_: Masked())
gymnasium.register("Echo-v0", lambda **_: Echo())
gymnasium.register("Counter-v0", lambda **kwargs: Counter(**kwargs), max_episode_steps=10)
gymnasium.register("NextStep-v0", lambda **_: gymnasium.wrappers.Autoreset(Counter()))
