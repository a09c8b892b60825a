"""Answers requests about Gymnasium environments."""

from __future__ import annotations

import contextlib
import importlib
import re
import struct
from typing import Any

import gymnasium

from rl_bridge.channel import Refusal, refuse_outdated
from rl_bridge.goals import find_goal
from rl_bridge.infos import info_numbers
from rl_bridge.masks import MASK, View, can_be_masked, has_mask
from rl_bridge.spaces import Layout, Options, codec

Reply = tuple[Any, bytes]

# Reward, terminated and truncated, which come before the observation.
FEEDBACK = struct.Struct("<d??6x")
ATARI_ID = re.compile(r"^ALE/|NoFrameskip-v")


def register_atari(is_needed: bool) -> None:
    """ale-py registers its games when it is imported."""
    if is_needed:
        refuse_outdated("ale-py")
    with contextlib.nullcontext() if is_needed else contextlib.suppress(ImportError):
        importlib.import_module("ale_py")


class Instance:
    def __init__(
        self,
        env_id: str,
        kwargs: dict[str, Any],
        max_length: int | None,
        find_mask: bool,
        report_info: bool,
        has_outer_mask: bool | None = None,
    ) -> None:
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
        space, action = self.env.observation_space, self.env.action_space
        self.name = name
        self.report_info = report_info
        self.find_mask = find_mask and can_be_masked(action) and not has_mask(space)
        # The method that sb3-contrib's MaskablePPO calls.
        self.ask_mask = None
        with contextlib.suppress(AttributeError):
            self.ask_mask = self.env.get_wrapper_attr("action_masks")
        if has_outer_mask is None:
            # Only a reset shows whether there is one. That may be slow, so later instances are told.
            has_outer_mask = self.find_mask and self.outer_mask(self.env.reset(seed=0)[1]) is not None
        self.has_outer_mask = has_outer_mask
        self.view = View(name, space, action, has_outer_mask, Options(False, max_length))
        self.observations = Layout(self.view.codec, "observation")
        self.actions = Layout(codec(action, Options(True, max_length)), "action")
        self.goal = find_goal(self.env, Options(False, max_length))

    def outer_mask(self, info: dict[str, Any], may_ask: bool = True) -> Any:
        if not self.find_mask:
            return None
        return self.ask_mask() if MASK not in info and may_ask and callable(self.ask_mask) else info.get(MASK)

    def pack(self, observation: Any, outer_mask: Any, acts: bool) -> bytes:
        return self.observations.pack(self.view.show(self.name, observation, outer_mask, acts))


class Handler:
    def __init__(self) -> None:
        self.instances: dict[int, Instance] = {}

    def ids(self, _: bytes) -> Reply:
        register_atari(is_needed=False)
        return sorted(gymnasium.registry), b""

    def make(self, _: bytes, instance: int, **arguments: Any) -> Reply:
        made = self.instances[instance] = Instance(**arguments)
        layouts = {"observation": made.observations.describe(), "action": made.actions.describe()}
        if made.goal:
            layouts["goal"] = made.goal.pair.describe()
        return layouts | {"maxSteps": made.time_limit, "found": {"has_outer_mask": made.has_outer_mask}}, b""

    def reset(self, _: bytes, instance: int, seed: int | None) -> Reply:
        made = self.instances[instance]
        observation, info = made.env.reset(seed=seed)
        return None, FEEDBACK.pack(0, False, False) + made.pack(observation, made.outer_mask(info), acts=True)

    def step(self, action: bytes, instance: int) -> Reply:
        """The Node side resets after every ending, so an environment that resets on the following step never does."""
        made = self.instances[instance]
        observation, reward, terminated, truncated, info = made.env.step(made.actions.unpack(action))
        is_over, final = terminated or truncated, info.get("final_obs", info.get("final_observation"))
        if is_over and final is not None:
            # One that resets within the same step shows the new episode, and keeps the real ending in `info`.
            observation = final
            info = info.get("final_info") or {}
            mask = made.outer_mask(info, may_ask=False)
        else:
            # Nothing is bootstrapped from a terminal state, and a game may be unable to list the moves there.
            mask = made.outer_mask(info, may_ask=not terminated)
        reward = reward.item() if hasattr(reward, "item") else float(reward)
        body = FEEDBACK.pack(reward, terminated, truncated) + made.pack(observation, mask, acts=not is_over)
        numbers = info_numbers(info) if info and made.report_info else None
        return {"info": numbers} if numbers else None, body

    def judge(self, goals: bytes, instance: int) -> Reply:
        """Only for an instance that is never stepped, and whose description has a goal."""
        return self.instances[instance].goal.judge(goals), b""  # type: ignore[union-attr]

    def close(self, _: bytes, instance: int) -> Reply:
        self.instances.pop(instance).env.close()
        return None, b""
