"""Records TorchRL's DreamerV3 losses and their gradients into dreamer.json. Run it with PYTHONPATH=benchmarks/peers.

The networks and the eight terms are TorchRL's. This script does the following itself:

- It runs the networks along the stored steps, since TorchRL stores an episode's last observation as a step of its own.
- It counts a trajectory's first state as going on, since an action was taken there. TorchRL predicts whether it does.
- It adds the cross-entropy of the action mask, which neither TorchRL nor the paper has.

Every draw is the same for all rows and steps, so that their order does not matter.
"""

import itertools
import json
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import torchrl
from dreamer import GAMMA, LAMBDA, STATE, Actor, Networks, symlog
from tensordict import TensorDict
from tensordict.nn import TensorDictModule, TensorDictSequential
from torch.distributions import Distribution, Independent, Normal, OneHotCategorical

SIZES = {"observations": 2, "actions": 3, "width": 3, "latents": 2, "classes": 3, "bins": 9}
SEQUENCES, TIME, STARTS, HORIZON = 3, 4, 3, 3
NOISE = {"latents": [0.35, 0.7], "actions": [0.3, 0.5, 0.6], "normal": [0.4, -1.5, 0.9]}
RANGE = {"low": -2.0, "high": 3.0}
# The slow critic's weights are this times the critic's.
SLOW_SHARE = 0.9


class MaskedActor(Actor):
    def __init__(self, body: torch.nn.Module, legality: torch.nn.Module) -> None:
        super().__init__(body)
        self.legality = legality

    def get_dist(self, steps: TensorDict) -> Distribution:
        state = [steps[key] for key in STATE]
        legal = self.legality(*state)
        allowed = (legal >= 0) | (legal == legal.amax(-1, keepdim=True))
        return OneHotCategorical(logits=self.body(*state).masked_fill(~allowed, -1e9))

    def forward(self, steps: TensorDict) -> TensorDict:
        scores = self.get_dist(steps).logits - (-torch.tensor(NOISE["actions"]).log()).log()
        return steps.set("action", torch.eye(SIZES["actions"])[scores.argmax(-1)])


class NormalActor(Actor):
    def get_dist(self, steps: TensorDict) -> Distribution:
        return Independent(Normal(self.body(*(steps[key] for key in STATE)), 1.0), 1)

    def forward(self, steps: TensorDict) -> TensorDict:
        return steps.set("action", self.get_dist(steps).mean + torch.tensor(NOISE["normal"]))


def layers(name: str, network: torch.nn.Module) -> dict[str, torch.Tensor]:
    dense = [layer for layer in network.modules() if isinstance(layer, torch.nn.Linear)]
    return {
        f"{name}.{i}.{key}": value
        for i, layer in enumerate(dense)
        for key, value in (("kernel", layer.weight), ("bias", layer.bias))
    }


def by_our_names(networks: Networks, actor: Actor) -> dict[str, torch.Tensor]:
    parts = {key: getattr(networks, key) for key in ("encoder", "decoder", "reward", "continuation", "critic")}
    parts |= {
        "dynamics.input": networks.prior.action_state_projector,
        "dynamics.prior": networks.prior.rnn_to_prior_projector,
        "dynamics.posterior": networks.posterior,
        "actor": actor.body,
        **({"legality": actor.legality} if isinstance(actor, MaskedActor) else {}),
    }
    cell = networks.prior.rnn
    return {
        **{key: value for name, part in parts.items() for key, value in layers(name, part).items()},
        **{"dynamics.cell.kernel": cell.weight_ih, "dynamics.cell.recurrentKernel": cell.weight_hh},
        **{"dynamics.cell.bias": cell.bias_ih, "dynamics.cell.recurrentBias": cell.bias_hh},
    }


def random(*shape: int) -> torch.Tensor:
    return torch.randn(*shape).round(decimals=2)


def listed(tensor: torch.Tensor) -> Any:
    """Seven digits are all that a float32 has."""
    return json.loads(json.dumps(tensor.tolist()), parse_float=lambda text: float(f"{float(text):.7g}"))


def stored_steps(discrete: bool) -> TensorDict:
    """The first sequence has an episode that terminates, and the second one that is cut off."""
    shape = (SEQUENCES, TIME)
    first, terminated = torch.zeros(2, *shape, 1, dtype=torch.bool)
    first[0, 2] = terminated[0, 1] = first[1, 3] = True
    seen = 2 * random(SEQUENCES, TIME + 1, SIZES["observations"])
    done = first.roll(-1, 1)
    after = torch.where(done, random(*shape, SIZES["observations"]), seen[:, 1:])
    actions = SIZES["actions"]
    action = torch.eye(actions)[torch.randint(actions, shape)] if discrete else random(*shape, actions)
    mask = (action > 0) | (random(*shape, actions) > 0)
    outcome = {"observation": after, "reward": 5 * random(*shape, 1), "terminated": terminated, "done": done}
    return TensorDict(
        {"observation": seen[:, :-1], "mask": mask, "action": action, "first": first, "next": outcome}, shape
    )


