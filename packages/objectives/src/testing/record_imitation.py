"""Records TorchRL's DiscreteIQLLoss and GAILLoss, and Tianshou's GAIL reward, into imitation.json beside this file.

Each network is one linear layer, whose kernel is `[inputs, outputs]`. Gradients are those of the sum of a loss's terms.
"""

import json
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import torch
import torchrl
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from tianshou.algorithm import GAIL, PPO
from tianshou.data import Batch
from torchrl.modules import ProbabilisticActor, ValueOperator
from torchrl.objectives import DiscreteIQLLoss, GAILLoss, SoftUpdate

ROWS, FEATURES, ACTIONS = 6, 3, 4
TERMINATED = [False, True, False, False, True, False]


def drawn(*shape: int) -> torch.Tensor:
    return torch.randn(shape).round(decimals=2)


def linear(inputs: int, outputs: int) -> torch.nn.Linear:
    return torch.nn.Linear(inputs, outputs, bias=False)


def redrawn(weight: torch.Tensor) -> torch.Tensor:
    """Gives a weight new values, and returns them as a kernel."""
    weight.data.copy_(drawn(*weight.shape))
    return weight.detach().mT


def discrete_iql() -> dict[str, object]:
    logits = TensorDictModule(linear(FEATURES, ACTIONS), ["observation"], ["logits"])
    actor = ProbabilisticActor(logits, in_keys=["logits"], distribution_class=torch.distributions.Categorical)
    critic = TensorDictModule(linear(FEATURES, ACTIONS), ["observation"], ["state_action_value"])
    value = ValueOperator(linear(FEATURES, 1))
    loss = DiscreteIQLLoss(
        actor, critic, value, action_space="categorical", loss_function="l2", temperature=3, expectile=0.7
    )
    loss.make_value_estimator(gamma=0.9)
    SoftUpdate(loss, tau=0.005)
    parts = {"actor": loss.actor_network_params, "critics": loss.qvalue_network_params}
    parts |= {"value": loss.value_network_params, "targetCritics": loss.target_qvalue_network_params}
    weights = {name: next(iter(part.values(True, True))) for name, part in parts.items()}
    kernels = {name: redrawn(weight) for name, weight in weights.items()}
    ended = torch.tensor(TERMINATED)[:, None]
    outcome = {"observation": drawn(ROWS, FEATURES), "reward": drawn(ROWS, 1), "terminated": ended}
    step = {"observation": drawn(ROWS, FEATURES), "action": torch.randint(ACTIONS, (ROWS,))}
    batch = TensorDict({**step, "next": {**outcome, "done": ended}}, [ROWS])
    result = loss(batch)
    losses = {"actor": result["loss_actor"], "critic": result["loss_qvalue"], "value": result["loss_value"]}
    sum(losses.values()).backward()
    return {
        "kernels": kernels,
        "batch": {**step, "next": outcome},
        "losses": losses,
        "tdError": batch["td_error"],
        "gradients": {name: weights[name].grad.mT for name in ("actor", "critics", "value")},
    }


def gail() -> dict[str, object]:
    layer = linear(FEATURES + ACTIONS, 1)
    kernel = redrawn(layer.weight)

    class Discriminator(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.layer = layer

        def forward(self, observation: torch.Tensor, action: torch.Tensor) -> torch.Tensor:
            return self.layer(torch.cat([observation, action], -1)).sigmoid()

    own, shown = ({"observation": drawn(ROWS, FEATURES), "action": drawn(ROWS, ACTIONS)} for _ in range(2))
    loss = GAILLoss(TensorDictModule(Discriminator(), ["observation", "action"], ["d_logits"]))
    value = loss(TensorDict({**shown, **{f"collector_{key}": x for key, x in own.items()}}, [ROWS]))["loss"]
    value.backward()

    steps = Batch(obs=own["observation"], act=own["action"])
    peer = GAIL.__new__(GAIL)
    peer.__dict__["disc_net"] = layer
    with patch.object(PPO, "_preprocess_batch"):
        peer._preprocess_batch(steps, SimpleNamespace(), None)
    return {
        "kernel": kernel,
        "batch": {**own, "demonstration": shown},
        "loss": value,
        "gradient": layer.weight.grad.mT,
        "reward": steps.rew[:, None],
    }


def main() -> None:
    torch.manual_seed(0)
    cases = {"torchrl": torchrl.__version__, "discreteIql": discrete_iql(), "gail": gail()}
    Path(__file__).with_name("imitation.json").write_text(json.dumps(cases, default=lambda x: x.tolist()) + "\n")


if __name__ == "__main__":
    main()
