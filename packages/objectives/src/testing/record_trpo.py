"""Records one policy update of sb3-contrib's TRPO into trpo.json, beside this file.

Its conjugate gradients start from a small random vector, which is replaced by the usual 0.
"""

import json
from pathlib import Path
from typing import Any
from unittest.mock import patch

import sb3_contrib
import torch
from stable_baselines3.common.logger import Logger

ROWS = 12


def ours(tensor: torch.Tensor) -> list[Any]:
    """A linear layer's kernel is transposed."""
    return tensor.detach().t().tolist()


def record(env: str, target_kl: float) -> dict[str, object]:
    model = sb3_contrib.TRPO(
        "MlpPolicy",
        env,
        n_steps=ROWS,
        batch_size=ROWS,
        cg_max_steps=4,
        n_critic_updates=1,
        target_kl=target_kl,
        policy_kwargs={"net_arch": [3], "ortho_init": False},
        seed=0,
    )
    model.set_logger(Logger(None, []))
    policy, buffer = model.policy, model.rollout_buffer
    variables = {
        "0.kernel": policy.mlp_extractor.policy_net[0].weight,
        "0.bias": policy.mlp_extractor.policy_net[0].bias,
        "1.kernel": policy.action_net.weight,
        "1.bias": policy.action_net.bias,
        **({"logScale": policy.log_std} if hasattr(policy, "log_std") else {}),
    }
    observation, advantage = torch.randn(ROWS, *buffer.obs_shape), torch.randn(ROWS, 1)
    with torch.no_grad():
        action, _, log_prob = policy(observation)
    # So that the ratios are not all 1.
    log_prob = log_prob[:, None] + 0.1 * torch.randn(ROWS, 1)
    buffer.observations[:, 0], buffer.actions[:, 0] = observation, action.reshape(ROWS, -1)
    buffer.advantages[:], buffer.log_probs[:], buffer.full = advantage, log_prob, True

    batch = {"observation": observation, "action": action, "advantage": advantage, "actionLogProb": log_prob}
    case: dict[str, object] = {
        "maxKl": target_kl,
        "batch": {key: value.tolist() for key, value in batch.items()},
        "before": {key: ours(value) for key, value in variables.items()},
    }
    compute_gradients = model._compute_actor_grad

    def watch(kl: torch.Tensor, objective: torch.Tensor) -> object:
        gradients = torch.autograd.grad(-objective, list(variables.values()), retain_graph=True)
        case.update(loss=-objective.item(), gradients=dict(zip(variables, map(ours, gradients), strict=True)))
        return compute_gradients(kl, objective)

    with patch.object(torch, "randn_like", torch.zeros_like), patch.object(model, "_compute_actor_grad", watch):
        model.train()
    kl = float(model.logger.name_to_value["train/kl_divergence_loss"])
    return {**case, "after": {key: ours(value) for key, value in variables.items()}, "reverseKl": kl}


def main() -> None:
    cases = {"discrete": record("CartPole-v1", 0.01), "continuous": record("Pendulum-v1", 0.01)}
    text = json.dumps({"sb3-contrib": sb3_contrib.__version__, "cases": cases})
    Path(__file__).with_name("trpo.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
