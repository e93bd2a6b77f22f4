"""Finds the weights among the leaves of params, and puts them back: in a plain pytree, equinox or flax."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .errors import ModelError
from .model import COMPLEX, is_instance

STATISTICS = "batch_stats"  # flax.linen's collection


def tree_of(params: Any) -> Tree:
    if is_instance(params, "flax.nnx", "Module"):
        return NnxTree(params)
    return LinenTree(params) if "flax.linen" in sys.modules else Tree(params)


def is_equinox(node: object) -> bool:
    return is_instance(node, "equinox", "Module")


def is_equinox_dropout(node: object) -> bool:
    return is_instance(node, "equinox.nn", "Dropout")


def is_nnx_state(node: object) -> bool:
    return is_instance(node, "flax.nnx", "BatchStat") or is_instance(node, "flax.nnx", "RngState")


def name_of(key: Any) -> str:
    return str(getattr(key, "key", getattr(key, "name", getattr(key, "idx", key))))


class Tree:
    """x is the leaves that are real numbers. The others stay as they are."""

    def __init__(self, params: Any) -> None:
        found, self.structure = jax.tree_util.tree_flatten_with_path(params, is_leaf=is_nnx_state)
        in_equinox = any(map(is_equinox, jax.tree.leaves(params, is_leaf=is_equinox)))
        self.has_dropout = any(map(is_equinox_dropout, jax.tree.leaves(params, is_leaf=is_equinox_dropout)))
        self.leaves = [leaf for _, leaf in found]
        self.has_batch_norm = any(is_instance(leaf, "flax.nnx", "BatchStat") for leaf in self.leaves)
        paths = [[name_of(key) for key in path] for path, _ in found]
        self.chosen = [
            i for i, leaf in enumerate(self.leaves) if STATISTICS not in paths[i] and self.is_weight(leaf, in_equinox)
        ]
        self.names = [".".join(paths[i]) or "x" for i in self.chosen]
        self.weights = [jnp.asarray(self.leaves[i]) for i in self.chosen]

    @staticmethod
    def is_weight(leaf: Any, in_equinox: bool) -> bool:
        """In equinox a plain number is a setting, such as dropout's p."""
        is_array = isinstance(leaf, (jax.Array, np.ndarray, np.generic))
        if not is_array and (in_equinox or not isinstance(leaf, (int, float, complex))):
            return False
        kind = leaf.dtype if is_array else jnp.result_type(leaf)
        if jnp.issubdtype(kind, jnp.complexfloating):
            raise ModelError(f"params {COMPLEX}")
        if jnp.issubdtype(kind, jnp.signedinteger) and not in_equinox:
            raise ModelError("params must hold real numbers alone; write 1.0 for 1")
        return jnp.issubdtype(kind, jnp.floating)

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
        params = self.filled(weights)
        if self.has_dropout and not training and "equinox" in sys.modules:
            turn_off = sys.modules["equinox"].nn.inference_mode
            params = jax.tree.map(
                lambda n: turn_off(n) if is_equinox_dropout(n) else n, params, is_leaf=is_equinox_dropout
            )
        yield params

    def for_metrics(self, weights: list[Any], loss: Callable[[Any], Any]) -> contextlib.AbstractContextManager[Any]:
        """What the metrics take. `loss` is that of the training rows."""
        return self.params(weights, np.uint32(0), training=False)


class LinenTree(Tree):
    """linen's layers exist only during a call, so they are caught there."""

    gathered: dict[tuple[str, ...], dict[str, Any]] | None = None  # running statistics, by the layer's path

    def intercept(self, training: bool, call: Any, args: Any, kwargs: Any, context: Any) -> Any:
        linen, layer = sys.modules["flax.linen"], context.module
        if context.method_name != "__call__":
            return call(*args, **kwargs)
        if isinstance(layer, linen.Dropout):
            self.has_dropout = True
            return call(*args, **kwargs) if training else (args[0] if args else kwargs["inputs"])
        if not isinstance(layer, linen.BatchNorm):
            return call(*args, **kwargs)
        self.has_batch_norm = True
        if self.gathered is None:
            return call(*args, **kwargs)
        object.__setattr__(layer, "momentum", 0.0)
        result = call(*args, **kwargs)
        self.gathered[layer.path] = dict(layer.variables[STATISTICS])
        return result

    @contextlib.contextmanager
    def params(self, weights: list[Any], seed: Any, training: bool) -> Iterator[Any]:
        intercepting = sys.modules["flax.linen"].intercept_methods(lambda *call: self.intercept(training, *call))
        with intercepting, super().params(weights, seed, training) as params:
            yield params

    @contextlib.contextmanager
    def for_metrics(self, weights: list[Any], loss: Callable[[Any], Any]) -> Iterator[Any]:
        with super().for_metrics(weights, loss) as params:
            if self.has_batch_norm and hasattr(params, "keys") and STATISTICS in params:
                gathered: dict[tuple[str, ...], dict[str, Any]] = {}
                self.gathered = gathered
                try:
                    loss(params)
                finally:
                    self.gathered = None

                def fresh(path: Any, old: Any) -> Any:
                    *layer, name = map(name_of, path)
                    return gathered.get(tuple(layer), {}).get(name, old)

                params = {**params, STATISTICS: jax.tree_util.tree_map_with_path(fresh, params[STATISTICS])}
            yield params


class NnxTree(Tree):
    """x is the module's Params. Each call gets a module of its own, so no other state outlives it."""

    def __init__(self, module: Any) -> None:
        from flax import nnx

        self.graph, state, self.streams, self.rest = nnx.split(module, nnx.Param, nnx.RngKey, ...)
        super().__init__(state)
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
