"""The `action_mask` of Python's environments as the entry `actionMask` of an observation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces

from rl_bridge.channel import Refusal
from rl_bridge.spaces import Codec, Options, codec

MASK = "action_mask"


def has_mask(view: Any) -> bool:
    return isinstance(view, spaces.Dict) and MASK in view.spaces


def first_only(owner: str, action: Any) -> np.ndarray:
    """The mask that allows only the first option of each of an action's choices."""
    if not isinstance(action, spaces.Discrete | spaces.MultiDiscrete):
        raise Refusal(f"{owner} has an action_mask, which needs a Discrete or MultiDiscrete action.")
    counts = np.ravel(action.n if isinstance(action, spaces.Discrete) else action.nvec)
    return np.concatenate([np.arange(count) == 0 for count in counts])


def flat(mask: Any) -> np.ndarray:
    """The mask of a MultiDiscrete action may be a tuple, with an array for each choice."""
    return np.hstack(mask) if isinstance(mask, tuple) else np.ravel(mask)


def with_mask(entries: dict[str, Any], size: int) -> spaces.Dict:
    kept = {key: space for key, space in entries.items() if key != MASK}
    return spaces.Dict(kept | {"actionMask": spaces.MultiBinary(size)})


def observation_codec(owner: str, view: Any, action: Any, options: Options) -> Codec:
    """That of a lone agent's observations, which may hold a mask."""
    if not has_mask(view):
        return codec(view, options)
    inner = codec(with_mask(view.spaces, first_only(owner, action).size), options)
    return replace(inner, encode=lambda value: inner.encode({**value, "actionMask": flat(value[MASK])}))
