"""Saves small PyTorch networks as safetensors files beside this one, and their outputs in torch.json."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

HERE = Path(__file__).parent


def deep() -> nn.Sequential:
    """Its names go past 10, where text and numbers sort differently. Square layers would hide a wrong order."""
    sizes = [3, 5, 5, 5, 5, 5, 2]
    layers: list[nn.Module] = []
    for i, (inputs, outputs) in enumerate(zip(sizes, sizes[1:], strict=False)):
        layers += [nn.Linear(inputs, outputs, bias=i != 2), nn.Tanh()]
    network = nn.Sequential(*layers[:-1])
    for parameter in network.parameters():
        nn.init.normal_(parameter, std=0.6)
    return network


class ActorCritic(nn.Module):
    """An actor among other things, in three precisions."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(3, 6).half(), nn.ReLU(), nn.Linear(6, 4).bfloat16(), nn.ReLU())
        self.action_head = nn.Linear(4, 2).double()
        self.value_head = nn.Linear(4, 1)
        self.norm = nn.BatchNorm1d(3)

    def forward(self, x: Tensor) -> Tensor:
        return self.action_head(self.body(x))


def main() -> None:
    torch.manual_seed(0)
    cases = {}
    for name, network in {"deep": deep(), "actor-critic": ActorCritic()}.items():
        save_file(network.state_dict(), HERE / f"{name}.safetensors")
        x = 3 * torch.randn(4, 3)
        cases[name] = {"input": x.flatten().tolist(), "output": network.float()(x).flatten().tolist()}
    (HERE / "torch.json").write_text(json.dumps({"torch": torch.__version__, **cases}) + "\n")


if __name__ == "__main__":
    main()
