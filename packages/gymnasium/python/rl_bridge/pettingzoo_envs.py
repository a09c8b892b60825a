"""Answers requests about PettingZoo's parallel environments."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
import sys
from typing import Any

import numpy as np

from rl_bridge.channel import Refusal
from rl_bridge.groups import Group, group_agents, stacked
from rl_bridge.gymnasium_envs import FEEDBACK, Reply
from rl_bridge.masks import MASK
from rl_bridge.spaces import Layout, Options, codec, record


def open_env(name: str, kwargs: dict[str, Any]) -> Any:
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        package = name.rpartition(".")[0]
        if error.name != name or not hasattr(sys.modules.get(package), "__path__"):
            raise
        known = [found.name for found in pkgutil.iter_modules(sys.modules[package].__path__, f"{package}.")]
        advice = "".join(f' Did you mean "{match}"?' for match in difflib.get_close_matches(name, known, 1))
        raise Refusal(f"There is no module {name}.{advice}") from error
    if not hasattr(module, "parallel_env"):
        raise Refusal(f"{name} has no parallel_env. Only environments whose agents act at once are supported.")
    return module.parallel_env(**kwargs)


def state_space_of(env: Any) -> Any:
    """The space of the global state, if the environment both declares and gives one."""
    if not hasattr(env, "state_space"):
        return None
    try:
        env.state()
    except NotImplementedError:
        return None
    return env.state_space


class Instance:
    def __init__(self, env: Any, chosen: dict[str, list[str]] | None, max_length: int | None, find_mask: bool) -> None:
        self.env, self.find_mask = env, find_mask
        # Only a reset shows whether there are masks among the infos, and a state.
        _observations, infos = env.reset(seed=0)
        members, masks = group_agents(env.possible_agents, chosen), self.masks_in(infos)
        self.groups = {name: Group(name, agents, env, masks, max_length) for name, agents in members.items()}
        space = state_space_of(env)
        self.state = None if space is None else codec(space, Options(False, max_length))
        seen = {name: stacked(group.observation, len(group.agents)) for name, group in self.groups.items()}
        done = {name: stacked(group.action, len(group.agents)) for name, group in self.groups.items()}
        self.observations = Layout(record(seen | ({"state": self.state} if self.state else {}), dict), "observation")
        self.actions = Layout(record(done, dict), "action")

    def masks_in(self, infos: Any) -> dict[Any, Any]:
        if not self.find_mask:
            return {}
        return {agent: infos[agent][MASK] for agent in self.env.possible_agents if MASK in infos.get(agent, {})}

    def pack(self, observations: Any, infos: Any, rewards: Any, terminated: bool, cut_off: set[Any]) -> bytes:
        """The feedback, a float64 reward for each agent, and the observation.

        An agent that leaves is absent at once, unless the episode terminates or is cut off with it. Otherwise a learner
        would take its last observation for a state that it lives on in, and value the states that look like it by that.
        """
        acting, masks = set(self.env.agents), self.masks_in(infos)
        if missing := acting.difference(observations):
            raise Refusal(f"{min(map(str, missing))} is among env.agents, but has no observation.")
        seen: dict[str, Any] = {"state": self.env.state()} if self.state else {}
        for name, group in self.groups.items():
            seen[name] = [
                group.encode(agent, observations[agent], masks.get(agent), agent in acting)
                if agent in observations and (terminated or agent in acting or agent in cut_off)
                else group.absent
                for agent in group.agents
            ]
        agents = [agent for group in self.groups.values() for agent in group.agents]
        earned = np.array([np.asarray(rewards.get(agent, 0)).item() for agent in agents], "<f8")
        return FEEDBACK.pack(earned.mean(), terminated, bool(cut_off)) + earned.tobytes() + self.observations.pack(seen)


class Handler:
    def __init__(self) -> None:
        self.instances: dict[int, Instance] = {}

    def make(
        self,
        _: bytes,
        instance: int,
        env_id: str,
        kwargs: dict[str, Any],
        max_length: int | None,
        find_mask: bool,
        groups: dict[str, list[str]] | None,
    ) -> Reply:
        made = self.instances[instance] = Instance(open_env(env_id, kwargs), groups, max_length, find_mask)
        layouts = {"observation": made.observations.describe(), "action": made.actions.describe()}
        described = [{"name": name} | group.describe() for name, group in made.groups.items()]
        return layouts | {"maxSteps": None, "groups": described}, b""

    def reset(self, _: bytes, instance: int, seed: int | None) -> Reply:
        made = self.instances[instance]
        observations, infos = made.env.reset(seed=seed)
        for group in made.groups.values():
            group.view.latest.clear()
        return None, made.pack(observations, infos, {}, False, set())

    def step(self, action: bytes, instance: int) -> Reply:
        """The episode ends when no agent is left. It was cut off if one of the last ones was, and did not terminate."""
        made = self.instances[instance]
        actions = {
            agent: chosen
            for name, values in made.actions.unpack(action).items()
            for agent, chosen in zip(made.groups[name].agents, values, strict=True)
        }
        observations, rewards, terminations, truncations, infos = made.env.step(
            {agent: actions[agent] for agent in made.env.agents}
        )
        is_over = not made.env.agents
        cut_off = {agent for agent, flag in truncations.items() if is_over and flag and not terminations.get(agent)}
        return None, made.pack(observations, infos, rewards, is_over and not cut_off, cut_off)

    def close(self, _: bytes, instance: int) -> Reply:
        self.instances.pop(instance).env.close()
        return None, b""
