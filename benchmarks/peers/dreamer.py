"""DreamerV3 from TorchRL's networks and losses, and a whole update of it."""

import itertools
from collections.abc import Callable

import torch
from serve import Workload, compiled
from tensordict import TensorDict
from tensordict.nn import TensorDictModule, TensorDictModuleBase, TensorDictSequential
from torchrl.data import Composite, Unbounded
from torchrl.envs.model_based.dreamer import DreamerEnv
from torchrl.modules import MLP, RSSMPosteriorV3, RSSMPriorV3, RSSMRolloutV3, SymExpTwoHot
from torchrl.objectives import (
    DreamerV3ActorLoss,
    DreamerV3Loss,
    DreamerV3ModelLoss,
    DreamerV3ValueLoss,
    SoftUpdate,
    ValueEstimators,
)

STATE = ["belief", "state"]
GAMMA, LAMBDA, UNIFORM_SHARE, BATCHES = 0.997, 0.95, 0.01, 8


class Actor(TensorDictModuleBase):
    """What DreamerV3ActorLoss needs of a policy. Its actions are one-hot."""

    def __init__(self, body: torch.nn.Module) -> None:
        super().__init__()
        self.body, self.in_keys, self.out_keys = body, STATE, ["action"]

    def get_dist(self, steps: TensorDict) -> torch.distributions.Distribution:
        logits = self.body(steps["belief"], steps["state"])
        return torch.distributions.OneHotCategorical(logits=logits, validate_args=False)

    def forward(self, steps: TensorDict) -> TensorDict:
        return steps.set("action", self.get_dist(steps).sample())


class Networks(torch.nn.Module):
    """The networks of one agent. Every hidden layer and the belief are `width` wide."""

    def __init__(self, observations: int, actions: int, width: int, latents: int, classes: int, bins: int) -> None:
        super().__init__()
        self.actions, self.width, self.latent_size = actions, width, latents * classes
        shared = {"hidden_dim": width, "rnn_hidden_dim": width, "num_categoricals": latents, "num_classes": classes}
        self.prior = RSSMPriorV3(action_shape=(actions,), action_dim=actions, unimix=UNIFORM_SHARE, **shared)
        self.posterior = RSSMPosteriorV3(obs_embed_dim=width, unimix=UNIFORM_SHARE, **shared)
        self.encoder = MLP(observations, width, num_cells=[width], activation_class=torch.nn.SiLU)
        self.decoder, self.critic = self.on_state(observations, 2), self.on_state(bins, 2)
        self.reward, self.continuation = self.on_state(bins, 1), self.on_state(1, 1)
        # Ours end at symexp(±10), and TorchRL's at symexp(±20).
        self.two_hot = SymExpTwoHot(bins)
        places = (torch.arange(bins) * 2 - (bins - 1)) * 10 / (bins - 1)
        self.two_hot.bins.copy_(places.sign() * places.abs().expm1())

    def on_state(self, outputs: int, depth: int) -> MLP:
        cells = [self.width] * depth
        return MLP(self.width + self.latent_size, outputs, num_cells=cells, activation_class=torch.nn.SiLU)

    def heads(self) -> list[TensorDictModule]:
        """What DreamerV3ModelLoss reads of the next state, but for the observation."""
        reached = [("next", key) for key in STATE]
        return [
            TensorDictModule(self.reward, reached, [("next", "reward_logits")]),
            TensorDictModule(self.continuation, reached, [("next", "continue_pred")]),
        ]

    def as_number(self, network: MLP, key: str) -> TensorDictSequential:
        logits = f"{key}_logits"
        return TensorDictSequential(
            TensorDictModule(network, STATE, [logits]), TensorDictModule(self.two_hot, [logits], [key])
        )

    def loss(
        self, world_model: TensorDictModuleBase, actor: Actor, transition: Callable[..., object], horizon: int
    ) -> DreamerV3Loss:
        """The three losses with the paper's settings, which are not all TorchRL's defaults."""
        bins = self.two_hot.bins
        advance = TensorDictModule(transition, ["state", "belief", "action"], ["_", "state", "belief"])
        imagined = TensorDictSequential(advance, self.as_number(self.reward, "reward"))
        env = DreamerEnv(imagined, (self.latent_size,), (self.width,))
        env.observation_spec = Composite(state=Unbounded(self.latent_size), belief=Unbounded(self.width))
        env.state_spec = env.observation_spec.clone()
        env.action_spec, env.reward_spec = Unbounded(self.actions), Unbounded(1)
        goes_on = TensorDictSequential(
            TensorDictModule(self.continuation, STATE, ["continuation"]),
            TensorDictModule(torch.nn.Sigmoid(), ["continuation"], ["continuation"]),
        )
        critic = self.as_number(self.critic, "state_value")
        model_loss = DreamerV3ModelLoss(
            world_model,
            kl_mode="separate",
            unimix=UNIFORM_SHARE,
            lambda_continue=1.0,
            reco_symlog=False,
            num_reward_bins=len(bins),
            detach_output=False,
        )
        actor_loss = DreamerV3ActorLoss(
            actor, critic, env, continuation_model=goes_on, imagination_horizon=horizon, use_reinforce=True
        )
        actor_loss.make_value_estimator(ValueEstimators.TDLambda, gamma=GAMMA, lmbda=LAMBDA)
        value_loss = DreamerV3ValueLoss(critic, "two_hot", num_value_bins=len(bins), slow_critic_regularization=1.0)
        model_loss.reward_bins = value_loss.value_bins = bins
        return DreamerV3Loss(model_loss, actor_loss, value_loss, continuation_horizon=1 / (1 - GAMMA), lmbda=LAMBDA)


