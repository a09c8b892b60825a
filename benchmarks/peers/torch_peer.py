"""The whole SAC update in plain PyTorch, captured as one CUDA graph.

Like ours, a call copies its batch through pinned memory, launches the graph, and waits for the losses. The critics are
one batched network and Adam is fused, so that the graph has few kernels. Products are in float32 on both sides.
"""

import itertools
import math
from collections.abc import Callable, Sequence

import torch
from serve import Workload, serve
from torch.nn import functional

OBSERVATIONS, ACTIONS, HIDDEN, ROWS, BATCHES = 17, 6, 256, 256, 8
GAMMA, TAU = 0.99, 0.005
# A row holds the observation, the action, the next observation, the reward and whether the episode terminated.
WIDTHS = [OBSERVATIONS, ACTIONS, OBSERVATIONS, 1, 1]


def networks(count: int, inputs: int, outputs: int, device: str) -> list[torch.Tensor]:
    """The kernels and biases of some MLPs, stacked along a first axis."""
    return [
        ((torch.rand(count, rows, width, device=device) * 2 - 1) / math.sqrt(fan_in)).requires_grad_()
        for fan_in, width in itertools.pairwise([inputs, HIDDEN, HIDDEN, outputs])
        for rows in (fan_in, 1)
    ]


def forward(weights: Sequence[torch.Tensor], *inputs: torch.Tensor) -> torch.Tensor:
    x = (torch.cat(inputs, -1) if len(inputs) > 1 else inputs[0]).expand(len(weights[0]), -1, -1)
    for i in range(0, len(weights), 2):
        x = torch.baddbmm(weights[i + 1], x.relu() if i > 0 else x, weights[i])
    return x


def sac_update(device: str) -> Callable[[torch.Tensor], torch.Tensor]:
    """A function that learns from a batch, and returns the three losses."""
    actor = networks(1, OBSERVATIONS, 2 * ACTIONS, device)
    critics = networks(2, OBSERVATIONS + ACTIONS, 1, device)
    frozen = [weight.detach() for weight in critics]
    targets = [weight.clone() for weight in frozen]
    log_alpha = torch.zeros((), device=device, requires_grad=True)
    optimizer = torch.optim.Adam([*actor, *critics, log_alpha], lr=3e-4, fused=True, capturable=device == "cuda")

    def sample(observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        loc, raw_scale = forward(actor, observation)[0].chunk(2, -1)
        scale, noise = functional.softplus(raw_scale), torch.randn_like(loc)
        unsquashed = loc + scale * noise
        log_slope = 2 * (math.log(2) - unsquashed - functional.softplus(-2 * unsquashed))
        log_prob = -0.5 * (noise.square() + math.log(2 * math.pi)) - scale.log() - log_slope
        return unsquashed.tanh(), log_prob.sum(-1, keepdim=True)

    def update(batch: torch.Tensor) -> torch.Tensor:
        observation, action, following, reward, terminated = batch.split(WIDTHS, -1)
        with torch.no_grad():
            alpha = log_alpha.exp()
            next_action, next_log_prob = sample(following)
            next_value = forward(targets, following, next_action).amin(0) - alpha * next_log_prob
            target = reward + GAMMA * (1 - terminated) * next_value
        chosen, log_prob = sample(observation)
        critic_loss = (forward(critics, observation, action) - target).square().sum(0).mean()
        actor_loss = (alpha * log_prob - forward(frozen, observation, chosen).amin(0)).mean()
        alpha_loss = -log_alpha * (log_prob.detach().mean() - ACTIONS)
        losses = torch.stack([critic_loss, actor_loss, alpha_loss])
        optimizer.zero_grad()
        losses.sum().backward()
        optimizer.step()
        torch._foreach_lerp_(targets, frozen, TAU)
        return losses.detach()

    return update


def make_batch() -> torch.Tensor:
    batch = torch.randn(ROWS, sum(WIDTHS))
    _, action, _, _, terminated = batch.split(WIDTHS, -1)
    action.uniform_(-1, 1)
    terminated.zero_()
    return batch


def sac() -> Workload:
    assert torch.cuda.is_available(), "this PyTorch has no GPU; install a CUDA build of it"
    update = sac_update("cuda")
    sent, received = make_batch().pin_memory(), torch.zeros(3).pin_memory()
    batch = sent.cuda()

    def step() -> None:
        batch.copy_(sent, non_blocking=True)
        received.copy_(update(batch), non_blocking=True)

    # The optimizer's state and the libraries' workspaces must exist before the capture, made on a side stream.
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])

    # A graph keeps nothing alive, so this holds on to the step, and through it to the weights.
    def replay(_step: Callable[[], None] = step) -> None:
        sent.copy_(next(batches))
        graph.replay()
        torch.cuda.synchronize()

    return lambda: replay


if __name__ == "__main__":
    serve({"sac": sac}, ["torch"])
