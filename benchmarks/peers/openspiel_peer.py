"""Serves self-play of Connect Four with the search, the evaluator and the cache of OpenSpiel's Python AlphaZero.

Its wheel cannot give the C++ search a network: pyspiel.Evaluator has no constructor. The Python search evaluates one
position at a time. Unlike OpenSpiel's own model, the network here is jitted, and answers with plain numbers.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pyspiel
from board_network import evaluate, read_weights
from open_spiel.python.algorithms import mcts
from open_spiel.python.algorithms.alpha_zero.evaluator import AlphaZeroEvaluator
from serve import Workload, serve

GAME = pyspiel.load_game("connect_four")


class Model:
    def __init__(self, network: dict[str, Any]) -> None:
        weights = read_weights(network)

        def predict(observation: jax.Array, legal: jax.Array) -> jax.Array:
            # The planes are the first player's discs, the second's and the empty cells, from the bottom row up.
            discs = observation.reshape(3, 6, 7)[:2, ::-1].transpose(1, 2, 0)
            own_first = jnp.where(discs.sum() % 2 == 0, discs, discs[..., ::-1])
            logits, value = evaluate(weights, own_first[None], legal[None] > 0)
            # The evaluator reads the value as the first player's.
            return jnp.append(jax.nn.softmax(logits[0]), jnp.where(discs.sum() % 2 == 0, value, -value))

        self.predict = jax.jit(predict)

    def inference(self, observation: np.ndarray, legal: np.ndarray) -> tuple[float, list[float]]:
        *policy, value = np.asarray(self.predict(observation, legal)).tolist()
        return value, policy


def self_play(network: dict[str, Any], simulations: int, batch: int) -> Workload:
    assert batch == 1
    rng = np.random.RandomState(0)
    bot = mcts.MCTSBot(
        GAME,
        uct_c=2,
        max_simulations=simulations,
        evaluator=AlphaZeroEvaluator(GAME, Model(network)),
        solve=False,
        random_state=rng,
        child_selection_fn=mcts.SearchNode.puct_value,
        dirichlet_noise=(0.25, 1),
    )
    state = GAME.new_initial_state()

    def run() -> None:
        nonlocal state
        children = bot.mcts_search(state).children
        visits = np.array([child.explore_count for child in children])
        state.apply_action(children[rng.choice(len(children), p=visits / visits.sum())].action)
        if state.is_terminal():
            state = GAME.new_initial_state()

    return lambda: run


def evaluation(network: dict[str, Any], moves: list[int]) -> Workload:
    state = GAME.new_initial_state()
    for move in moves:
        state.apply_action(move)
    evaluator = AlphaZeroEvaluator(GAME, Model(network))
    return lambda: lambda: [*(p for _, p in evaluator.prior(state)), evaluator.evaluate(state)[state.current_player()]]


if __name__ == "__main__":
    serve({"self_play": self_play, "evaluation": evaluation}, ["open_spiel", "jax"])
