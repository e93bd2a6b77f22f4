"""A transformation of optax. It is made anew inside each compiled update, so that its rate may change."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import pickle
from collections.abc import Callable
from typing import Any

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np
import optax

from .effects import Effects
from .errors import ModelError
from .jax_model import JaxModel
from .model import Floats, Model
from .objective import Objective
from .optimizers import Closure, Optimizer, Settings, Update, is_saved

Fixed = tuple[tuple[str, Any], ...]  # the settings that compiled code holds as constants

# The ways to run an update. A later one is slower, and lets the factory read more of its numbers in Python.
TRACING_ALL, TRACING_THE_RATE, PLAINLY = range(3)


def is_key(leaf: Any) -> bool:
    return hasattr(leaf, "dtype") and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key)


def is_injected(node: Any) -> bool:
    return hasattr(node, "hyperparams") and hasattr(node, "_replace")


def leaves_of(state: Any) -> list[Any]:
    return [jax.random.key_data(leaf) if is_key(leaf) else leaf for leaf in jax.tree.leaves(state)]


def restored(fresh: Any, leaves: list[Any]) -> Any:
    """A state like `fresh` with these leaves, but for the numbers that inject_hyperparams keeps there."""
    likes, structure = jax.tree.flatten(fresh)
    if len(likes) != len(leaves):
        raise ModelError("the state has another structure than init gives it")
    state = structure.unflatten(
        jax.random.wrap_key_data(leaf, impl=jax.random.key_impl(like)) if is_key(like) else leaf
        for like, leaf in zip(likes, leaves)
    )

    def renewed(new: Any, old: Any) -> Any:
        return old._replace(hyperparams=new.hyperparams) if is_injected(new) else old

    return jax.tree.map(renewed, fresh, state, is_leaf=is_injected)


class OptaxOptimizer(Optimizer):
    rate = "learning_rate"

    def __init__(self, factory: Any, model: Model, effects: Effects, objective: Objective | None) -> None:
        super().__init__(factory, model, effects, objective)
        self.way = TRACING_ALL
        self.compiled = jax.jit(self.apply, static_argnums=0)
        self.precise: Callable[[], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext
        if model.precision == "float64" and not isinstance(model, JaxModel):
            enable_x64 = jax.enable_x64 if hasattr(jax, "enable_x64") else jax.experimental.enable_x64
            self.precise = functools.partial(enable_x64, True)

    def takes_closure(self) -> bool:
        return True

    def tree(self, x: Any) -> Any:
        """params as the model has them; by name for PyTorch's, and one array for any other."""
        if isinstance(self.model, JaxModel):
            return self.model.tree.trained(self.model.weights(x))
        tensors = self.model.tensors
        ends = list(itertools.accumulate(math.prod(shape) for _, shape in tensors))
        named = {name: part.reshape(shape) for (name, shape), part in zip(tensors, jnp.split(x, ends[:-1]))}
        return named if self.model.library == "PyTorch" else named["x"]

    def vector(self, params: Any) -> Any:
        in_torch = self.model.library == "PyTorch"
        leaves = [params[name] for name, _ in self.model.tensors] if in_torch else jax.tree.leaves(params)
        return jnp.concatenate([leaf.ravel() for leaf in leaves])

    def apply(self, fixed: Fixed, traced: Settings, x: Any, v: Any, leaves: Any, extra: Settings) -> tuple[Any, Any]:
        transformation = self.factory(**dict(fixed), **traced)
        if not hasattr(transformation, "init") or not hasattr(transformation, "update"):
            raise ModelError(f"it must give a GradientTransformation, not {type(transformation).__name__}")
        params = self.tree(x)
        state = transformation.init(params)
        state = state if leaves is None else restored(state, leaves)
        updates, state = transformation.update(self.tree(v), state, params, **extra)
        return self.vector(optax.apply_updates(params, updates)), leaves_of(state)

    def run(self, way: int, update: Update, extra: Settings) -> tuple[Any, Any]:
        settings = self.typed(update.settings)
        traced = {name: value for name, value in settings.items() if type(value) is float and way == TRACING_ALL}
        fixed = tuple((name, value) for name, value in settings.items() if name not in traced)
        leaves = update.state
        if is_saved(leaves):
            leaves = pickle.loads(leaves) if leaves else None
        traced[self.rate] = float(update.step)
        if way != PLAINLY:
            return self.compiled(fixed, traced, update.x, update.v, leaves, extra)
        x, v, leaves = jax.tree.map(jnp.asarray, (update.x, update.v, leaves))
        return self.apply(fixed, traced, x, v, leaves, extra)

    def update(self, update: Update, closure: Closure | None) -> tuple[Floats, Any]:
        extra = {} if closure is None else {"value": closure(update.x)[0]}
        with self.precise():
            for way in range(self.way, PLAINLY + 1):
                try:
                    x, leaves = self.run(way, update, extra)
                except Exception as error:
                    if way != PLAINLY:  # which raises it again, with the user's traceback
                        continue
                    if isinstance(error, TypeError) and "value_fn" in str(error):
                        raise ModelError("it needs value_fn, and gets only the gradient and value") from None
                    raise
                self.way = way
                break
            # A saved leaf loses its weak type, so a kept one must too.
            leaves = [np.asarray(leaf) if getattr(leaf, "weak_type", True) else leaf for leaf in leaves]
            return np.asarray(x, self.model.wire), leaves

    def save(self, state: list[Any]) -> bytes:
        return pickle.dumps([np.asarray(leaf) for leaf in state], protocol=5)
