"""Records TorchRL's DTLoss and its gradients into decision-transformer.json, beside this file.

Run it with benchmarks/peers in PYTHONPATH. Discrete actions, which DTLoss lacks, get a cross-entropy.
"""

import json
from pathlib import Path

import torch
import torchrl
from tensordict import TensorDict
from torchrl.objectives import DTLoss
from trajectory_transformer import KEYS, TrajectoryTransformer

OPTIONS = {"size": 4, "context": 3, "layers": 2, "heads": 2}
OBSERVATIONS, ACTIONS = 3, 2


def record(is_discrete: bool) -> dict[str, object]:
    network = TrajectoryTransformer(OBSERVATIONS, ACTIONS, **OPTIONS)
    variables = network.by_our_names()
    for variable in variables.values():
        variable.data = (variable.data + 0.2 * torch.randn_like(variable)).round(decimals=2)
    step_count = torch.tensor([[40.0, 41, 42], [7, 0, 1]])[..., None]
    chosen = torch.randint(ACTIONS, (2, 3))
    steps = {
        "observation": torch.randn(2, 3, OBSERVATIONS),
        "action": torch.eye(ACTIONS)[chosen] if is_discrete else torch.rand(2, 3, ACTIONS) * 2 - 1,
        "returnToGo": torch.randn(2, 3, 1),
        "stepCount": step_count,
        "isFirst": step_count == 0,
    }
    if is_discrete:
        loss = torch.nn.functional.cross_entropy(network(*(steps[key] for key in KEYS)).flatten(0, 1), chosen.flatten())
        steps["action"] = chosen
    else:
        objective = DTLoss(network.as_actor())
        objective.set_keys(action_pred="predicted")
        loss = objective(TensorDict(steps, [2, 3]))["loss"]
    gradients = torch.autograd.grad(loss, list(variables.values()))
    return {
        "batch": {key: value.tolist() for key, value in steps.items()},
        "weights": {key: value.detach().double().round(decimals=2).t().tolist() for key, value in variables.items()},
        "loss": loss.item(),
        "gradients": {key: gradient.t().tolist() for key, gradient in zip(variables, gradients, strict=True)},
    }


def main() -> None:
    torch.manual_seed(0)
    cases = {"continuous": record(is_discrete=False), "discrete": record(is_discrete=True)}
    text = json.dumps({"torchrl": torchrl.__version__, "options": OPTIONS, "cases": cases})
    Path(__file__).with_name("decision-transformer.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
