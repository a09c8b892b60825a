"""The network of apps/bench/src/search/tower.ts in JAX, on the weights that it sends."""

from typing import Any

import jax
import jax.numpy as jnp

# For each part, the kernel and the bias of each layer.
Weights = dict[str, list[tuple[jax.Array, jax.Array]]]


def read_weights(sent: dict[str, list[list[Any]]]) -> Weights:
    def array(one: dict[str, Any]) -> jax.Array:
        return jnp.asarray(one["data"], jnp.float32).reshape(one["shape"])

    return {part: [(array(kernel), array(bias)) for kernel, bias in layers] for part, layers in sent.items()}


def convolve(maps: jax.Array, kernel: jax.Array, bias: jax.Array) -> jax.Array:
    return jax.lax.conv_general_dilated(maps, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")) + bias


def dense(layers: list[tuple[jax.Array, jax.Array]], x: jax.Array) -> jax.Array:
    for kernel, bias in layers[:-1]:
        x = jax.nn.relu(x @ kernel + bias)
    return x @ layers[-1][0] + layers[-1][1]


def evaluate(weights: Weights, discs: jax.Array, legal: jax.Array) -> tuple[jax.Array, jax.Array]:
    """From `[batch, 6, 7, 2]`, the mover's discs and the other's, to the logits and the mover's value."""
    first, *later = weights["tower"]
    planes = jnp.concatenate([discs.astype(jnp.float32), jnp.ones((*discs.shape[:3], 1))], -1)
    maps = jax.nn.relu(convolve(planes, *first))
    for layer in later:
        maps = jax.nn.relu(maps + convolve(maps, *layer))
    cells = jax.nn.relu(dense(weights["cells"], maps)).reshape(len(discs), -1)
    features = jax.nn.relu(dense(weights["board"], cells))
    logits = jnp.where(legal, dense(weights["actor"], features), jnp.finfo(jnp.float32).min)
    return logits, jnp.tanh(dense(weights["critic"], features)[:, 0])