def replay_loss(value_loss: Any, steps: TensorDict, returns: torch.Tensor) -> torch.Tensor:
    """TorchRL's, on each part of an episode, followed by the state that it leads to."""
    steps["bootstrap"] = returns
    value_loss.value_model(steps["next"])
    total = torch.zeros(())
    for row in steps:
        ends = [t + 1 for t in range(STARTS) if t == STARTS - 1 or row["next", "done"][t]]
        for start, end in itertools.pairwise([0, *ends]):
            part, last = row[start:end], row["next"][end - 1 : end]
            path = {key: torch.cat([part[key], last[key]]) for key in STATE}
            path["bootstrap"] = torch.cat([part["bootstrap"], last["state_value"].detach()])
            for key in ("reward", "done", "terminated"):
                path["next", key] = torch.cat([torch.zeros_like(last[key]), part["next", key]])
            episode = TensorDict(path, [end - start + 1])[None]
            terms = value_loss.replay_value_loss(episode, horizon=1 / (1 - GAMMA), lmbda=LAMBDA)
            total = total + terms["loss_replay_value"] * (end - start)
    return total / steps.numel()


def record(discrete: bool) -> dict[str, object]:
    networks = Networks(**SIZES)
    body = networks.on_state(SIZES["actions"], 2)
    actor = MaskedActor(body, networks.on_state(SIZES["actions"], 1)) if discrete else NormalActor(body)
    variables = by_our_names(networks, actor)
    for variable in variables.values():
        variable.data = random(*variable.shape)
    for head in (networks.reward, networks.critic):
        # The outer bins stand for vast numbers, and a trained head gives them little weight.
        head[-1].bias.data -= 4 * (torch.arange(SIZES["bins"]) - SIZES["bins"] / 2).abs()
        head[-1].weight.data /= 4
    networks.continuation[-1].bias.data += 2

    def transition(state: torch.Tensor, belief: torch.Tensor, action: torch.Tensor) -> Any:
        return networks.prior(state, belief, action.clamp(-1, 1))

    def explain(steps: TensorDict) -> TensorDict:
        belief, explained = torch.zeros(SEQUENCES, SIZES["width"]), []
        for step in steps.unbind(1):
            step["belief"] = belief.masked_fill(step["first"], 0)
            _, step["state"] = networks.posterior(step["belief"], networks.encoder(symlog(step["observation"])))
            prior, _, belief = transition(step["state"], step["belief"], step["action"])
            posterior, state = networks.posterior(belief, networks.encoder(symlog(step["next", "observation"])))
            step["next"].update(
                {"belief": belief, "state": state, "prior_logits": prior, "posterior_logits": posterior}
            )
            step["next", "pixels"] = symlog(step["observation"])
            step["next", "reco_pixels"] = networks.decoder(step["belief"], step["state"])
            explained.append(step)
        return TensorDictSequential(*networks.heads())(torch.stack(explained, 1))

    def goes_on(belief: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
        chance = networks.continuation(belief, state).sigmoid()
        return torch.ones_like(chance) if belief.shape[1] == 1 else chance

    loss = networks.loss(TensorDictSequential(), actor, transition, HORIZON)
    loss.model_loss.__dict__["world_model"] = explain
    loss.actor_loss.__dict__["continuation_model"] = TensorDictModule(goes_on, STATE, ["continuation"])
    for end, value in RANGE.items():
        getattr(loss.actor_loss.retnorm, end).fill_(value)
    for key, slow in loss.value_loss.target_value_model_params.items(True, True):
        if key[-1] != "bins":
            slow.data *= SLOW_SHARE

    batch = stored_steps(discrete)
    model, steps = loss.model_loss(batch.clone())
    steps["next", "reward"] = batch["next", "reward"]
    starts = steps[:, -STARTS:].copy()
    policy, imagined = loss.actor_loss(starts.select(*STATE).reshape(-1))
    returns = imagined["lambda_target"][:, 0].reshape(SEQUENCES, STARTS, 1)
    losses = {
        "observation": model["loss_model_reco"],
        "reward": model["loss_model_reward"],
        "continuation": model["loss_model_continue"],
        "dynamics": model["loss_model_dynamic"],
        "representation": model["loss_model_representation"],
        "actor": policy["loss_actor"],
        "critic": loss.value_loss(imagined.detach())[0]["loss_value"],
        "replayCritic": loss.replay_value_loss_weight * replay_loss(loss.value_loss, starts, returns),
    }
    if discrete:
        legal = actor.legality(steps["belief"], steps["state"])
        errors = torch.nn.functional.binary_cross_entropy_with_logits(legal, batch["mask"].float(), reduction="none")
        losses["observation"] = losses["observation"] + errors.sum(-1).mean()
    total = torch.stack([term.squeeze() for term in losses.values()]).sum()
    gradients = torch.autograd.grad(total, list(variables.values()))
    return {
        "variables": {key: listed(value.t()) for key, value in variables.items()},
        "batch": {
            "features": listed(batch["observation"]),
            **({"actionMask": listed(batch["mask"])} if discrete else {}),
            "action": listed(batch["action"].argmax(-1) if discrete else batch["action"]),
            "isFirst": listed(batch["first"]),
            **{key: listed(batch["next", key]) for key in ("observation", "reward", "terminated")},
        },
        "losses": {key: listed(term.squeeze()) for key, term in losses.items()},
        "range": {end: listed(policy[f"return_{end}"]) for end in RANGE},
        "gradients": {key: listed(gradient.t()) for key, gradient in zip(variables, gradients, strict=True)},
    }


def main() -> None:
    torch.manual_seed(0)
    with patch.object(torch, "rand", lambda shape, device: torch.tensor(NOISE["latents"]).expand(shape)):
        cases = {"discrete": record(True), "continuous": record(False)}
    settings = {"sizes": SIZES, "starts": STARTS, "horizon": HORIZON, "noise": NOISE, "range": RANGE}
    settings["slowShare"] = SLOW_SHARE
    text = json.dumps({"torchrl": torchrl.__version__, **settings, "cases": cases}, separators=(",", ":"))
    Path(__file__).with_name("dreamer.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
