"""Records Stable-Baselines3's state-dependent noise into gsde.json, beside this file.

The mean, the features, the log deviations, the action and the standard normal noise are wave(0) to wave(4); see
record_images.py. The gradients are those of the sum of the log-probabilities.
"""

import json
from pathlib import Path

import stable_baselines3
from record_images import sampled, wave
from stable_baselines3.common.distributions import StateDependentNoiseDistribution

ROWS, FEATURES, ACTIONS = 4, 3, 2


def record(squash: bool, learn_features: bool) -> dict[str, object]:
    shapes = {"mean": (ROWS, ACTIONS), "features": (ROWS, FEATURES), "logScale": (FEATURES, ACTIONS)}
    inputs = {name: wave(n, *shape).requires_grad_() for n, (name, shape) in enumerate(shapes.items())}
    policy = StateDependentNoiseDistribution(ACTIONS, squash_output=squash, learn_features=learn_features)
    policy.proba_distribution(inputs["mean"], inputs["logScale"], inputs["features"])
    policy.exploration_matrices = wave(4, ROWS, FEATURES, ACTIONS) * inputs["logScale"].exp()
    log_prob = policy.log_prob(0.9 * wave(3, ROWS, ACTIONS))
    log_prob.sum().backward()
    action = policy.sample()
    gradients = {name: sampled(0 * x if x.grad is None else x.grad) for name, x in inputs.items()}
    acted = {"action": sampled(action), "actionLogProb": sampled(policy.log_prob(action))}
    return {"logProb": sampled(log_prob), "gradients": gradients, "acted": acted}


def main() -> None:
    cases = {"ppo": record(squash=False, learn_features=False), "sac": record(squash=True, learn_features=True)}
    text = json.dumps({"stable-baselines3": stable_baselines3.__version__, "cases": cases})
    Path(__file__).with_name("gsde.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
