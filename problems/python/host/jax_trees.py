"""Finds the weights among the leaves of params, and puts them back: in a plain pytree, equinox or flax."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Collection, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .errors import ModelError
from .model import COMPLEX, is_instance

ARRAYS = (jax.Array, np.ndarray, np.generic)
STATISTICS = "batch_stats"  # flax.linen's collection
# linen's layers that drop, each with its field for the rate and its argument for the key.
LINEN_DROPOUT = {"Dropout": ("rate", "rng"), "MultiHeadDotProductAttention": ("dropout_rate", "dropout_rng")}


def tree_of(params: Any) -> Tree:
    if is_instance(params, "flax.nnx", "Module"):
        return NnxTree(params)
    if holds(params, "equinox", "Module"):
        return EquinoxTree(params)
    return LinenTree(params) if "flax.linen" in sys.modules else Tree(params)


def holds(params: Any, library: str, name: str) -> bool:
    """Whether a node of the tree is of a library's class."""
    is_wanted = functools.partial(is_instance, library=library, name=name)
    return any(map(is_wanted, jax.tree.leaves(params, is_leaf=is_wanted)))


def without_jit(wanted: bool) -> contextlib.AbstractContextManager[Any]:
    """A jit of the file's own would keep the first seed and mode that its layers were given."""
    return jax.disable_jit() if wanted else contextlib.nullcontext()


def is_nnx_state(node: object) -> bool:
    return is_instance(node, "flax.nnx", "BatchStat") or is_instance(node, "flax.nnx", "RngState")


def name_of(key: Any) -> str:
    return str(getattr(key, "key", getattr(key, "name", getattr(key, "idx", key))))


class Tree:
    """x is the leaves that are real numbers. The others stay as they are."""

    def __init__(self, params: Any) -> None:
        found, self.structure = jax.tree_util.tree_flatten_with_path(params, is_leaf=is_nnx_state)
        self.has_dropout = False
        self.leaves = [leaf for _, leaf in found]
        self.has_batch_norm = any(is_instance(leaf, "flax.nnx", "BatchStat") for leaf in self.leaves)
        paths = [[name_of(key) for key in path] for path, _ in found]
        self.chosen = [i for i, leaf in enumerate(self.leaves) if STATISTICS not in paths[i] and self.is_weight(leaf)]
        self.names = [".".join(paths[i]) or "x" for i in self.chosen]
        self.rest: Any = params
        self.weights = [jnp.asarray(self.leaves[i]) for i in self.chosen]

    def is_weight(self, leaf: Any) -> bool:
        if not isinstance(leaf, (*ARRAYS, int, float, complex)):
            return False
        kind = leaf.dtype if isinstance(leaf, ARRAYS) else jnp.result_type(leaf)
        if jnp.issubdtype(kind, jnp.complexfloating):
            raise ModelError(f"params {COMPLEX}")
        if jnp.issubdtype(kind, jnp.signedinteger):
            raise ModelError("params must hold real numbers alone; write 1.0 for 1")
        return jnp.issubdtype(kind, jnp.floating)

    def constants(self) -> dict[str, Any]:
        """The arrays that are neither weights nor running statistics."""
        found = jax.tree_util.tree_flatten_with_path(self.rest, is_leaf=is_nnx_state)[0]
        arrays = {".".join(map(name_of, path)) or "x": leaf for path, leaf in found if isinstance(leaf, ARRAYS)}
        return {name: a for name, a in arrays.items() if name not in self.names and STATISTICS not in name.split(".")}

    def filled(self, weights: list[Any]) -> Any:
        leaves = list(self.leaves)
        for i, weight in zip(self.chosen, weights):
            leaves[i] = weight
        return self.structure.unflatten(leaves)

    def trained(self, weights: list[Any]) -> Any:
        """params as an optimizer sees it, with None for each leaf that is no weight."""
        chosen = dict(zip(self.chosen, weights))
        return self.structure.unflatten([chosen.get(i) for i in range(len(self.leaves))])

    @contextlib.contextmanager
    def params(self, weights: list[Any], seed: Any, training: bool) -> Iterator[Any]:
        """What the loss takes."""
        yield self.filled(weights)

    def for_metrics(self, weights: list[Any], loss: Callable[[Any], Any]) -> contextlib.AbstractContextManager[Any]:
        """What the metrics take. `loss` is that of the training rows."""
        return self.params(weights, np.uint32(0), training=False)


class EquinoxTree(Tree):
    def __init__(self, params: Any) -> None:
        super().__init__(params)
        self.has_dropout = holds(params, "equinox.nn", "Dropout")
        self.has_batch_norm = holds(params, "equinox.nn", "BatchNorm")

    def is_weight(self, leaf: Any) -> bool:
        """A plain number is a setting, such as dropout's p, and so is an array of whole numbers."""
        return isinstance(leaf, ARRAYS) and jnp.issubdtype(leaf.dtype, jnp.inexact) and super().is_weight(leaf)

    @contextlib.contextmanager
    def params(self, weights: list[Any], seed: Any, training: bool) -> Iterator[Any]:
        """The seed is kept out of the tree, where a penalty on every array would find it."""
        dropout = sys.modules["equinox"].nn.Dropout
        plain = dropout.__call__

        def seeded(layer: Any, x: Any, *, key: Any = None, **options: Any) -> Any:
            return plain(layer, x, key=key if key is None else jax.random.fold_in(key, seed), **options)

        dropout.__call__ = seeded if training else lambda layer, x, **options: x
        try:
            with without_jit(self.has_dropout):
                yield self.filled(weights)
        finally:
            dropout.__call__ = plain


