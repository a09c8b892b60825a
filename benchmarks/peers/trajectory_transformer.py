"""The network of `decision-transformer` in PyTorch. TorchRL's own is GPT-2, from a package that it does not install."""

import torch
from tensordict.nn import TensorDictModule
from torch import nn

KEYS = ("observation", "action", "returnToGo", "stepCount", "isFirst")
TOKENS_PER_STEP = 3
FREQUENCIES = [2.0**-power for power in (3, 6, 8, 10, 12)]


def linear(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs))


class Block(nn.Module):
    def __init__(self, size: int, heads: int, window: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm, self.mlpNorm = nn.RMSNorm(size, 1e-5), nn.RMSNorm(size, 1e-5)
        self.query, self.keyValue, self.output = nn.Linear(size, size), nn.Linear(size, 2 * size), nn.Linear(size, size)
        self.distanceBias = nn.Parameter(torch.zeros(heads * window))
        self.mlp = nn.ModuleList([nn.Linear(size, 4 * size), nn.Linear(4 * size, size)])

    def forward(self, x: torch.Tensor, visible: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
        normalized = self.norm(x)
        parts = (self.query(normalized), *self.keyValue(normalized).chunk(2, -1))
        query, key, value = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        bias = self.distanceBias.view(self.heads, -1)[:, places].where(visible, -torch.inf)
        attended = nn.functional.scaled_dot_product_attention(query, key, value, bias)
        x = x + self.output(attended.transpose(1, 2).flatten(2))
        return x + self.mlp[1](self.mlp[0](self.mlpNorm(x)).relu())


class TrajectoryTransformer(nn.Module):
    """From sequences of `context` steps to a score for each action of each step."""

    def __init__(self, observations: int, actions: int, size: int, context: int, layers: int, heads: int) -> None:
        super().__init__()
        window = TOKENS_PER_STEP * context
        self.encoder, self.head = linear(observations, size), linear(size, actions)
        self.returnToGo, self.action = linear(1, size), linear(actions, size)
        self.time, self.norm = linear(2 * len(FREQUENCIES), size), nn.LayerNorm(size)
        self.blocks = [Block(size, heads, window) for _ in range(layers)]
        numbered = {f"block{i}": block for i, block in enumerate(self.blocks)}
        self.layer = nn.ModuleDict({"embed": nn.Linear(size, size), **numbered, "norm": nn.RMSNorm(size, 1e-5)})
        distances = torch.arange(window)[:, None] - torch.arange(window)
        self.causal, self.places = distances >= 0, window - 1 - distances.clamp(min=0)
        self.frequencies = torch.tensor(FREQUENCIES)

    def forward(
        self,
        observation: torch.Tensor,
        action: torch.Tensor,
        return_to_go: torch.Tensor,
        step_count: torch.Tensor,
        is_first: torch.Tensor,
    ) -> torch.Tensor:
        phases = step_count * self.frequencies
        time = self.time(torch.cat([phases.sin(), phases.cos()], -1))
        contents = torch.stack([self.returnToGo(return_to_go), self.encoder(observation), self.action(action)], 2)
        x = self.layer["embed"](self.norm(contents + time[:, :, None]).flatten(1, 2))
        episode = is_first.cumsum(1).repeat_interleave(TOKENS_PER_STEP, 1)
        visible = (self.causal & (episode == episode.mT))[:, None]
        for block in self.blocks:
            x = block(x, visible, self.places)
        return self.head(self.layer["norm"](x[:, 1::TOKENS_PER_STEP]))

    def as_actor(self) -> TensorDictModule:
        """For actions within ±1, which it gives as `predicted`."""
        return TensorDictModule(Squashed(self), in_keys=list(KEYS), out_keys=["predicted"])

    def by_our_names(self) -> dict[str, nn.Parameter]:
        """A kernel is the transpose of ours."""
        return {
            name.replace("weight", "kernel" if parameter.dim() == 2 else "gain"): parameter
            for name, parameter in self.named_parameters()
        }


class Squashed(nn.Module):
    def __init__(self, network: TrajectoryTransformer) -> None:
        super().__init__()
        self.network = network

    def forward(self, *steps: torch.Tensor) -> torch.Tensor:
        return self.network(*steps).tanh()
