"""Serves self-play of Connect Four with mctx's Gumbel search on pgx's rules. Compiling is not timed.

One jitted call searches and makes a move in every game. The tree holds pgx's bare game state, which is smaller than the
environment's state that pgx's AlphaZero example keeps there.
"""

from typing import Any

import jax
import jax.numpy as jnp
import mctx
from board_network import Weights, evaluate, read_weights
from pgx.connect_four import Game, GameState
from serve import Workload, serve

GAME = Game()


def judge(weights: Weights, states: GameState) -> tuple[jax.Array, jax.Array, jax.Array]:
    legal = jax.vmap(GAME.legal_action_mask)(states)
    return *evaluate(weights, jax.vmap(GAME.observe)(states, states.color), legal), legal


def expand(weights: Weights, _: jax.Array, moves: jax.Array, before: GameState) -> tuple[Any, GameState]:
    states = jax.vmap(GAME.step)(before, moves)
    logits, value, _ = judge(weights, states)
    over = jax.vmap(GAME.is_terminal)(states)
    output = mctx.RecurrentFnOutput(
        reward=(states.winner >= 0).astype(jnp.float32),
        discount=jnp.where(over, 0.0, -1.0),
        prior_logits=logits,
        value=jnp.where(over, 0.0, value),
    )
    return output, states


def new_games(count: int) -> GameState:
    return jax.vmap(lambda _: GAME.init())(jnp.arange(count))


def self_play(network: dict[str, Any], simulations: int, batch: int) -> Workload:
    weights = read_weights(network)

    def move(key: jax.Array, states: GameState) -> tuple[jax.Array, GameState, jax.Array]:
        key, own = jax.random.split(key)
        logits, value, legal = judge(weights, states)
        root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=states)
        found = mctx.gumbel_muzero_policy(weights, own, root, expand, simulations, invalid_actions=~legal)
        states = jax.vmap(GAME.step)(states, found.action)
        restart = jax.vmap(lambda state: jax.lax.cond(GAME.is_terminal(state), GAME.init, lambda: state))
        return key, restart(states), found.action_weights

    carried = [jax.random.key(0), new_games(batch)]
    compiled = jax.jit(move).lower(*carried).compile()

    def run() -> None:
        *carried[:], _ = jax.block_until_ready(compiled(*carried))

    return lambda: run


def evaluation(network: dict[str, Any], moves: list[int]) -> Workload:
    states = new_games(1)
    for move in moves:
        states = jax.vmap(GAME.step)(states, jnp.asarray([move]))
    logits, value, _ = jax.jit(judge)(read_weights(network), states)
    return lambda: lambda: [*jax.nn.softmax(logits[0]).tolist(), float(value[0])]


if __name__ == "__main__":
    serve({"self_play": self_play, "evaluation": evaluation}, ["mctx", "pgx", "jax"])
