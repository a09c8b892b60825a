"""Answers requests about Gymnasium environments."""

from __future__ import annotations

import contextlib
import importlib
import re
import struct
from typing import Any

import gymnasium

from rl_bridge.channel import Refusal
from rl_bridge.masks import observation_codec
from rl_bridge.spaces import Layout, Options, codec

Reply = tuple[Any, bytes]

# Reward, terminated and truncated, which come before the observation.
FEEDBACK = struct.Struct("<d??6x")
ATARI_ID = re.compile(r"^ALE/|NoFrameskip-v")


def register_atari(is_needed: bool) -> None:
    """ale-py registers its games when it is imported."""
    with contextlib.nullcontext() if is_needed else contextlib.suppress(ImportError):
        importlib.import_module("ale_py")


class Instance:
    def __init__(self, env_id: str, kwargs: dict[str, Any], max_length: int | None) -> None:
        module, _, name = env_id.rpartition(":")
        if module:
            importlib.import_module(module)
        if name not in gymnasium.registry:
            register_atari(is_needed=bool(ATARI_ID.search(name)))
        try:
            # The Node side applies the time limit, and checks every value.
            self.env = gymnasium.make(name, max_episode_steps=-1, disable_env_checker=True, **kwargs)
        except (gymnasium.error.UnregisteredEnv, gymnasium.error.DeprecatedEnv) as error:
            raise Refusal(str(error)) from error
        self.time_limit = gymnasium.spec(self.env.unwrapped.spec.id).max_episode_steps  # type: ignore[union-attr]
        seen = observation_codec(name, self.env.observation_space, self.env.action_space, Options(False, max_length))
        self.observations = Layout(seen, "observation")
        self.actions = Layout(codec(self.env.action_space, Options(True, max_length)), "action")


class Handler:
    def __init__(self) -> None:
        self.instances: dict[int, Instance] = {}

    def ids(self, _: bytes) -> Reply:
        register_atari(is_needed=False)
        return sorted(gymnasium.registry), b""

    def make(self, _: bytes, instance: int, env_id: str, kwargs: dict[str, Any], max_length: int | None) -> Reply:
        made = self.instances[instance] = Instance(env_id, kwargs, max_length)
        layouts = {"observation": made.observations.describe(), "action": made.actions.describe()}
        return layouts | {"maxSteps": made.time_limit}, b""

    def reset(self, _: bytes, instance: int, seed: int | None) -> Reply:
        made = self.instances[instance]
        observation, _info = made.env.reset(seed=seed)
        return None, FEEDBACK.pack(0, False, False) + made.observations.pack(observation)

    def step(self, action: bytes, instance: int) -> Reply:
        """The Node side resets after every ending, so an environment that resets on the following step never does."""
        made = self.instances[instance]
        observation, reward, terminated, truncated, info = made.env.step(made.actions.unpack(action))
        if terminated or truncated:
            # One that resets within the same step returns the new episode's observation, and the real one in `info`.
            observation = info.get("final_obs", info.get("final_observation", observation))
        reward = reward.item() if hasattr(reward, "item") else float(reward)
        return None, FEEDBACK.pack(reward, terminated, truncated) + made.observations.pack(observation)

    def close(self, _: bytes, instance: int) -> Reply:
        self.instances.pop(instance).env.close()
        return None, b""
