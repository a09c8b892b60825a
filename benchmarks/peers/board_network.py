"""The network of apps/bench/src/search/board-network.ts in JAX, on the weights that it sends."""

from typing import Any

import jax
import jax.numpy as jnp

# For each part, the kernel and the bias of each layer.
Weights = dict[str, list[tuple[jax.Array, jax.Array]]]


def read_weights(sent: dict[str, list[list[Any]]]) -> Weights:
    def array(one: dict[str, Any]) -> jax.Array:
        return jnp.asarray(one["data"], jnp.float32).reshape(one["shape"])

    return {part: [(array(kernel), array(bias)) for kernel, bias in layers] for part, layers in sent.items()}


def planes(discs: jax.Array) -> jax.Array:
    below = jnp.pad((discs[:, 1:] * discs[:, :-1]).sum(-1), ((0, 0), (0, 1), (0, 0)))
    right = jnp.pad((discs[:, :, 1:] * discs[:, :, :-1]).sum(-1), ((0, 0), (0, 0), (0, 1)))
    own, other = discs[..., 0], discs[..., 1]
    return jnp.stack([own, other, below, right, 0.1 * own + 0.2 * other, jnp.ones_like(own)], -1)


def dense(layers: list[tuple[jax.Array, jax.Array]], x: jax.Array) -> jax.Array:
    for kernel, bias in layers[:-1]:
        x = jax.nn.relu(x @ kernel + bias)
    return x @ layers[-1][0] + layers[-1][1]


def evaluate(weights: Weights, discs: jax.Array, legal: jax.Array) -> tuple[jax.Array, jax.Array]:
    """From `[batch, 6, 7, 2]`, the mover's discs and the other's, to the logits and the mover's value."""
    [(kernel, bias)] = weights["convolution"]
    layout = ("NHWC", "HWIO", "NHWC")
    maps = jax.lax.conv_general_dilated(planes(discs.astype(jnp.float32)), kernel, (1, 1), "VALID", None, None, layout)
    board = jax.nn.relu(dense(weights["board"], jax.nn.relu(maps + bias).reshape(len(discs), -1)))
    features = jnp.concatenate([legal, board], -1)
    logits = jnp.where(legal, dense(weights["actor"], features), jnp.finfo(jnp.float32).min)
    return logits, jnp.tanh(dense(weights["critic"], features)[:, 0])
