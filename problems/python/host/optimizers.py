"""A library's optimizer as the move of a lane.

driftscope keeps each replica's state, as bytes that go with every request. So any process can make any
update, and a snapshot is a copy. An optimizer that asks for a gradient beyond those that it was sent is
unwound, and runs again from the same state once driftscope has drawn and billed that gradient.

Where none of that can happen, a state stays here as it is, on its device, and driftscope keeps a ticket for it.
"""

from __future__ import annotations

import contextlib
import inspect
import math
import pkgutil
import uuid
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import loader
from .effects import library_generators, seed_all
from .errors import ModelError, explain
from .model import Floats, Model, Tensor

if TYPE_CHECKING:
    from .objective import Objective

Settings = dict[str, Any]
Closure = Callable[[Floats], tuple[float, Floats]]  # the present batch's loss and gradient at a point

PROBE_STEP = 1e-3
PROBE_UPDATES = 5  # enough for momentum to show
PROBE_RATIO = 4  # of the two gradients that show how the move grows with them
LEAST_OWN_STEP = 0.1  # a default rate this large says that the optimizer finds its own scale
TICKET = b"ticket "  # no pickle begins so


class Update(NamedTuple):
    x: Floats
    v: Floats
    state: Any  # as `update` gave it, or its bytes; they are empty when the lane has just taken the optimizer up
    step: float
    peak: float  # the schedule's largest step; it counts only with an empty state
    settings: Settings


class Vector(Model):
    """Stands for a problem that is no Python model."""

    library = ""
    precision = "float64"

    def __init__(self, dim: int) -> None:
        self.tensors = [Tensor("x", (dim,))]


class Optimizer:
    rate: str  # the library's name for the step

    def __init__(self, factory: Any, model: Model, module: ModuleType | None) -> None:
        self.factory, self.model, self.module = factory, model, module
        self.defaults: Settings = {}
        with contextlib.suppress(TypeError, ValueError):  # it has no signature
            self.defaults = {name: p.default for name, p in inspect.signature(factory).parameters.items()}

    def update(self, update: Update, closure: Closure | None) -> tuple[Floats, Any]:
        """The next point and state. It may change a state that was not given as bytes."""
        raise NotImplementedError

    def save(self, state: Any) -> bytes:
        """The state itself is of no use afterwards."""
        raise NotImplementedError

    def takes_closure(self) -> bool:
        """Whether to try again with a closure, after an update without one has failed."""
        raise NotImplementedError

    def typed(self, settings: Settings) -> Settings:
        """A scenario does not tell 1 from 1.0, so the factory's own defaults do."""
        return {name: like(self.defaults.get(name), value) for name, value in settings.items()}


def like(default: Any, value: Any) -> Any:
    if isinstance(value, list):
        floating = any(isinstance(item, float) for item in [*value, *(default if type(default) is tuple else ())])
        return tuple(map(float, value)) if floating else tuple(value)
    return float(value) if isinstance(default, float) and type(value) is int else value


class Wanted(BaseException):
    """Unwinds an optimizer that needs the gradient at a point. No `except Exception` of the user's stops it."""

    def __init__(self, x: Floats) -> None:
        self.x = x


def answering(x: Floats, losses: Floats, gradients: Floats) -> Closure:
    """The first answer is at x, and is already paid for. The others are those that earlier tries wanted."""
    answered = -1

    def closure(point: Floats) -> tuple[float, Floats]:
        nonlocal answered
        answered = 0 if answered < 0 and np.array_equal(point, x) else max(answered, 0) + 1
        if answered == len(losses):
            raise Wanted(point)
        return float(losses[answered]), gradients[answered].copy()

    return closure


def is_saved(state: Any) -> bool:
    return isinstance(state, (bytes, bytearray))


def step(
    optimizer: Optimizer, update: Update, closure: Closure | None, seed: int, keep: bool = False
) -> tuple[Floats, Any]:
    """The next point and state, saved unless it is kept; or else the point whose gradient is wanted and no state."""
    seed_all(library_generators(optimizer.model.device), seed)
    diverged = np.full_like(update.x, np.nan), b"diverged"
    try:
        x, state = optimizer.update(update, closure)
        return x, state if keep else optimizer.save(state)
    except Wanted as wanted:
        return wanted.x, b""
    except OverflowError:
        return diverged
    except Exception:  # such as a factorization's, whose matrix has overflowed
        with np.errstate(all="ignore"):
            if np.isfinite(update.v @ update.v):
                raise
        return diverged


