"""A pytree of JAX's arrays and its loss."""

from __future__ import annotations

import contextlib
import functools
import itertools
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import checkify

from .effects import Effects, Generator, content
from .errors import ModelError, TooDynamic
from .jax_trees import tree_of
from .model import Answer, Batch, Compiled, Floats, Kind, Model, Tensor, scalar
from .places import Place, places


class Table(np.ndarray):
    """NumPy data whose rows a compiled function can pick."""

    def __getitem__(self, index: Any) -> Any:
        data = self.view(np.ndarray)
        is_traced = any(isinstance(part, jax.core.Tracer) for part in jax.tree.leaves(index))
        return jnp.asarray(data)[index] if is_traced else data[index]


def as_tables(value: Any) -> Any:
    """The value itself, unless it is an array or a tuple that holds one."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value.view(Table)
    if isinstance(value, tuple):
        items = list(map(as_tables, value))
        if any(new is not old for new, old in zip(items, value)):
            return getattr(value, "_make", tuple)(items)
    return value


def is_key(value: object) -> bool:
    if not isinstance(value, jax.Array):
        return False
    return jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key) or (value.dtype, value.shape) == (np.uint32, (2,))


def generator_at(place: Place, first: Any) -> Generator:
    return Generator(lambda: content(place.get()), lambda seed: place.set(jax.random.fold_in(first, seed % 2**32)))


class JaxModel(Model):
    library = "JAX"
    compiles = True
    compiles_exactly = True
    effects: Effects

    def __init__(self, params: Any, names: dict[str, Any]) -> None:
        self.loss, self.tree = names["loss"], tree_of(params)
        leaves = self.tree.weights
        if not leaves:
            raise ModelError("params has no array of real numbers")
        self.tensors = [Tensor(name, leaf.shape) for name, leaf in zip(self.tree.names, leaves)]
        self.precision = jnp.result_type(*leaves).name
        self.start = self.flatten(params)
        self.device = next(iter(leaves[0].devices())).platform
        custom = [v for v in names.values() if isinstance(v, (jax.custom_vjp, jax.custom_jvp))]
        self.hand_written = any(function.__module__ == names["__name__"] for function in custom)

    @property
    def has_dropout(self) -> bool:  # type: ignore[override]
        return self.tree.has_dropout

    @property
    def has_batch_norm(self) -> bool:  # type: ignore[override]
        return self.tree.has_batch_norm

    def flatten(self, fresh: Any) -> Floats:
        return np.concatenate([np.asarray(leaf, dtype=np.float64).ravel() for leaf in tree_of(fresh).weights])

    def constants(self, fresh: Any = None) -> dict[str, object]:
        arrays = (self.tree if fresh is None else tree_of(fresh)).constants()
        return {name: zlib.crc32(np.asarray(a, np.float32).tobytes()) for name, a in arrays.items() if not is_key(a)}

    def weights(self, x: Any) -> list[Any]:
        leaves = self.tree.weights
        ends = itertools.accumulate(leaf.size for leaf in leaves)
        return [x[end - leaf.size : end].reshape(leaf.shape).astype(leaf.dtype) for end, leaf in zip(ends, leaves)]

    def value(self, weights: list[Any], batch: Any, seed: Any, training: bool) -> Any:
        with self.tree.params(weights, seed, training) as params:
            return scalar(self.loss(params, batch), "the loss")

    def answer(self, x: Any, batch: Any, seed: Any, training: bool, gradient: bool) -> Answer:
        """A plain call cuts and joins x in NumPy, which is much quicker than JAX is outside compiled code."""
        weights = [jnp.asarray(weight) for weight in self.weights(x)]
        if not gradient:
            return self.value(weights, batch, seed, training), None
        value, found = jax.value_and_grad(self.value)(weights, batch, seed, training)
        arrays: Any = np if isinstance(x, np.ndarray) else jnp
        return value, arrays.concatenate([arrays.asarray(part, x.dtype).ravel() for part in found])

    def one(self, x: Floats, batch: Batch, gradient: bool, seed: int | None) -> Answer:
        return self.answer(x, batch, np.uint32((seed or 0) % 2**32), seed is not None, gradient)

    def compile(self, kind: Kind, xs: Floats, batches: Batch) -> Compiled:
        function = jax.jit(jax.vmap(functools.partial(self.answer, training=kind.training, gradient=kind.gradient)))

        def compiled(xs: Floats, batches: Batch, seeds: Any) -> Answer:
            return function(xs, batches, np.array(seeds, np.uint64).astype(np.uint32))

        example = xs, batches, np.zeros(kind.points, np.uint32)
        try:
            self.trace(function, example)
        except jax.errors.TracerArrayConversionError:
            self.compiles_exactly = False  # JAX may round the data sooner than NumPy would
            for place, value in self.contents():
                tables = as_tables(value)
                if tables is not value:
                    place.set(tables)
            try:
                self.trace(function, example)
            except jax.errors.TracerArrayConversionError:
                raise TooDynamic("it computes in NumPy; use jax.numpy, and pass the data through jnp.asarray") from None
        return compiled

    def trace(self, function: Any, example: tuple[Any, ...]) -> None:
        with self.keeping_no_tracer():
            function.eval_shape(*example)

    def contents(self) -> list[tuple[Place, Any]]:
        return [(place, place.get()) for place in places(self.effects)]

    @contextlib.contextmanager
    def keeping_no_tracer(self) -> Iterator[None]:
        """A tracer that is left in the file's state would break every plain call."""
        before, leaked = self.contents(), False
        try:
            yield
        finally:
            for place, value in before:
                with contextlib.suppress(LookupError):
                    if isinstance(place.get(), jax.core.Tracer):
                        leaked = True
                        place.set(value)
        if leaked:
            raise TooDynamic("it changes its own state")

    @contextlib.contextmanager
    def for_metrics(self, x: Floats, rows: Batch) -> Iterator[Any]:
        with self.tree.for_metrics(self.weights(jnp.asarray(x)), lambda params: self.loss(params, rows)) as params:
            yield params

    def study(self, effects: Effects, call: Callable[[], object]) -> None:
        """A key that the loss replaces, as `key, new = jax.random.split(key)` does, is a generator."""
        self.effects = effects
        keys = [(place, key) for place, key in self.contents() if is_key(key)]
        if keys:
            call()
        for place, key in keys:
            if place.get() is not key:
                effects.add(generator_at(place, key))

    def reads_past_the_end(self, rows: int) -> bool:
        """JAX reads the last row instead. An index that is out of bounds for row 0 too is meant to be."""

        def fails_at(row: int) -> bool:
            def value(x: Any) -> Any:
                return self.value(self.weights(x), np.array([row, row]), np.uint32(0), training=False)

            checked = jax.jit(checkify.checkify(value, errors=checkify.index_checks))
            with self.keeping_no_tracer():
                return checked(self.start.astype(self.wire))[0].get() is not None

        try:
            return fails_at(rows - 1) and not fails_at(0)
        except Exception:  # the loss branches on x, or takes no batch of two
            return False