class LinenTree(Tree):
    """linen's layers exist only during a call, so they are caught there."""

    gathered: dict[tuple[str, ...], dict[str, Any]] | None = None  # running statistics, by the layer's path
    stale: Collection[tuple[str, ...]] = ()  # the layers whose running statistics the metrics may not read

    def intercept(self, seed: Any, training: bool, call: Any, args: Any, kwargs: Any, context: Any) -> Any:
        linen, layer = sys.modules["flax.linen"], context.module
        if context.method_name != "__call__":
            return call(*args, **kwargs)
        for kind, (rate, argument) in LINEN_DROPOUT.items():
            stream, key = getattr(layer, "rng_collection", "dropout"), kwargs.get(argument)
            if isinstance(layer, getattr(linen, kind)) and (key is not None or layer.has_rng(stream)):
                self.has_dropout = True
                kwargs[argument] = jax.random.fold_in(layer.make_rng(stream) if key is None else key, seed)
                if not training:
                    object.__setattr__(layer, rate, 0.0)  # the layer is this call's own copy
        if not isinstance(layer, linen.BatchNorm):
            return call(*args, **kwargs)
        self.has_batch_norm = True
        if self.gathered is not None:
            object.__setattr__(layer, "momentum", 0.0)
        before = layer.get_variable(STATISTICS, "mean")
        result = call(*args, **kwargs)
        trains = layer.get_variable(STATISTICS, "mean") is not before
        if trains and self.gathered is not None:
            self.gathered[layer.path] = dict(layer.variables[STATISTICS])
        if not trains and layer.path in self.stale:
            raise ModelError(
                "the metrics read BatchNorm's running statistics, which are set only in params['batch_stats']. "
                "Write params = net.init(...), with all its collections, and call net.apply(params, ...)"
            )
        return result

    @contextlib.contextmanager
    def params(self, weights: list[Any], seed: Any, training: bool) -> Iterator[Any]:
        intercepting = sys.modules["flax.linen"].intercept_methods(functools.partial(self.intercept, seed, training))
        with intercepting, without_jit(self.has_dropout):
            yield self.filled(weights)

    @contextlib.contextmanager
    def for_metrics(self, weights: list[Any], loss: Callable[[Any], Any]) -> Iterator[Any]:
        with super().for_metrics(weights, loss) as params:
            gathered: dict[tuple[str, ...], dict[str, Any]] = {}
            if self.has_batch_norm:
                self.gathered = gathered
                try:
                    with without_jit(True):
                        loss(params)
                finally:
                    self.gathered = None

            def fresh(path: Any, old: Any) -> Any:
                *layer, name = map(name_of, path)
                return gathered.get(tuple(layer), {}).get(name, old)

            if hasattr(params, "keys") and STATISTICS in params:
                params = {**params, STATISTICS: jax.tree_util.tree_map_with_path(fresh, params[STATISTICS])}
            else:
                self.stale = gathered
            try:
                yield params
            finally:
                self.stale = ()


class NnxTree(Tree):
    """x is the module's Params. Each call gets a module of its own, so no other state outlives it."""

    def __init__(self, module: Any) -> None:
        from flax import nnx

        self.graph, state, self.streams, rest = nnx.split(module, nnx.Param, nnx.RngKey, ...)
        super().__init__(state)
        self.rest = rest
        self.has_dropout = bool(jax.tree.leaves(self.streams))
        self.has_batch_norm = any(isinstance(layer, nnx.BatchNorm) for _, layer in nnx.iter_graph(module))

    @contextlib.contextmanager
    def params(self, weights: list[Any], seed: Any, training: bool) -> Iterator[Any]:
        from flax import nnx

        def reseed(key: Any) -> Any:
            return jax.vmap(reseed)(key) if key.ndim else jax.random.fold_in(key, seed)

        rest = jax.tree.map(lambda leaf: leaf, self.rest)  # new variables, which the call may change
        module = nnx.merge(self.graph, self.filled(weights), jax.tree.map(reseed, self.streams), rest)
        if not training:
            module.set_attributes(deterministic=True, raise_if_not_found=False)
        yield module

    @contextlib.contextmanager
    def for_metrics(self, weights: list[Any], loss: Callable[[Any], Any]) -> Iterator[Any]:
        from flax import nnx

        with super().for_metrics(weights, loss) as module:
            if self.has_batch_norm:
                module.set_attributes(nnx.BatchNorm, momentum=0.0)
                loss(module)
            module.eval()
            yield module