def describe(optimizer: Optimizer, start: Floats, settings: Settings) -> dict[str, Any]:
    """Runs the optimizer down a plane, to see what it needs and how far it moves."""
    gradient = np.random.default_rng(0).standard_normal(len(start)).astype(start.dtype)
    calls = 0

    def descend(slope: Floats, updates: int, with_closure: bool) -> tuple[list[float], bytes]:
        def closure(point: Floats) -> tuple[float, Floats]:
            nonlocal calls
            calls += 1
            return 1 + float(slope @ (point - start)), slope.copy()

        x, state, lengths = start, b"", []
        for k in range(updates):
            update = Update(x, slope.copy(), state, PROBE_STEP, PROBE_STEP, settings)
            x, state = step(optimizer, update, closure if with_closure else None, k)
            lengths.append(float(np.linalg.norm(x - update.x)))
        return lengths, state

    needs_closure = False
    try:
        gentle, _ = descend(gradient / PROBE_RATIO, 1, False)
    except Exception:
        needs_closure = optimizer.takes_closure()
        if not needs_closure:
            raise
    if needs_closure:  # outside the handler, so that a second failure is shown alone
        gentle, _ = descend(gradient / PROBE_RATIO, 1, True)
    calls = 0
    lengths, state = descend(gradient, PROBE_UPDATES, needs_closure)
    power = speed = 0.0
    if all(0 < length < math.inf for length in (gentle[0], lengths[0], lengths[-1])):
        power = 1 - min(1, max(0, math.log(lengths[0] / gentle[0], PROBE_RATIO)))
        speed = lengths[-1] / PROBE_STEP / float(np.linalg.norm(gradient)) ** (1 - power)
    own = optimizer.defaults.get(optimizer.rate)
    return {
        "closure": needs_closure,
        "calls": calls / PROBE_UPDATES,
        "stateBytes": len(state),
        "power": power,
        "speed": speed,
        "ownStep": own if isinstance(own, (int, float)) and LEAST_OWN_STEP <= own < math.inf else 0,
    }


class Optimizers:
    """The optimizers that a process has loaded."""

    def __init__(self, objective: Objective | None) -> None:
        self.objective = objective
        self.wire = objective.model.wire if objective else np.float64
        self.modules: dict[tuple[str, bytes], ModuleType] = {}
        self.loaded: dict[tuple[object, ...], Optimizer] = {}
        self.kept: dict[bytes, Any] = {}  # states, by their tickets

    def advance(
        self, optimizer: Optimizer, update: Update, closure: Closure | None, seed: int, keep: bool
    ) -> tuple[Floats, bytes]:
        """`step`, with a ticket in place of a state that is kept."""
        ticket = bytes(update.state) if update.state.startswith(TICKET) else b""
        if ticket:
            if ticket not in self.kept:
                raise ModelError("its state was lost when Python ended")
            if not keep and not is_saved(self.kept[ticket]):  # a new setting has brought a closure
                self.kept[ticket] = optimizer.save(self.kept[ticket])
            update = update._replace(state=self.kept[ticket])
        x, state = step(optimizer, update, closure, seed, keep)
        if not keep:
            return x, state
        ticket = ticket or TICKET + uuid.uuid4().hex.encode()
        self.kept[ticket] = state
        return x, ticket

    @contextlib.contextmanager
    def using(self, source: bytes, dim: int, library: str, path: str, name: str) -> Iterator[Optimizer]:
        """A failure is placed by its line in the optimizer's file."""
        key = source, library, path, name, dim
        try:
            if key not in self.loaded:
                self.loaded[key] = self.load(*key)
            yield self.loaded[key]
        except Exception as error:
            raise ModelError(explain(error, path)) from None

    def load(self, source: bytes, library: str, path: str, name: str, dim: int) -> Optimizer:
        module = self.module(path, source) if path else None
        try:
            factory = getattr(module, name) if module else pkgutil.resolve_name(name)
        except AttributeError:
            raise ModelError(f"{'the file' if module else 'the installed library'} has no {name}") from None
        if not callable(factory):
            raise ModelError(f"{name} must be a class or a function, not {type(factory).__name__}")
        model = self.objective.model if self.objective else Vector(dim)
        if library == "torch":
            from .optimizers_torch import TorchOptimizer

            return TorchOptimizer(factory, model, module)
        from .optimizers_optax import OptaxOptimizer

        return OptaxOptimizer(factory, model, module)

    def module(self, path: str, source: bytes) -> ModuleType:
        """The model's own file is not run twice."""
        if self.objective and self.objective.names["__file__"] == path:
            return self.objective.effects.modules[0]
        if (path, source) not in self.modules:
            self.modules[path, source] = loader.run(path, source)
        return self.modules[path, source]
