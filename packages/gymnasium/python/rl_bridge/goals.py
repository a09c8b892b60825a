"""The rewards that a goal environment would give for other goals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from rl_bridge.channel import Refusal
from rl_bridge.spaces import Layout, Options, codec, record

KEYS = ("achieved_goal", "desired_goal")


def method(env: gymnasium.Env, name: str) -> Callable[..., Any] | None:
    """The outermost wrapper's, or else the environment's own."""
    try:
        return env.get_wrapper_attr(name)  # type: ignore[no-any-return]
    except AttributeError:
        return None


class Goal:
    """`compute_reward`, and `compute_terminated` if there is one, for one pair of goals at a time."""

    def __init__(self, env: gymnasium.Env, reward: Callable[..., Any], pair: Layout) -> None:
        self.env = env
        self.reward = reward
        self.terminated = method(env, "compute_terminated")
        self.pair = pair
        self.has_started = False

    def judge(self, body: bytes) -> dict[str, float | bool]:
        if not self.has_started:
            # The methods may read what a reset sets up.
            self.env.reset(seed=0)
            self.has_started = True
        achieved, desired = self.pair.unpack(body).values()
        try:
            reward = float(np.asarray(self.reward(achieved, desired, {})).item())
            terminated = self.terminated is not None and bool(np.any(self.terminated(achieved, desired, {})))
        except KeyError as error:
            raise Refusal(
                f"compute_reward or compute_terminated looks up {error}, but the info of a relabelled step is empty. "
                "Use info.get with a default: whatever does not depend on the goal is kept from the real step."
            ) from error
        if not np.isfinite(reward):
            raise Refusal(f"compute_reward returned {reward} for {achieved} and {desired}. It must be finite.")
        return {"reward": reward, "terminated": terminated}


def find_goal(env: gymnasium.Env, options: Options) -> Goal | None:
    """None unless the observation has both goals, each as one array, and the environment has `compute_reward`."""
    space, reward = env.observation_space, method(env, "compute_reward")
    if not isinstance(space, gymnasium.spaces.Dict) or not callable(reward) or not set(KEYS) <= set(space.spaces):
        return None
    pair = record({key: codec(space[key], options) for key in KEYS}, dict)
    return Goal(env, reward, Layout(pair, "goal")) if all(len(leaf.path) == 1 for leaf in pair.leaves) else None
