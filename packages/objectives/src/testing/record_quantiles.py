"""Records one update of sb3-contrib's TQC and QR-DQN and of Tianshou's IQN into quantiles.json, beside this file.

Each peer runs its own update on one fixed batch, with a learning rate of 0, so all its terms see the same weights. The
networks are single layers. A layer is stored as a kernel [inputs, outputs] and a bias, and so is its gradient.
"""

import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib import QRDQN, TQC
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from tianshou.algorithm.modelfree.iqn import IQN, IQNPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, ReplayBuffer
from tianshou.utils.net.common import Net
from tianshou.utils.net.discrete import ImplicitQuantileNetwork

ROWS, FEATURES, ACTIONS, QUANTILES, GAMMA = 4, 3, 3, 4, 0.9
Record = dict[str, Any]

torch.manual_seed(0)
OBSERVATION, NEXT = torch.randn(2, ROWS, FEATURES)
REWARD = torch.randn(ROWS, 1)
TERMINATED = torch.tensor([[0.0], [1.0], [0.0], [0.0]])
CHOICE = torch.tensor([2, 0, 1, 2])
AMOUNT = torch.rand(ROWS, 2) * 2 - 1


class Spaces(gym.Env):
    observation_space = gym.spaces.Box(-9, 9, (FEATURES,))

    def __init__(self, action_space: gym.Space) -> None:
        self.action_space = action_space


def layers(module: torch.nn.Module, of: Callable[[torch.Tensor], Any] = lambda x: x) -> list[Record]:
    linear = [layer for layer in module.modules() if isinstance(layer, torch.nn.Linear)]
    return [{"kernel": of(layer.weight).T.tolist(), "bias": of(layer.bias).tolist()} for layer in linear]


def gradients(module: torch.nn.Module) -> list[Record]:
    return layers(module, lambda x: x.grad)


def randomize(*modules: torch.nn.Module, scale: float = 0.7) -> None:
    """Large enough for errors on both sides of the Huber loss's threshold."""
    for module in modules:
        for parameter in module.parameters():
            torch.nn.init.normal_(parameter, std=scale)


def recording(function: Callable[..., torch.Tensor], draws: list[Any]) -> Callable[..., torch.Tensor]:
    def draw(*arguments: Any, **options: Any) -> torch.Tensor:
        result = function(*arguments, **options)
        draws.append(result.tolist())
        return result

    return draw


def train_once(model: TQC | QRDQN, action: torch.Tensor) -> Record:
    model.set_logger(Logger(None, []))
    model.replay_buffer.sample = lambda *_, **__: ReplayBufferSamples(OBSERVATION, action, NEXT, TERMINATED, REWARD)
    model.train(1, ROWS)
    return model.logger.name_to_value


def tqc() -> Record:
    env = Spaces(gym.spaces.Box(-1, 1, (2,)))
    sizes = {"net_arch": [], "n_quantiles": QUANTILES}
    model = TQC(
        "MlpPolicy", env, 0.0, 8, gamma=GAMMA, ent_coef="auto_0.5", top_quantiles_to_drop_per_net=1, policy_kwargs=sizes
    )
    # The paper has no such guard inside log(1 - tanh²), and it would show in the fourth digit.
    model.actor.action_dist.epsilon = 0
    randomize(model.critic, model.critic_target)
    randomize(model.actor, scale=0.2)
    case = {"actor": layers(model.actor), "critics": layers(model.critic), "targets": layers(model.critic_target)}
    found: Record = {}
    # The actor's backward pass adds to the critics' gradients, after their step.
    model.critic.optimizer.step = lambda: found.update(critics=gradients(model.critic))
    draws: list[Any] = []
    normal = torch.distributions.normal
    with patch.object(normal, "_standard_normal", recording(normal._standard_normal, draws)):
        log = train_once(model, AMOUNT)
    found.update(actor=gradients(model.actor), logAlpha=model.log_ent_coef.grad.item())
    names = {"actor": "actor_loss", "critic": "critic_loss", "temperature": "ent_coef_loss"}
    losses = {ours: float(log[f"train/{theirs}"]) for ours, theirs in names.items()}
    return {**case, "draws": draws, "losses": losses, "gradients": found}


def qr_dqn() -> Record:
    sizes = {"net_arch": [], "n_quantiles": QUANTILES}
    model = QRDQN("MlpPolicy", Spaces(gym.spaces.Discrete(ACTIONS)), 0.0, 8, gamma=GAMMA, policy_kwargs=sizes)
    randomize(model.quantile_net, model.quantile_net_target)
    case = {"critic": layers(model.quantile_net), "target": layers(model.quantile_net_target)}
    loss = float(train_once(model, CHOICE[:, None])["train/loss"])
    return {**case, "loss": loss, "gradients": gradients(model.quantile_net)}


def iqn() -> Record:
    trunk = Net(state_shape=FEATURES, hidden_sizes=[5])
    network = ImplicitQuantileNetwork(preprocess_net=trunk, action_shape=ACTIONS, num_cosines=3)
    counts = {"sample_size": QUANTILES, "online_sample_size": QUANTILES, "target_sample_size": QUANTILES}
    policy = IQNPolicy(model=network, action_space=gym.spaces.Discrete(ACTIONS), **counts)
    algorithm = IQN(policy=policy, optim=AdamOptimizerFactory(lr=0.0), gamma=GAMMA, target_update_freq=100)
    randomize(network, algorithm.model_old)
    case = {"critic": layers(network), "target": layers(algorithm.model_old)}
    buffer = ReplayBuffer(ROWS)
    for i in range(ROWS):
        step = {"obs": OBSERVATION[i].numpy(), "act": CHOICE[i].item(), "obs_next": NEXT[i].numpy()}
        buffer.add(Batch(**step, rew=REWARD[i].item(), terminated=bool(TERMINATED[i]), truncated=False))
    draws: list[Any] = []
    with patch.object(torch, "rand", recording(torch.rand, draws)):
        rows = np.arange(ROWS)
        loss = algorithm._update_with_batch(algorithm._preprocess_batch(buffer[rows], buffer, rows)).loss
    levels = dict(zip(["choosing", "target", "online"], draws, strict=True))
    return {**case, "levels": levels, "loss": loss, "gradients": gradients(network)}


def main() -> None:
    tensors = {"observation": OBSERVATION, "next": NEXT, "reward": REWARD, "terminated": TERMINATED}
    batch = {key: x.tolist() for key, x in {**tensors, "choice": CHOICE, "amount": AMOUNT}.items()}
    versions = {name: version(name) for name in ("sb3_contrib", "tianshou", "torch")}
    cases = {"versions": versions, "gamma": GAMMA, "batch": batch, "tqc": tqc(), "qrDqn": qr_dqn(), "iqn": iqn()}
    Path(__file__).with_name("quantiles.json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
