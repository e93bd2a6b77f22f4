"""A model in JAX, and the plain loops of optax that its lanes must match."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

jax.config.update("jax_enable_x64", True)
UPDATES, BATCH, WARMUP, STEP = 12, 4, 5, 0.05

rows = 64
inputs = jnp.asarray(np.random.randn(rows, 3))
params = {"weight": np.random.randn(3, 2), "bias": np.random.randn(2)}


def loss(params: Any, batch: Any) -> Any:
    return jnp.mean((jnp.tanh(inputs[batch] @ params["weight"]) + params["bias"] - inputs[batch, :2]) ** 2)


def masked(learning_rate: Any, decay: float) -> Any:
    """Names the model's tensors, keeps its rate in its state, and reads a number in Python."""
    inner = optax.inject_hyperparams(optax.lion, static_args="mask")
    return inner(learning_rate, weight_decay=decay if decay > 0 else 0, mask={"weight": True, "bias": False})


def rate(k: Any) -> Any:
    return STEP * jnp.minimum(1, (k + 1.0) / WARMUP)


PLAIN = [optax.lamb(rate, weight_decay=0.1), optax.adafactor(rate, min_dim_size_to_factor=2), masked(rate, 0.5)]


def reference(seed: int) -> Any:
    """As an init, it gives the file's own start for 0, and otherwise the end of a plain loop."""
    if not seed:
        return params
    optimizer = PLAIN[seed - 1]

    def update(carried: Any, batch: Any) -> Any:
        x, state = carried
        updates, state = optimizer.update(jax.grad(loss)(x, batch), state, x)
        return (optax.apply_updates(x, updates), state), None

    batches = np.arange(UPDATES * BATCH).reshape(UPDATES, BATCH)
    return jax.jit(lambda: jax.lax.scan(update, (params, optimizer.init(params)), batches)[0][0])()
