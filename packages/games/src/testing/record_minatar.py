"""Records minatar.json: episodes of the PyPI package, with checksums of every observation, reward and ending.

pip install minatar==1.0.15 && python record_minatar.py
"""

import json
import random
import zlib
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from minatar import Environment

GAMES = {"Breakout": "breakout", "Asterix": "asterix", "Freeway": "freeway", "SpaceInvaders": "space_invaders"}
STEPS_PER_CHECKSUM = 250
# Seed, probability of sticky actions, player and most steps. A player that seeks rewards clears walls and waves and
# meets Asterix's top speed, and one that shuns them lets the aliens land.
EPISODES = [
    (1, 0, "seek", 2500),
    (2, 0, "shun", 500),
    (3, 0.1, "seek", 500),
    (4, 0, "random", 500),
    (5, 0, "random", 500),
    (6, 0.1, "random", 500),
]


class Draws:
    """Park and Miller's generator in place of NumPy's. The test gives the same one to our games."""

    def __init__(self, seed: int) -> None:
        self.state = seed * 123456789 % 2147483647

    def draw(self) -> float:
        self.state = self.state * 48271 % 2147483647
        return self.state / 2147483647

    def rand(self, size: int | None = None) -> Any:
        return self.draw() if size is None else np.array([self.draw() for _ in range(size)])

    def randint(self, low: int, high: int | None = None, size: int | None = None) -> Any:
        start, end = (0, low) if high is None else (low, high)
        return start + np.floor(self.rand(size) * (end - start)).astype(int)


def act(game: Environment, action: int) -> tuple[int, bool]:
    # The outer game draws a number even if no action can stick.
    reward, has_ended = (game if game.sticky_action_prob > 0 else game.env).act(game.minimal_action_set()[action])
    return int(reward), bool(has_ended)


def aim(game: Environment) -> int:
    """Moves under the ball or the nearest alien, and fires. In the other games it goes up."""
    screen = game.state()
    if game.game_name() not in ("breakout", "space_invaders"):
        return game.minimal_action_set().index(2)
    player = int(screen[9, :, 0].argmax())
    shift = min((int(column) - player for column in screen[:, :, 1].nonzero()[1]), key=abs)
    if shift == 0:
        return 0 if game.game_name() == "breakout" else 3
    return 1 if shift < 0 else 2


def try_plan(game: Environment, player: str, rng: random.Random) -> tuple[int, list[int]]:
    """Some steps in a copy of the game, each aimed or random, and what they are worth to the player."""
    trial = deepcopy(game)
    count = len(game.minimal_action_set())
    aimed = rng.random() if player == "seek" else 0
    worth, plan = 0, []
    for _ in range(24):
        plan.append(aim(trial) if rng.random() < aimed else rng.randrange(count))
        reward, has_ended = act(trial, plan[-1])
        worth += (reward if player == "seek" else -reward) - 100 * has_ended
    return worth, plan


def next_actions(game: Environment, player: str, rng: random.Random) -> list[int]:
    """The start of the best of some plans. It tries more while all of them lose."""
    if player == "random":
        return [rng.randrange(len(game.minimal_action_set()))]
    plans = [try_plan(game, player, rng) for _ in range(8)]
    while max(plans)[0] < -50 and len(plans) < 200:
        plans.append(try_plan(game, player, rng))
    return max(plans, key=lambda tried: tried[0])[1][:10]


def record(name: str, seed: int, sticky: float, player: str, steps: int) -> dict[str, Any]:
    game = Environment(GAMES[name], sticky_action_prob=sticky)
    game.random = game.env.random = Draws(seed)
    game.reset()
    rng = random.Random(seed)
    checksum = zlib.crc32(game.state().tobytes())
    checksums: list[int] = []
    planned: list[int] = []
    actions, total, has_ended = "", 0, False
    while not has_ended and len(actions) < steps:
        planned = planned or next_actions(game, player, rng)
        action = planned.pop(0)
        reward, has_ended = act(game, action)
        actions += str(action)
        total += reward
        checksum = zlib.crc32(game.state().tobytes() + bytes([reward, has_ended]), checksum)
        if has_ended or len(actions) % STEPS_PER_CHECKSUM == 0:
            checksums.append(checksum)
    outcome = {"total": total, "terminated": has_ended, "checksums": checksums}
    return {"id": f"{name}-MinAtar", "seed": seed, "stickyActions": sticky, "actions": actions, "outcome": outcome}


if __name__ == "__main__":
    episodes = [record(name, *episode) for name in GAMES for episode in EPISODES]
    recording = {"minatar": version("minatar"), "stepsPerChecksum": STEPS_PER_CHECKSUM, "episodes": episodes}
    Path(__file__).with_name("minatar.json").write_text(json.dumps(recording) + "\n")
