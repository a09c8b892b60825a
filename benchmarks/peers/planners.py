"""One action of TorchRL's CEM and MPPI planners, over a model that is a small network."""

import torch
from serve import Workload, compiled
from tensordict import TensorDict, TensorDictBase
from tensordict.nn import TensorDictModule
from torchrl.data import Bounded, Composite, Unbounded
from torchrl.envs import ModelBasedEnvBase
from torchrl.modules import MLP, CEMPlanner, MPPIPlanner

OBSERVATIONS, ACTIONS = 17, 6


class Imagined(ModelBasedEnvBase):
    """The network predicts the change of the state, and the reward."""

    def __init__(self, mode: str) -> None:
        network = MLP(OBSERVATIONS + ACTIONS, OBSERVATIONS + 1, num_cells=[64, 64], activation_class=torch.nn.ReLU)

        def step(state: torch.Tensor, action: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
            change, reward = network(torch.cat([state, action], -1)).split([OBSERVATIONS, 1], -1)
            return state + change, reward

        model = compiled(step) if mode == "compiled" else step
        super().__init__(TensorDictModule(model, in_keys=["state", "action"], out_keys=["state", "reward"]))
        self.observation_spec = Composite(state=Unbounded((OBSERVATIONS,)))
        self.state_spec = Composite(state=Unbounded((OBSERVATIONS,)))
        self.action_spec = Bounded(-1, 1, (ACTIONS,))
        self.reward_spec = Unbounded((1,))

    def _reset(self, tensordict: TensorDictBase) -> TensorDict:
        return TensorDict({"state": torch.randn(OBSERVATIONS)}, [])


def plan(method: str, mode: str, elites: int, horizon: int, candidates: int, iterations: int) -> Workload:
    env = Imagined(mode)
    sizes = {"planning_horizon": horizon, "optim_steps": iterations, "num_candidates": candidates, "top_k": elites}
    # MPPI ranks by the first step's advantage, which here is the plan's return.
    returns = TensorDictModule(
        lambda reward: reward.sum(-2, keepdim=True).expand_as(reward),
        in_keys=[("next", "reward")],
        out_keys=["advantage"],
    )
    planner = CEMPlanner(env, **sizes) if method == "cem" else MPPIPlanner(env, returns, temperature=1.0, **sizes)
    start = env.reset()

    def act() -> None:
        with torch.no_grad():
            planner(start.copy())

    return lambda: act
