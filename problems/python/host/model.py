"""What the three shapes of a file have in common, and the one for NumPy."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Optional

import numpy as np
from numpy.typing import NDArray

from .errors import ModelError

if TYPE_CHECKING:
    from .effects import Effects

Floats = NDArray[Any]
Batch = Optional[NDArray[np.int64]]
Answer = tuple[Any, Any]  # the value, and the gradient or None; or an array of each
Compiled = Callable[[Floats, Batch, Any], Answer]  # of the points, their batches and their seeds, a row for each

COMPLEX = "has complex numbers; keep their real and imaginary parts instead"


class Kind(NamedTuple):
    """The requests that one compiled function serves."""

    points: int
    size: int  # of each batch; 0 for a file without rows
    training: bool
    gradient: bool


class Tensor(NamedTuple):
    """A named stretch of x."""

    name: str
    shape: tuple[int, ...]


def scalar(value: Any, source: str) -> Any:
    if value is None or isinstance(value, (tuple, list, dict, str)):
        raise ModelError(f"{source} must be one number, not {type(value).__name__}")
    shape = tuple(getattr(value, "shape", ()))
    if any(side != 1 for side in shape):
        raise ModelError(f"{source} must be one number, but has the shape {shape}; take its mean")
    return value.reshape(()) if shape else value


class Model:
    library: str
    precision: str
    start: Floats  # in float64
    tensors: list[Tensor]
    device = "cpu"
    hand_written = False  # some of the gradient is the user's own work
    has_dropout = False  # as far as the generators do not show it
    has_batch_norm = False
    compiles = False
    compiles_exactly = False  # the library vouches for what it compiles, and plain calls are slow

    @property
    def wire(self) -> type:
        """The type in which points and gradients travel, which loses nothing."""
        return np.float64 if self.precision == "float64" else np.float32

    @property
    def epsilon(self) -> float:
        return {"float64": 2.0**-52, "float32": 2.0**-23, "float16": 2.0**-10}.get(self.precision, 2.0**-7)

    def one(self, x: Floats, batch: Batch, gradient: bool, seed: int | None) -> Answer:
        """A plain call. With no seed it is in evaluation mode, which turns dropout off."""
        raise NotImplementedError

    def compile(self, kind: Kind, xs: Floats, batches: Batch) -> Compiled:
        """Runs the user's code once, on the example, for a function that runs none of it."""
        raise NotImplementedError

    def flatten(self, fresh: Any) -> Floats:
        """The x of another start, model or params."""
        raise NotImplementedError

    def constants(self, fresh: Any = None) -> dict[str, object]:
        """What the file's model, or another, holds beside x, by name and in a form that can be compared."""
        return {}

    def overwritten(self, x: Floats) -> str:
        """The name of a parameter that the last plain call, at x, has changed; or ""."""
        return ""

    def for_metrics(self, x: Floats, rows: Batch) -> contextlib.AbstractContextManager[Any]:
        """What the user's metrics take: in evaluation mode, and with the running statistics of these rows."""
        raise NotImplementedError

    def study(self, effects: Effects, call: Callable[[], object]) -> None:
        """Learns what only a call of the loss can reveal, such as more generators for effects."""

    def use_quick_layout(self, wanted: bool) -> bool:
        """Has plain calls lay their arrays out for speed, or not. False says that there is no such layout."""
        return False

    def without_batch_norm(self) -> contextlib.AbstractContextManager[Any]:
        """Has plain calls skip BatchNorm, where the library allows, to show what else couples the rows."""
        return contextlib.nullcontext()

    def reads_past_the_end(self, rows: int) -> bool:
        """For a library that raises no IndexError."""
        return False


class NumPyModel(Model):
    library = "NumPy"
    hand_written = True

    def __init__(self, start: Any, value_and_grad: Callable[[Any, Batch], Any]) -> None:
        self.start = self.flatten(start)
        self.shape = tuple(np.shape(start))
        self.tensors = [Tensor("x", self.shape)]
        self.precision = "float32" if np.asarray(start).dtype == np.float32 else "float64"
        self.value_and_grad = value_and_grad
        self.gradient_shapes = (self.shape, np.empty(self.shape).squeeze().shape, self.start.shape)

    def flatten(self, fresh: Any) -> Floats:
        try:
            if np.iscomplexobj(fresh):
                raise ModelError(f"start {COMPLEX}")
            return np.array(fresh, dtype=np.float64).ravel()
        except (TypeError, ValueError) as error:
            raise ModelError(f"start must be an array of numbers: {error}") from None

    def one(self, x: Floats, batch: Batch, gradient: bool, seed: int | None) -> Answer:
        answer = self.value_and_grad(x.astype(self.precision).reshape(self.shape), batch)
        if not isinstance(answer, (tuple, list)) or len(answer) != 2 or answer[1] is None:
            raise ModelError("value_and_grad must return two things: the value and the gradient")
        value, found = scalar(answer[0], "value_and_grad's value"), np.asarray(answer[1])
        if found.dtype.kind == "c" or isinstance(value, (complex, np.complexfloating)):
            raise ModelError("value_and_grad returns complex numbers; if they are real, take .real")
        if found.squeeze().shape not in self.gradient_shapes:
            raise ModelError(f"value_and_grad's gradient has the shape {found.shape}, but start has {self.shape}")
        return value, found.ravel()

    @contextlib.contextmanager
    def for_metrics(self, x: Floats, rows: Batch) -> Iterator[Any]:
        yield x.astype(self.precision).reshape(self.shape)


def is_instance(value: object, library: str, name: str) -> bool:
    """isinstance, for a class of a library that the file may not have imported."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], name))


def model_of(names: dict[str, Any]) -> Model:
    def defines(*wanted: str) -> bool:
        return all(name in names for name in wanted) and callable(names[wanted[-1]])

    # A JAX file may have a model too, and may import jax's own value_and_grad.
    model = names.get("model")
    if defines("start", "value_and_grad") and not getattr(names["value_and_grad"], "__module__", "").startswith("jax."):
        return NumPyModel(names["start"], names["value_and_grad"])
    in_torch = is_instance(model, "torch.nn", "Module")
    in_jax = is_instance(model, "equinox", "Module") or is_instance(model, "flax.nnx", "Module")
    if not in_torch and (defines("params", "loss") or in_jax and defines("loss")):
        from .jax_model import JaxModel

        return JaxModel(names.get("params", model), names)
    if defines("model", "loss"):
        if not in_torch:
            raise ModelError(f"model must be a module of PyTorch, equinox or flax.nnx, not {type(model).__name__}")
        from .torch_model import TorchModel

        return TorchModel(model, names)
    has = [name for name in ("start", "value_and_grad", "model", "params", "loss") if name in names]
    raise ModelError(
        "the file must define start and the function value_and_grad(x, batch), or model and loss(model, batch) "
        f"for PyTorch, or params and loss(params, batch) for JAX; of these names it has {', '.join(has) or 'none'}"
    )
