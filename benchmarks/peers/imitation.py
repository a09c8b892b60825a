"""Whole updates of discrete IQL and of GAIL in TorchRL, as in apps/bench/src/rows/imitation.ts."""

import torch
from serve import Workload
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl.modules import MLP, ProbabilisticActor, ValueOperator
from torchrl.objectives import DiscreteIQLLoss, GAILLoss
from updates import ACTIONS, OBSERVATIONS, ppo_loss, ppo_steps, updating

ROWS = 256


def discrete_iql(mode: str) -> Workload:
    def network(outputs: int) -> MLP:
        return MLP(OBSERVATIONS, outputs, num_cells=[64, 64], activation_class=torch.nn.ReLU)

    def make_batch() -> TensorDict:
        ended = torch.zeros(ROWS, 1, dtype=torch.bool)
        outcome = {"observation": torch.randn(ROWS, OBSERVATIONS), "reward": torch.randn(ROWS, 1)}
        step = {"observation": torch.randn(ROWS, OBSERVATIONS), "action": torch.randint(ACTIONS, (ROWS,))}
        return TensorDict({**step, "next": {**outcome, "done": ended, "terminated": ended}}, [ROWS])

    logits = TensorDictModule(network(ACTIONS), ["observation"], ["logits"])
    actor = ProbabilisticActor(logits, in_keys=["logits"], distribution_class=torch.distributions.Categorical)
    critic = TensorDictModule(network(ACTIONS), ["observation"], ["state_action_value"])
    value = ValueOperator(network(1))
    loss = DiscreteIQLLoss(
        actor, critic, value, action_space="categorical", loss_function="l2", temperature=3, expectile=0.7
    )
    return updating(loss, make_batch, mode, None)


class Discriminator(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = MLP(OBSERVATIONS + ACTIONS, 1, num_cells=[64, 64], activation_class=torch.nn.Tanh)

    def forward(self, observation: torch.Tensor, action: torch.Tensor) -> torch.Tensor:
        return self.layers(observation, action).sigmoid()


class PolicyAndDiscriminator(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.policy = ppo_loss(OBSERVATIONS)
        self.discriminator = GAILLoss(TensorDictModule(Discriminator(), ["observation", "action"], ["d_logits"]))

    def forward(self, batch: TensorDict) -> TensorDict:
        return self.policy(batch["own"]).set("loss_discriminator", self.discriminator(batch["both"])["loss"])


def gail(mode: str) -> Workload:
    def make_batch() -> TensorDict:
        own = ppo_steps(ROWS)
        shown = {"observation": torch.randn(ROWS, OBSERVATIONS), "action": torch.randn(ROWS, ACTIONS)}
        both = {**shown, **{f"collector_{key}": own[key] for key in shown}}
        return TensorDict({"own": own, "both": both}, [ROWS])

    return updating(PolicyAndDiscriminator(), make_batch, mode, 0.5)
