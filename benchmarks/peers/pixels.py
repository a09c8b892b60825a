"""A whole DQN update on the Nature network in TorchRL: the loss, gradients, Adam and the periodic target copy."""

import itertools
from collections.abc import Callable

import torch
from serve import Workload, compiled
from tensordict import TensorDict
from torchrl.data import Categorical
from torchrl.modules import MLP, ConvNet, QValueActor
from torchrl.objectives import DQNLoss, HardUpdate

BATCH, ACTIONS, BATCHES = 32, 6, 8


class ToFloat(torch.nn.Module):
    def __init__(self, layout: torch.memory_format) -> None:
        super().__init__()
        self.layout = layout

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        return frames.to(torch.float32, memory_format=self.layout).div_(255)


def nature_dqn(mode: str, channels_last: bool) -> Workload:
    layout = torch.channels_last if channels_last else torch.contiguous_format
    relu = torch.nn.ReLU
    trunk = ConvNet(4, num_cells=[32, 64, 64], kernel_sizes=[8, 4, 3], strides=[4, 2, 1], activation_class=relu)
    head = MLP(3136, ACTIONS, num_cells=[512], activation_class=relu)
    network = torch.nn.Sequential(ToFloat(layout), trunk, head).to(memory_format=layout)
    actor = QValueActor(network, in_keys=["observation"], spec=Categorical(ACTIONS))
    loss = DQNLoss(actor, loss_function="l2", delay_value=True, action_space="categorical")
    optimizer = torch.optim.Adam([p for p in loss.parameters() if p.requires_grad], lr=3e-4, fused=True)
    targets = HardUpdate(loss, value_network_update_interval=1000)

    def total(batch: TensorDict) -> torch.Tensor:
        return loss(batch)["loss"]

    if mode == "compiled":
        total = compiled(total)

    def update(batch: TensorDict) -> None:
        optimizer.zero_grad()
        total(batch).backward()
        optimizer.step()
        targets.step()

    def make_batch() -> TensorDict:
        before, after = torch.randint(256, (2, BATCH, 4, 84, 84), dtype=torch.uint8)
        ended = torch.zeros(BATCH, 1, dtype=torch.bool)
        outcome = {"observation": after, "reward": torch.randn(BATCH, 1), "done": ended, "terminated": ended}
        return TensorDict({"observation": before, "action": torch.randint(ACTIONS, (BATCH,)), "next": outcome}, [BATCH])

    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])

    def prepare() -> Callable[[], None]:
        batch = next(batches).copy()
        return lambda: update(batch)

    return prepare
