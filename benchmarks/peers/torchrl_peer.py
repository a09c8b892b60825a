"""Serves every workload of TorchRL."""

import tempfile
from collections.abc import Callable

import boards_and_sets
import buffers
import dreamer
import envs
import imitation
import losses
import memory
import pixels
import planners
import updates
import values
from serve import Workload, serve

if __name__ == "__main__":
    workloads: list[Callable[..., Workload]] = [
        *(buffers.sample, buffers.iterate, buffers.populate, buffers.extend_sample),
        *(envs.rollout, envs.step_mdp, envs.collect, envs.collect_with_policy),
        *(losses.loss, losses.loss_check, values.estimator, updates.sac, updates.ppo, updates.product),
        updates.recurrent_ppo,
        planners.plan,
        *(memory.decision_transformer, memory.decision_transformer_check, memory.recurrent_sac),
        dreamer.dreamer,
        *(imitation.discrete_iql, imitation.gail),
        *(pixels.nature_dqn, pixels.nature_dqn_check),
        *(boards_and_sets.small_ppo, boards_and_sets.small_ppo_check),
        *(boards_and_sets.small_forward, boards_and_sets.small_forward_check),
    ]
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        serve({workload.__name__: workload for workload in workloads}, ["torchrl", "torch", "dm_control", "ale-py"])
