"""Records what mctx's two policies find in small fixed games into mctx.json, beside this file.

A game is a table of positions, each with an evaluation and with a reward and a next position for each legal move. Its
numbers are whole multiples of 1 / UNIT, which float32 holds exactly. Two choices keep rounding out of the decisions:
mctx runs in float64, and no two moves of a position have the same logit, since mctx breaks ties with noise.
"""

import functools
import json
import random
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import mctx
import numpy as np

jax.config.update("jax_enable_x64", True)

UNIT = 4096
POSITIONS = 10
# The first positions of each game are searched. Position 0 has every move, and position 1 has only one.
ROOTS = 5
OVER = -1
NARROW, WIDE = 4, 18

# The number of moves, the simulations and pb_c_init.
PUCT = [(NARROW, 2, 1.25), (NARROW, 13, 1.25), (NARROW, 200, 1.25), (WIDE, 50, 3.0), (WIDE, 200, 1.25)]
# The number of moves, the simulations, max_num_considered_actions and value_scale.
GUMBEL = [
    (NARROW, 2, 16, 0.1),
    (NARROW, 7, 3, 0.1),
    (NARROW, 10, 1, 0.1),
    (NARROW, 33, 2, 1.0),
    (NARROW, 200, 16, 0.1),
    (WIDE, 8, 16, 0.1),
    (WIDE, 32, 5, 0.1),
    (WIDE, 200, 16, 0.1),
]


@dataclass
class Move:
    logit: int
    reward: int
    to: int
    again: bool


@dataclass
class Position:
    value: int
    # None for an illegal move.
    moves: list[Move | None]


@dataclass
class Game:
    players: int
    # Whether any move may earn points. Otherwise the last one wins, loses or draws.
    scored: bool
    discount: float
    positions: list[Position]


def draw_game(rng: random.Random, moves: int, players: int, scored: bool, discount: float) -> Game:
    def move(logit: int) -> Move:
        to = OVER if rng.random() < 0.15 else rng.randrange(POSITIONS)
        outcome = rng.choice([-UNIT, 0, UNIT]) if to == OVER else 0
        return Move(logit, rng.randint(-UNIT, UNIT) if scored else outcome, to, players == 1 or rng.random() < 0.15)

    def position(count: int) -> Position:
        legal = rng.sample(range(moves), count)
        logits = rng.sample(range(-2 * UNIT, 2 * UNIT), moves)
        return Position(rng.randint(-UNIT, UNIT), [move(logits[i]) if i in legal else None for i in range(moves)])

    counts = [moves, 1, *(rng.randint(2, moves) for _ in range(POSITIONS - 2))]
    return Game(players, scored, discount, [position(count) for count in counts])


class Tables(NamedTuple):
    """A game as arrays, `[positions]` or `[positions, moves]`."""

    value: jax.Array
    illegal: jax.Array
    logits: jax.Array
    reward: jax.Array
    to: jax.Array
    # 0 for a move that ends the game, and negative for one that hands the turn over.
    discount: jax.Array


def tables(game: Game) -> Tables:
    def column(read: Any, illegal: object) -> jax.Array:
        return jnp.asarray(np.array([[read(m) if m else illegal for m in each.moves] for each in game.positions]))

    return Tables(
        value=jnp.asarray(np.array([each.value / UNIT for each in game.positions])),
        illegal=column(lambda _: 0.0, 1.0),
        logits=column(lambda m: m.logit / UNIT, np.finfo(np.float64).min),
        reward=column(lambda m: m.reward / UNIT, 0.0),
        to=column(lambda m: max(m.to, 0), 0),
        discount=column(lambda m: 0.0 if m.to == OVER else game.discount * (1 if m.again else -1), 0.0),
    )


def step(game: Tables, _: jax.Array, action: jax.Array, at: jax.Array) -> tuple[mctx.RecurrentFnOutput, jax.Array]:
    to = game.to[at, action]
    reward, discount = game.reward[at, action], game.discount[at, action]
    output = mctx.RecurrentFnOutput(
        reward=reward, discount=discount, prior_logits=game.logits[to], value=game.value[to]
    )
    return output, to


def search(policy: Any, simulations: int, game: Tables, key: jax.Array, **options: Any) -> mctx.PolicyOutput:
    root = mctx.RootFnOutput(prior_logits=game.logits[:ROOTS], value=game.value[:ROOTS], embedding=jnp.arange(ROOTS))
    return policy(game, key, root, step, simulations, invalid_actions=game.illegal[:ROOTS], **options)


def rounded(array: jax.Array, digits: int) -> list[list[float]]:
    return [[round(x, digits) or 0 for x in row] for row in np.asarray(array).tolist()]


def findings(output: mctx.PolicyOutput) -> dict[str, object]:
    return {
        "visits": np.asarray(output.search_tree.children_visits)[:, 0].tolist(),
        "weights": rounded(output.action_weights, 9),
        "actions": output.action.tolist(),
    }


def main() -> None:
    rng = random.Random(0)
    kinds = [(1, True, 0.9), (2, True, 1.0), (2, False, 0.997)]
    games = [draw_game(rng, moves, *kind) for moves in (NARROW, WIDE) for kind in kinds]

    def games_with(moves: int) -> list[tuple[int, Tables]]:
        return [(i, tables(game)) for i, game in enumerate(games) if len(game.positions[0].moves) == moves]

    cases: list[dict[str, object]] = []
    for moves, simulations, exploration in PUCT:
        options: dict[str, Any] = {"dirichlet_fraction": 0.0, "temperature": 0.0, "pb_c_init": exploration}
        run = jax.jit(functools.partial(search, mctx.muzero_policy, simulations, **options))
        for i, game in games_with(moves):
            method = {"kind": "puct", "exploration": exploration}
            output = run(game, jax.random.key(len(cases)))
            cases.append({"game": i, "simulations": simulations, "method": method, **findings(output)})

    for moves, simulations, considered, scale in GUMBEL:
        transform = functools.partial(mctx.qtransform_completed_by_mix_value, value_scale=scale)
        options = {"max_num_considered_actions": considered, "qtransform": transform}
        run = jax.jit(functools.partial(search, mctx.gumbel_muzero_policy, simulations, **options))
        for i, game in games_with(moves):
            for noise in (0.0, 1.0):
                method = {"kind": "gumbel", "considered": considered, "valueScale": scale, "noise": noise}
                output = run(game, jax.random.key(len(cases)), gumbel_scale=noise)
                drawn = {"gumbels": rounded(output.search_tree.extra_data.root_gumbel, 7)} if noise else {}
                cases.append({"game": i, "simulations": simulations, "method": method, **findings(output), **drawn})

    recorded = {"mctx": version("mctx"), "unit": UNIT, "games": [asdict(game) for game in games], "cases": cases}
    Path(__file__).with_name("mctx.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
