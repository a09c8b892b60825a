"""Whole updates on sequences in TorchRL: the Decision Transformer's, and SAC's behind a GRU."""

import itertools

import torch
from losses import wave
from serve import Workload
from tensordict import TensorDict
from tensordict.nn import NormalParamExtractor
from torchrl.modules import MLP, GRUModule, TanhNormal, ValueOperator, set_recurrent_mode
from torchrl.objectives import DTLoss, SACLoss
from trajectory_transformer import TrajectoryTransformer
from updates import ACTIONS, OBSERVATIONS, actor, updating

SEQUENCES, EPISODE_LENGTH = 16, 100
TIME, MEMORY = 16, 64


def transformer_loss(options: dict[str, int]) -> DTLoss:
    """Its weights are waves, in the order of their names."""
    network = TrajectoryTransformer(OBSERVATIONS, ACTIONS, **options)
    for phase, (_, parameter) in enumerate(sorted(network.by_our_names().items())):
        ours = parameter.data.t()
        ours.copy_(wave(ours.shape, phase) / options["size"] ** 0.5)
    loss = DTLoss(network.as_actor())
    loss.set_keys(action_pred="predicted")
    return loss


def trajectories(context: int, phase: int) -> TensorDict:
    batch = [SEQUENCES, context]
    widths = {"observation": OBSERVATIONS, "action": ACTIONS, "returnToGo": 1}
    steps = {key: wave([*batch, width], phase + shift) for shift, (key, width) in enumerate(widths.items())}
    counts = (torch.arange(SEQUENCES * context).view(*batch, 1) + phase) % EPISODE_LENGTH
    return TensorDict({**steps, "stepCount": counts.float(), "isFirst": counts == 0}, batch)


def decision_transformer(mode: str, **options: int) -> Workload:
    phases = itertools.count()
    return updating(transformer_loss(options), lambda: trajectories(options["context"], next(phases)), mode, 0.25)


def decision_transformer_check(**options: int) -> Workload:
    """The loss and the length of its gradient, on the first batch."""

    def run() -> list[float]:
        loss = transformer_loss(options)
        value = loss(trajectories(options["context"], 0))["loss"]
        gradients = torch.autograd.grad(value, list(loss.parameters()))
        return [value.item(), torch.nn.utils.get_total_norm(gradients).item()]

    return lambda: run


class RecurrentSACLoss(SACLoss):
    """Runs the GRU once, ahead of the loss. As a part of each network it would run five times."""

    def __init__(self, backend: str) -> None:
        def network(inputs: int, outputs: int) -> MLP:
            return MLP(OBSERVATIONS + MEMORY + inputs, outputs, num_cells=[64, 64], activation_class=torch.nn.ReLU)

        policy = actor(torch.nn.Sequential(network(0, 2 * ACTIONS), NormalParamExtractor()), TanhNormal)
        critic = ValueOperator(network(ACTIONS, 1), in_keys=["observation", "action"])
        super().__init__(policy, critic, num_qvalue_nets=2, loss_function="l2")
        self.memory = GRUModule(OBSERVATIONS, MEMORY, in_key="observation", out_key="memory", recurrent_backend=backend)

    def forward(self, batch: TensorDict) -> TensorDict:
        seen = batch["seen"].copy()
        with set_recurrent_mode(True):
            features = torch.cat([seen["observation"], self.memory(seen)["memory"]], -1)
        steps = batch["steps"].copy()
        steps["observation"], steps["next", "observation"] = features[:, :-1], features[:, 1:].detach()
        return super().forward(steps)


def recurrent_sac(mode: str, backend: str) -> Workload:
    def make_batch() -> TensorDict:
        longer, shape = [SEQUENCES, TIME + 1], [SEQUENCES, TIME]
        seen = {
            "observation": torch.randn(*longer, OBSERVATIONS),
            "is_init": torch.rand(*longer, 1) < 1 / EPISODE_LENGTH,
            "recurrent_state": torch.randn(*longer, 1, MEMORY),
        }
        ended = torch.zeros(*shape, 1, dtype=torch.bool)
        outcome = {"reward": torch.randn(*shape, 1), "done": ended, "terminated": ended}
        steps = {"action": torch.rand(*shape, ACTIONS) * 2 - 1, "next": outcome}
        return TensorDict({"seen": TensorDict(seen, longer), "steps": TensorDict(steps, shape)}, [SEQUENCES])

    return updating(RecurrentSACLoss(backend), make_batch, mode, None)
