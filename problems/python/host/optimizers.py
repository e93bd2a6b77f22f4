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
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import loader
from .effects import Effects, generator_of, library_generators, seed_all
from .errors import ModelError, explain
from .model import Floats, Model, Tensor

if TYPE_CHECKING:
    from .objective import Objective

Settings = dict[str, Any]
Closure = Callable[[Floats], tuple[float, Floats]]  # the present batch's loss and gradient at a point

PROBE_STEP = 1e-3
PROBE_UPDATES = 5  # enough for momentum to show
RETRACED = 3  # of those updates, by a second replica
ALIKE = 0.02  # as a share of a move; a GPU's rounding varies
PROBE_RATIO = 4  # of the two gradients that show how the move grows with them
LEAST_OWN_STEP = 0.1  # a default rate this large says that the optimizer finds its own scale
TICKET = b"ticket "  # no pickle begins so

CHANGES_THE_PROBLEM = (
    "it changes the model or the loss, which all lanes share. An optimizer may step the parameters and freeze "
    "some; put hooks, modes and other changes in the model's file"
)
SHARES_STATE = (
    "it keeps state outside the optimizer, such as in a global or on a parameter, where all lanes and trials would "
    "share it; keep it in an attribute of the optimizer"
)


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

    def __init__(self, factory: Any, model: Model, effects: Effects, objective: Objective | None) -> None:
        self.factory, self.model, self.effects, self.objective = factory, model, effects, objective
        self.module = effects.modules[0] if effects.modules else None
        self.trusted = str(getattr(factory, "__module__", "")).startswith(("torch.optim", "optax."))
        self.generators = list(filter(None, map(generator_of, effects.reachable())))  # the file's own
        self.last_seed = 0
        self.defaults: Settings = {}
        with contextlib.suppress(TypeError, ValueError):  # it has no signature
            self.defaults = {name: p.default for name, p in inspect.signature(factory).parameters.items()}

    def seed(self, seed: int) -> None:
        self.last_seed = seed
        seed_all(library_generators(self.model.device) + self.generators, seed)

    def spoiled(self) -> ModelError:
        """The change cannot be undone, so the explorer, which outlives a refusal, must not go on with this model."""
        if self.objective:
            self.objective.spoiled = "an optimizer has changed the model, so the file must be loaded again"
        return ModelError(CHANGES_THE_PROBLEM)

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
    optimizer.seed(seed)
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
    """Runs the optimizer down a plane, to see what it needs and how far it moves, and that it keeps to itself."""
    objective = None if optimizer.trusted else optimizer.objective
    sample = objective.sample() if objective and not objective.stateful else None
    gradient = np.random.default_rng(0).standard_normal(len(start)).astype(start.dtype)
    calls = 0

    def descend(slope: Floats, with_closure: bool, keep: bool = False) -> Iterator[tuple[Floats, Any]]:
        """Each move of a new replica, and the state after it."""

        def closure(point: Floats) -> tuple[float, Floats]:
            nonlocal calls
            calls += 1
            return 1 + float(slope @ (point - start)), slope.copy()

        x, state = start, b""
        for k in range(PROBE_UPDATES):
            update = Update(x, slope.copy(), state, PROBE_STEP, PROBE_STEP, settings)
            x, state = step(optimizer, update, closure if with_closure else None, k, keep)
            yield x - update.x, state

    needs_closure = False
    try:
        first, _ = next(descend(gradient / PROBE_RATIO, False))
    except Exception:
        needs_closure = optimizer.takes_closure()
        if not needs_closure:
            raise
    if needs_closure:  # outside the handler, so that a second failure is shown alone
        first, _ = next(descend(gradient / PROBE_RATIO, True))
    gentle, lengths, calls = float(np.linalg.norm(first)), [], 0
    for move, state in descend(gradient, needs_closure):
        lengths.append(float(np.linalg.norm(move)))
        state_bytes = len(state)
        if len(lengths) == RETRACED:
            expected = move
    calls_in_an_update = calls / PROBE_UPDATES
    if objective and sample and not objective.agree(sample, objective.sample()):
        raise optimizer.spoiled()
    if not optimizer.trusted:
        # A replica that is never saved, and takes turns with another, must move alike. Caches are full by now.
        before = optimizer.effects.state()
        again, other = descend(gradient, needs_closure, keep=True), descend(-gradient, needs_closure)
        distance = math.inf
        with contextlib.suppress(Exception):  # it has made these updates before, so the company is at fault
            for _ in range(RETRACED):
                next(other)
                move, _ = next(again)
            distance = float(np.linalg.norm(move - expected))
        if distance > ALIKE * lengths[RETRACED - 1] or optimizer.effects.state() != before:
            raise ModelError(SHARES_STATE)
    power = speed = 0.0
    if all(0 < length < math.inf for length in (gentle, lengths[0], lengths[-1])):
        power = 1 - min(1, max(0, math.log(lengths[0] / gentle, PROBE_RATIO)))
        speed = lengths[-1] / PROBE_STEP / float(np.linalg.norm(gradient)) ** (1 - power)
    own = optimizer.defaults.get(optimizer.rate)
    return {
        "closure": needs_closure,
        "calls": calls_in_an_update,
        "stateBytes": state_bytes,
        "power": power,
        "speed": speed,
        "ownStep": own if isinstance(own, (int, float)) and LEAST_OWN_STEP <= own < math.inf else 0,
    }


class Optimizers:
    """The optimizers that a process has loaded."""

    def __init__(self, objective: Objective | None) -> None:
        self.objective = objective
        self.wire = objective.model.wire if objective else np.float64
        self.files: dict[tuple[str, bytes], Effects] = {}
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
        effects = self.file(path, source) if path else Effects([], "cpu")
        module = effects.modules[0] if path else None
        try:
            factory = getattr(module, name) if module else pkgutil.resolve_name(name)
        except AttributeError:
            raise ModelError(f"{'the file' if module else 'the installed library'} has no {name}") from None
        if not callable(factory):
            raise ModelError(f"{name} must be a class or a function, not {type(factory).__name__}")
        model = self.objective.model if self.objective else Vector(dim)
        if library == "torch":
            from .optimizers_torch import TorchOptimizer

            return TorchOptimizer(factory, model, effects, self.objective)
        from .optimizers_optax import OptaxOptimizer

        return OptaxOptimizer(factory, model, effects, self.objective)

    def file(self, path: str, source: bytes) -> Effects:
        """The model's own file is not run twice."""
        if self.objective and self.objective.names["__file__"] == path:
            return self.objective.effects
        if (path, source) not in self.files:
            self.files[path, source] = Effects(loader.own_modules(loader.run(path, source)), "cpu")
        return self.files[path, source]
