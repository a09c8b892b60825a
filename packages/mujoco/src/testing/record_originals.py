"""Records originals.json: short trajectories of Gymnasium's and DeepMind Control's own tasks.

Needs gymnasium[mujoco] and dm_control, with the version of mujoco that package.json pins for @mujoco/mujoco:
    MUJOCO_GL=disable python record_originals.py
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from dm_control import suite

Record = dict[str, Any]
STEPS = 40
STARTS = 400


def actions(seed: int, limits: np.ndarray, scale: float) -> np.ndarray:
    """Random multiples of 1/16, each held for four steps so that joints reach their limits."""
    draws = np.random.default_rng(seed).uniform(-scale, scale, (STEPS // 4, len(limits))) * limits
    return np.repeat(np.round(draws * 16) / 16, 4, axis=0)


def spread(observations: list[np.ndarray]) -> Record:
    return {"mean": np.mean(observations, 0).round(6).tolist(), "deviation": np.std(observations, 0).round(6).tolist()}


def gymnasium_task(name: str) -> Record:
    env: Any = gymnasium.make(name).unwrapped
    episodes = []
    # Gentle actions, then ones beyond the bounds, then a fall on the back that brings every capsule to the floor.
    for seed, (scale, pitch) in enumerate([(0.3, 0.0), (1.2, 0.0), (1.0, 1.3)]):
        env.reset(seed=seed)
        env.data.qpos[min(2, env.model.nq - 1)] -= pitch
        episode: Record = {"qpos": env.data.qpos.tolist(), "qvel": env.data.qvel.tolist()}
        chosen = actions(seed, env.action_space.high, scale)
        observations, rewards, ends, _, _ = zip(*map(env.step, chosen), strict=True)
        episode |= {"actions": chosen[::4].tolist(), "observations": np.array(observations)[9::10].tolist()}
        episodes.append(episode | {"rewards": list(map(float, rewards)), "terminated": list(map(int, ends))})
    return {"episodes": episodes, "starts": spread([env.reset(seed=seed)[0] for seed in range(STARTS)])}


def flat(time_step: Any) -> np.ndarray:
    return np.concatenate(list(time_step.observation.values()))


def cheetah_run() -> Record:
    env = suite.load("cheetah", "run", task_kwargs={"random": 0})
    episodes = []
    for seed, scale in enumerate([0.3, 1.2, 1.0]):
        draws = np.random.RandomState()
        draws.set_state(env.task.random.get_state())
        episode: Record = {"angles": draws.uniform(*env.physics.model.jnt_range[3:].T).tolist()}
        episode["first"] = flat(env.reset()).tolist()
        chosen = actions(seed, np.ones(6), scale)
        steps = [env.step(action) for action in chosen]
        episode |= {"actions": chosen[::4].tolist(), "observations": [flat(step).tolist() for step in steps[9::10]]}
        episodes.append(episode | {"rewards": [float(step.reward) for step in steps], "terminated": [0] * STEPS})
    return {"episodes": episodes, "starts": spread([flat(env.reset()) for _ in range(STARTS)])}


if __name__ == "__main__":
    names = ["HalfCheetah-v5", "Hopper-v5", "Walker2d-v5", "InvertedPendulum-v5"]
    tasks = {name: gymnasium_task(name) for name in names} | {"cheetah-run": cheetah_run()}
    versions = {package: version(package) for package in ["mujoco", "gymnasium", "dm_control"]}
    Path(__file__).with_name("originals.json").write_text(json.dumps({"versions": versions, "tasks": tasks}) + "\n")
