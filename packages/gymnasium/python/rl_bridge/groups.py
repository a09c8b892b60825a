"""PettingZoo's agents as groups, whose values are stacked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rl_bridge.channel import Refusal
from rl_bridge.masks import View
from rl_bridge.spaces import Codec, Layout, Options, codec

NUMBER = re.compile(r"[_-]?\d+$")


def group_agents(agents: Sequence[Any], chosen: dict[str, list[str]] | None) -> dict[str, list[Any]]:
    """The chosen groups, or else one for each name without its number."""
    by_name = {str(agent): agent for agent in agents}
    if chosen is None:
        groups: dict[str, list[Any]] = {}
        for name, agent in by_name.items():
            groups.setdefault(NUMBER.sub("", name) or "agent", []).append(agent)
        return groups
    if sorted(name for names in chosen.values() for name in names) != sorted(by_name):
        raise Refusal(f"groups must name each of these agents once: {', '.join(by_name)}.")
    return {group: [by_name[name] for name in names] for group, names in chosen.items()}


def shared_space(group: str, what: str, by_agent: dict[Any, Any]) -> Any:
    (first, space), *others = by_agent.items()
    for agent, other in others:
        if other != space:
            raise Refusal(
                f'The agents of the group "{group}" differ: the {what} of {first} is {space}, but that of {agent} is '
                f"{other}. Put them into groups of their own with the option groups."
            )
    return space


def stacked(one: Codec, count: int) -> Codec:
    """`count` values along a first axis. Those to encode are already lists of arrays."""

    def decode(arrays: Iterator[np.ndarray]) -> list[Any]:
        columns = [next(arrays) for _ in one.leaves]
        return [one.decode(column[row, ...] for column in columns) for row in range(count)]

    leaves = [
        replace(leaf, low=np.stack([leaf.low] * count), high=np.stack([leaf.high] * count)) for leaf in one.leaves
    ]
    return Codec(leaves, lambda rows: list(zip(*rows, strict=True)), decode)


class Group:
    """Agents with the same spaces. `masks` are those that came beside their first observations."""

    def __init__(self, name: str, agents: list[Any], env: Any, masks: dict[Any, Any], max_length: int | None) -> None:
        self.agents = agents
        space = shared_space(name, "observation space", {agent: env.observation_space(agent) for agent in agents})
        action = shared_space(name, "action space", {agent: env.action_space(agent) for agent in agents})
        self.view = View(agents[0], space, action, any(agent in masks for agent in agents), Options(False, max_length))
        self.observation = self.view.codec
        self.action = codec(action, Options(True, max_length))
        self.absent = [
            self.view.first_only if leaf.path == ("actionMask",) else leaf.blank() for leaf in self.observation.leaves
        ]

    def describe(self) -> dict[str, Any]:
        observation, action = Layout(self.observation, "observation"), Layout(self.action, "action")
        return {"count": len(self.agents), "observation": observation.describe(), "action": action.describe()}

    def encode(self, agent: Any, observation: Any, outer_mask: Any, acts: bool) -> list[Any]:
        return self.observation.encode(self.view.show(agent, observation, outer_mask, acts))
