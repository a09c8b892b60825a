"""Whole SAC and PPO updates in TorchRL: losses, gradients, Adam and, for SAC, the soft target update."""

import itertools
from collections.abc import Callable

import torch
from serve import Workload, compiled
from tensordict import TensorDict
from tensordict.nn import AddStateIndependentNormalScale, NormalParamExtractor, TensorDictModule
from torchrl.data import Bounded
from torchrl.modules import MLP, IndependentNormal, ProbabilisticActor, TanhNormal, ValueOperator
from torchrl.objectives import ClipPPOLoss, LossModule, SACLoss, SoftUpdate

OBSERVATIONS, ACTIONS, BATCHES = 17, 6, 8


def actor(network: torch.nn.Module, distribution: type) -> ProbabilisticActor:
    return ProbabilisticActor(
        TensorDictModule(network, in_keys=["observation"], out_keys=["loc", "scale"]),
        in_keys=["loc", "scale"],
        spec=Bounded(-1, 1, (ACTIONS,)),
        distribution_class=distribution,
        return_log_prob=True,
    )


def updating(loss: LossModule, make_batch: Callable[[], TensorDict], mode: str, max_norm: float | None) -> Workload:
    parameters = [parameter for parameter in loss.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, lr=3e-4, fused=True)
    targets = SoftUpdate(loss, tau=0.005) if isinstance(loss, SACLoss) else None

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


def ppo(mode: str) -> Workload:
    def network(outputs: int) -> MLP:
        return MLP(OBSERVATIONS, outputs, num_cells=[64, 64], activation_class=torch.nn.Tanh)

    def make_batch() -> TensorDict:
        action = torch.randn(64, ACTIONS)
        log_prob = torch.distributions.Normal(0, 1).log_prob(action).sum(-1)
        estimates = {"advantage": torch.randn(64, 1), "value_target": torch.randn(64, 1)}
        step = {"observation": torch.randn(64, OBSERVATIONS), "action": action, "action_log_prob": log_prob}
        return TensorDict({**step, **estimates}, [64])

    policy = actor(torch.nn.Sequential(network(ACTIONS), AddStateIndependentNormalScale(ACTIONS)), IndependentNormal)
    critic = ValueOperator(network(1), in_keys=["observation"])
    loss = ClipPPOLoss(policy, critic, normalize_advantage=True, loss_critic_type="l2", critic_coeff=0.5)
    return updating(loss, make_batch, mode, 0.5)


def product(side: int, depth: int) -> Workload:
    """One large product in PyTorch's BLAS, which on x86-64 is MKL."""
    a, b, out = torch.rand(side, depth), torch.rand(depth, side), torch.empty(side, side)
    return lambda: lambda: torch.mm(a, b, out=out)
