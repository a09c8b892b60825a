"""Stable-Baselines3's hindsight replay."""

from typing import Any

import gymnasium
import numpy as np
from serve import Workload
from stable_baselines3 import HerReplayBuffer
from stable_baselines3.common.vec_env import DummyVecEnv


def box(size: int) -> gymnasium.spaces.Box:
    return gymnasium.spaces.Box(0, 1, (size,))


class Goals(gymnasium.Env[Any, Any]):
    """Is never stepped: the buffer only asks it for rewards."""

    def __init__(self, state: int, goal: int, action: int) -> None:
        self.observation_space = gymnasium.spaces.Dict(
            observation=box(state), achieved_goal=box(goal), desired_goal=box(goal)
        )
        self.action_space = box(action)

    def compute_reward(self, achieved: Any, desired: Any, _: object) -> Any:
        return -(np.linalg.norm(achieved - desired, axis=-1) > 0.05).astype(np.float32)


def hindsight(state: int, goal: int, action: int, episode: int, copies: int, batch: int, steps: int) -> Workload:
    env = Goals(state, goal, action)
    spaces: Any = (env.observation_space, env.action_space)
    buffer = HerReplayBuffer(steps, *spaces, env=DummyVecEnv([lambda: env]), device="cpu", n_sampled_goal=copies)
    rng = np.random.default_rng(0)

    def draw(size: int) -> Any:
        return rng.random((1, size), dtype=np.float32)

    desired = draw(goal)
    seen = [
        {"observation": draw(state), "achieved_goal": draw(goal), "desired_goal": desired} for _ in range(episode + 1)
    ]

    def transition(step: int) -> tuple[Any, ...]:
        after, done = seen[step + 1], step == episode - 1
        reward = env.compute_reward(after["achieved_goal"], desired, None)
        return seen[step], after, draw(action), reward, np.array([done]), [{"TimeLimit.truncated": done}]

    transitions = [transition(step) for step in range(episode)]
    for step in range(steps):
        buffer.add(*transitions[step % episode])

    def run() -> None:
        for each in transitions:
            buffer.add(*each)
            buffer.sample(batch)

    return lambda: run