def symlog(x: torch.Tensor) -> torch.Tensor:
    return x.sign() * x.abs().log1p()


def dreamer(mode: str, sequences: int, time: int, horizon: int, **sizes: int) -> Workload:
    """Compiled, it has each step of the stored and of the imagined sequences as one graph."""
    networks = Networks(**sizes)
    prior_outputs = [("next", key) for key in ("prior_logits", "state", "belief")]
    rollout = RSSMRolloutV3(
        TensorDictModule(networks.prior, ["state", "belief", "action"], prior_outputs),
        TensorDictModule(
            networks.posterior,
            [("next", "belief"), ("next", "encoded_latents")],
            [("next", "posterior_logits"), ("next", "state")],
        ),
    )
    if mode == "compiled":
        rollout.compile_rollout("step")
    world_model = TensorDictSequential(
        TensorDictModule(symlog, [("next", "observation")], [("next", "pixels")]),
        TensorDictModule(networks.encoder, [("next", "pixels")], [("next", "encoded_latents")]),
        rollout,
        TensorDictModule(networks.decoder, [("next", key) for key in STATE], [("next", "reco_pixels")]),
        *networks.heads(),
    )
    transition = compiled(networks.prior) if mode == "compiled" else networks.prior
    loss = networks.loss(world_model, Actor(networks.on_state(networks.actions, 2)), transition, horizon)
    parameters = [parameter for parameter in loss.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, lr=3e-4, fused=True)
    targets = SoftUpdate(loss.value_loss, tau=0.02)

    def update(batch: TensorDict) -> None:
        optimizer.zero_grad()
        torch.stack([value for key, value in loss(batch).items() if key.startswith("loss")]).sum().backward()
        optimizer.step()
        targets.step()

    def make_batch() -> TensorDict:
        shape = (sequences, time)
        never = torch.zeros(*shape, 1, dtype=torch.bool)
        action = torch.eye(networks.actions)[torch.randint(networks.actions, shape)]
        state = {"state": torch.zeros(*shape, networks.latent_size), "belief": torch.zeros(*shape, networks.width)}
        outcome = {"observation": torch.randn(*shape, sizes["observations"]), "reward": torch.randn(*shape, 1)}
        ends = {"done": never, "terminated": never}
        return TensorDict({**state, "action": action, "is_init": never, "next": {**outcome, **ends}}, shape)

    batches = itertools.cycle([make_batch() for _ in range(BATCHES)])

    def prepare() -> Callable[[], None]:
        batch = next(batches).copy()
        return lambda: update(batch)

    return prepare
