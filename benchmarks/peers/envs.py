"""TorchRL's environments, step_mdp and collectors."""

import os
from functools import partial

import torch
from serve import Workload, cleanup
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl import collectors
from torchrl import envs as rl
from torchrl.modules import MLP, ProbabilisticActor

# Nothing is rendered, and without this dm_control looks for a display.
os.environ.setdefault("MUJOCO_GL", "disable")

EPISODE_STEPS = 50


def make_env(task: str, limited: bool) -> rl.EnvBase:
    if task == "cheetah":
        env = rl.DMControlEnv("cheetah", "run")
    else:
        import ale_py  # noqa: F401  It registers the Atari games.

        env = rl.GymEnv("ALE/Pong-v5", frame_skip=1)
    return rl.TransformedEnv(env, rl.StepCounter(EPISODE_STEPS)) if limited else env


def rollout(kind: str) -> Workload:
    make = partial(make_env, "cheetah", kind == "transformed")
    env = rl.SerialEnv(3, make) if kind == "serial" else rl.ParallelEnv(3, make) if kind == "parallel" else make()
    cleanup.callback(env.close)
    env.rollout(3)
    return lambda: lambda: env.rollout(1000, break_when_any_done=False)


def step_mdp(nested: bool, **flags: bool) -> Workload:
    def group(*keys: str) -> dict[str, object]:
        leaves: dict[str, object] = {key: torch.zeros(()) for key in keys}
        return {"agent": leaves} if nested else leaves

    step = TensorDict({**group("action", "done", "obs", "other"), "next": group("action", "reward", "done", "obs")}, [])
    keys = {f"{key}_keys": ("agent", key) if nested else key for key in ("action", "reward", "done")}
    return lambda: partial(rl.step_mdp, step, **keys, **flags)


def fetching(source: collectors.BaseCollector, warm_up: int) -> Workload:
    cleanup.callback(source.shutdown)
    batches = iter(source)
    for _ in range(warm_up):
        next(batches)
    return lambda: batches.__next__


def collect(task: str, arrangement: str) -> Workload:
    make = partial(make_env, task, True)
    if arrangement == "single":
        return fetching(collectors.Collector(make, None, frames_per_batch=100, total_frames=-1), 11)
    kind = collectors.MultiSyncCollector if arrangement == "sync" else collectors.MultiAsyncCollector
    return fetching(kind([make, make], None, frames_per_batch=100, total_frames=-1), 11)


def collect_with_policy(frames: int) -> Workload:
    env = rl.GymEnv("CartPole-v1", categorical_action_encoding=True)
    logits = TensorDictModule(MLP(4, 2, num_cells=[64, 64]), ["observation"], ["logits"])
    policy = ProbabilisticActor(
        logits, ["logits"], distribution_class=torch.distributions.Categorical, return_log_prob=True
    )
    return fetching(collectors.Collector(env, policy, frames_per_batch=frames, total_frames=-1), 1)
