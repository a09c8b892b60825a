"""Whole SAC and PPO updates in TorchRL: losses, gradients, Adam and, for SAC, the soft target update."""

import itertools
from collections.abc import Callable

import torch
from serve import Workload, compiled
from tensordict import TensorDict
from tensordict.nn import AddStateIndependentNormalScale, NormalParamExtractor, TensorDictModule
from torchrl.data import Bounded
from torchrl.modules import (
    MLP,
    GRUModule,
    IndependentNormal,
    LSTMModule,
    ProbabilisticActor,
    TanhNormal,
    ValueOperator,
    set_recurrent_mode,
)
from torchrl.objectives import ClipPPOLoss, IQLLoss, SACLoss, SoftUpdate

OBSERVATIONS, ACTIONS, BATCHES = 17, 6, 8


def actor(network: torch.nn.Module, distribution: type) -> ProbabilisticActor:
    return ProbabilisticActor(
        TensorDictModule(network, in_keys=["observation"], out_keys=["loc", "scale"]),
        in_keys=["loc", "scale"],
        spec=Bounded(-1, 1, (ACTIONS,)),
        distribution_class=distribution,
        return_log_prob=True,
    )


def updating(
    loss: torch.nn.Module, make_batch: Callable[[], TensorDict], mode: str, max_norm: float | None
) -> Workload:
    parameters = [parameter for parameter in loss.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, lr=3e-4, fused=True)
    targets = SoftUpdate(loss, tau=0.005) if isinstance(loss, SACLoss | IQLLoss) else None

    def total(batch: TensorDict) -> torch.Tensor:
        return sum(value for key, value in loss(batch).items() if key.startswith("loss"))

    if mode == "compiled":
        total = compiled(total)

    def update(batch: TensorDict) -> None:
        optimizer.zero_grad()
        total(batch).backward()
        if max_norm is not None:
            torch.nn.utils.clip_grad_norm_(parameters, max_norm)
        optimizer.step()
        if targets is not None:
            targets.step()

    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])

    def prepare() -> Callable[[], None]:
        batch = next(batches).copy()
        return lambda: update(batch)

    return prepare


def sac(mode: str) -> Workload:
    def network(inputs: int, outputs: int) -> MLP:
        return MLP(inputs, outputs, num_cells=[256, 256], activation_class=torch.nn.ReLU)

    def make_batch() -> TensorDict:
        ended = torch.zeros(256, 1, dtype=torch.bool)
        outcome = {"observation": torch.randn(256, OBSERVATIONS), "reward": torch.randn(256, 1)}
        step = {"observation": torch.randn(256, OBSERVATIONS), "action": torch.rand(256, ACTIONS) * 2 - 1}
        return TensorDict({**step, "next": {**outcome, "done": ended, "terminated": ended}}, [256])

    policy = actor(torch.nn.Sequential(network(OBSERVATIONS, 2 * ACTIONS), NormalParamExtractor()), TanhNormal)
    critic = ValueOperator(network(OBSERVATIONS + ACTIONS, 1), in_keys=["observation", "action"])
    return updating(SACLoss(policy, critic, num_qvalue_nets=2, loss_function="l2"), make_batch, mode, None)


def ppo_steps(*batch: int) -> TensorDict:
    action = torch.randn(*batch, ACTIONS)
    log_prob = torch.distributions.Normal(0, 1).log_prob(action).sum(-1)
    estimates = {"advantage": torch.randn(*batch, 1), "value_target": torch.randn(*batch, 1)}
    step = {"observation": torch.randn(*batch, OBSERVATIONS), "action": action, "action_log_prob": log_prob}
    return TensorDict({**step, **estimates}, batch)


def ppo_loss(inputs: int) -> ClipPPOLoss:
    def network(outputs: int) -> MLP:
        return MLP(inputs, outputs, num_cells=[64, 64], activation_class=torch.nn.Tanh)

    policy = actor(torch.nn.Sequential(network(ACTIONS), AddStateIndependentNormalScale(ACTIONS)), IndependentNormal)
    critic = ValueOperator(network(1), in_keys=["observation"])
    return ClipPPOLoss(policy, critic, normalize_advantage=True, loss_critic_type="l2", critic_coeff=0.5)


def ppo(mode: str) -> Workload:
    return updating(ppo_loss(OBSERVATIONS), lambda: ppo_steps(64), mode, 0.5)


class WithMemory(torch.nn.Module):
    """Runs the recurrent layer once, ahead of the loss. As a part of both networks it would run twice."""

    def __init__(self, cell: str, backend: str) -> None:
        super().__init__()
        layer = LSTMModule if cell == "lstm" else GRUModule
        self.memory = layer(OBSERVATIONS, 64, in_key="observation", out_key="memory", recurrent_backend=backend)
        self.loss = ppo_loss(OBSERVATIONS + 64)

    def forward(self, batch: TensorDict) -> TensorDict:
        with set_recurrent_mode(True):
            recalled = self.memory(batch.select(*self.memory.in_keys))["memory"]
        steps = batch.select("action", "action_log_prob", "advantage", "value_target")
        return self.loss(steps.set("observation", torch.cat([batch["observation"], recalled], -1)))


def recurrent_ppo(mode: str, backend: str, cell: str) -> Workload:
    loss = WithMemory(cell, backend)

    def make_batch() -> TensorDict:
        states = {key: torch.randn(8, 32, 1, 64) for key in loss.memory.in_keys if "recurrent_state" in key}
        return ppo_steps(8, 32).update({**states, "is_init": torch.rand(8, 32, 1) < 1 / 100})

    return updating(loss, make_batch, mode, 0.5)


def product(side: int, depth: int) -> Workload:
    """One large product in PyTorch's BLAS, which on x86-64 is MKL."""
    a, b, out = torch.rand(side, depth), torch.rand(depth, side), torch.empty(side, side)
    return lambda: lambda: torch.mm(a, b, out=out)
