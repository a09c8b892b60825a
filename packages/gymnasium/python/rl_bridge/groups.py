"""PettingZoo's agents as groups, whose values are stacked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces

from rl_bridge.channel import Refusal
from rl_bridge.masks import MASK, first_only, flat, has_mask, with_mask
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
    """Agents with the same spaces. A mask, from an observation or an info, becomes the entry `actionMask`."""

    def __init__(self, name: str, agents: list[Any], env: Any, infos: dict[Any, Any], max_length: int | None) -> None:
        self.agents = agents
        view = shared_space(name, "observation space", {agent: env.observation_space(agent) for agent in agents})
        action = shared_space(name, "action space", {agent: env.action_space(agent) for agent in agents})
        self.is_record = isinstance(view, spaces.Dict)
        self.has_own_mask = has_mask(view)
        self.first_only: np.ndarray | None = None
        # Each agent's latest mask in this episode.
        self.latest: dict[Any, np.ndarray] = {}
        if self.has_own_mask or any(MASK in infos.get(agent, {}) for agent in agents):
            self.first_only = first_only(agents[0], action)
            view = with_mask(view.spaces if self.is_record else {"observation": view}, self.first_only.size)
        self.observation = codec(view, Options(False, max_length))
        self.action = codec(action, Options(True, max_length))
        self.absent = [
            self.first_only if leaf.path == ("actionMask",) else leaf.blank() for leaf in self.observation.leaves
        ]

    def describe(self) -> dict[str, Any]:
        observation, action = Layout(self.observation, "observation"), Layout(self.action, "action")
        return {"count": len(self.agents), "observation": observation.describe(), "action": action.describe()}

    def encode(self, agent: Any, observation: Any, info: dict[str, Any], acts: bool) -> list[Any]:
        """What an agent sees. One that ends without a mask keeps its last, for a learner to bootstrap with."""
        if self.first_only is None:
            return self.observation.encode(observation)
        given = (observation if self.has_own_mask else info).get(MASK)
        if given is None and acts:
            raise Refusal(f"{agent} has no action_mask. Give it on every step, or on none.")
        if acts or (given is not None and flat(given).any()):
            self.latest[agent] = flat(given).copy()
        entries = observation if self.is_record else {"observation": observation}
        return self.observation.encode({**entries, "actionMask": self.latest.get(agent, self.first_only)})
