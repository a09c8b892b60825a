"""Serves every workload of TorchRL."""

import tempfile
from collections.abc import Callable

import buffers
import envs
import losses
import pixels
import updates
import values
from serve import Workload, serve

if __name__ == "__main__":
    workloads: list[Callable[..., Workload]] = [
        *(buffers.sample, buffers.iterate, buffers.populate, buffers.extend_sample),
        *(envs.rollout, envs.step_mdp, envs.collect, envs.collect_with_policy),
        *(losses.loss, losses.loss_check, values.estimator, updates.sac, updates.ppo, updates.product),
        updates.recurrent_ppo,
        pixels.nature_dqn,
    ]
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        serve({workload.__name__: workload for workload in workloads}, ["torchrl", "torch", "dm_control", "ale-py"])
