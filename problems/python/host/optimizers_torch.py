"""An optimizer of PyTorch, whose whole object is saved: state_dict leaves out a class's own attributes."""

from __future__ import annotations

import contextlib
import inspect
import io
import pickle
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

import torch

from . import loader
from .effects import Effects
from .errors import ModelError, headline
from .model import Floats, Model
from .objective import Objective
from .optimizers import Closure, Optimizer, Settings, Update, is_saved
from .places import Place, places_in
from .torch_model import TorchModel, assign, flatten, version
from .torch_state import PLAIN, RESHAPED, Loader, Saver, is_local, local_code, merged

MOST_MADE = 32
GRADIENT_HOOKS = ("_backward_hooks", "_post_accumulate_grad_hooks")


class Made(NamedTuple):
    """What one call of the factory gave. Any replica's state can be loaded into it."""

    stepped: list[Any]
    all: list[Any]  # with the optimizers inside those
    objects: list[Any]  # the fixed ones, in an order that is the same in every process
    captured: list[Place]  # the variables that its functions have captured, as a hook does its scheduler
    trained: list[bool]  # whether it leaves each parameter unfrozen

    def groups(self) -> list[dict[str, Any]]:
        return [group for optimizer in self.stepped for group in optimizer.param_groups if group.get("lr") is not None]

    def rates(self) -> list[Any]:
        return [group["lr"] for group in self.groups()]

    def contents(self) -> list[Any]:
        """All that a replica has of its own, but its rates."""
        return [[vars(optimizer) for optimizer in self.all], [place.get() for place in self.captured], self.trained]

    def fill(self, contents: list[Any]) -> None:
        attributes, values, self.trained[:] = contents
        for optimizer, saved in zip(self.all, attributes):
            optimizer.__dict__ = saved
        for place, value in zip(self.captured, values):
            place.set(value)


class State(NamedTuple):
    """A replica's own optimizers."""

    made: Made
    peak: float  # with which they were made
    settings: Settings
    rates: list[Any]  # of each group, at that peak


def stand_in(model: Model) -> Any:
    """A module with the shapes and names of a model that is not PyTorch's."""
    root = torch.nn.Module()
    for name, shape in model.tensors:
        *path, last = name.split(".")
        holder = root
        for part in path:
            if part not in holder._modules:
                holder._modules[part] = torch.nn.Module()
            holder = holder._modules[part]
        dtype = torch.float64 if model.precision == "float64" else torch.float32
        holder._parameters[last] = torch.nn.Parameter(torch.zeros(shape, dtype=dtype))
    return root


class TorchOptimizer(Optimizer):
    rate = "lr"

    def __init__(self, factory: Any, model: Model, effects: Effects, objective: Objective | None) -> None:
        super().__init__(factory, model, effects, objective)
        self.network = model.module if isinstance(model, TorchModel) else stand_in(model)
        named = dict(self.network.named_parameters())
        self.parameters = [named[name] for name, _ in model.tensors]
        self.made: dict[str, Made] = {}  # those that hold no replica's state, by their peak and settings
        self.signatures: list[inspect.Signature] = []
        self.layers = list(self.network.modules())
        self.others = [p for p in named.values() if not p.requires_grad] + list(self.network.buffers())
        everywhere = [self.effects, objective.effects] if objective else [self.effects]
        self.shared = {
            id(value): value
            for effects in everywhere
            for value in effects.reachable()
            if isinstance(value, (FunctionType, torch.Tensor))
        }

    def takes_closure(self) -> bool:
        return any(signature.parameters for signature in self.signatures)

    def outline(self) -> list[object]:
        """What an optimizer could change of the model beside x, as far as is cheap to tell at every update."""
        attributes = [item for layer in self.layers for item in vars(layer).items()]
        tables = [value for name, value in attributes if isinstance(value, dict) and name.startswith("_")]
        return [
            [value for _, value in attributes if isinstance(value, PLAIN)],
            [id(member) for table in tables for member in table.values()],  # hooks, layers and tensors
            [(other.requires_grad, version(other)) for other in self.others],
            [len(getattr(p, hooks, None) or ()) for p in self.parameters for hooks in GRADIENT_HOOKS],
        ]

    @contextlib.contextmanager
    def lending(self, trained: list[bool]) -> Iterator[None]:
        """The network is the objective's own. A replica freezes parameters for itself, and may change nothing else."""
        if self.trusted:
            yield
            return
        if isinstance(self.model, TorchModel):
            self.model.mode(training=True)
        before = self.outline()
        for p, flag in zip(self.parameters, trained):
            p.requires_grad = flag
        try:
            yield
        finally:
            trained[:] = [p.requires_grad for p in self.parameters]
            for p in self.parameters:
                p.requires_grad = True
        if self.outline() != before:
            raise self.spoiled()

    def make(self, peak: float, settings: Settings) -> Made:
        x, seed, trained = self.point(), self.last_seed, [True] * len(self.parameters)
        self.seed(seed + 1)  # an update draws the same numbers whether or not this process has to make one
        with self.lending(trained):
            if isinstance(self.factory, type):
                result = self.factory(list(self.parameters), lr=peak, **self.typed(settings))
            else:
                result = self.factory(self.network, peak, **self.typed(settings))
        self.seed(seed)
        if self.point().tobytes() != x.tobytes():
            raise ModelError("it changes the parameters as it is made; set the start in the model's file")
        stepped = list(result) if isinstance(result, (list, tuple)) else [result]
        if not stepped or not all(hasattr(o, "param_groups") and hasattr(o, "step") for o in stepped):
            raise ModelError(f"it must give an optimizer, or a list of them, not {type(result).__name__}")
        self.signatures = [inspect.signature(optimizer.step) for optimizer in stepped]
        objects = [*self.network.modules(), *self.network.parameters(), *self.network.buffers(), *stepped]
        made = Made(stepped, [], objects, [], trained)
        for value in objects:  # the list grows as it is read
            objects += [code for code in local_code(value) if not any(code is other for other in objects)]
            if isinstance(value, torch.optim.Optimizer) or any(value is o for o in stepped):
                self.check_groups(value.param_groups)
                made.all.append(value)
                self.dump(vars(value), objects, collecting=True)
            elif self.is_made_by_user(value):
                holders = [value, *(value.__closure__ or ())]
                places = [place for holder in holders for place in places_in(holder, self.effects)]
                made.captured.extend(places)
                self.dump([place.get() for place in places], objects, collecting=True)
        self.offer(made, peak, settings)
        return made

    def is_made_by_user(self, value: Any) -> bool:
        """Whether it is a function that this call of the factory has made from the user's code."""
        is_new = isinstance(value, FunctionType) and id(value) not in self.shared
        return is_new and is_local(value) and loader.is_users(value.__code__.co_filename)

    def check_groups(self, groups: list[dict[str, Any]]) -> None:
        """A tensor of the optimizer's own making, such as a master copy, is part of its state."""
        inside = set(map(id, self.network.parameters()))
        if any(id(p) in self.shared and id(p) not in inside for group in groups for p in group.get("params", ())):
            raise ModelError(
                "it is given a parameter that is not the model's, which all lanes and trials would share; "
                "register it on the model, as in model.scale = torch.nn.Parameter(...)"
            )

    def offer(self, made: Made, peak: float, settings: Settings) -> None:
        if len(self.made) >= MOST_MADE:
            self.made.clear()
        self.made[repr((peak, settings))] = made

    def dump(self, value: Any, objects: list[Any], collecting: bool = False) -> bytes:
        file = io.BytesIO()
        self.write(file, value, objects, collecting)
        return file.getvalue()

    def write(self, file: io.BytesIO, value: Any, objects: list[Any], collecting: bool = False) -> None:
        try:
            Saver(file, objects, self.module, collecting).dump(value)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise ModelError(f"the optimizer's state cannot be saved: {headline(error)}") from None

    def restore(self, update: Update) -> tuple[Made, float, list[Any]]:
        """Gives the optimizers, the peak with which they were made, and each group's rate at that peak."""
        state = update.state
        if not is_saved(state):
            if state.settings == update.settings:
                return state.made, state.peak, state.rates
            state = self.save(state)
        if not state:
            made = self.make(update.peak, update.settings)
            return made, update.peak, made.rates()
        file = io.BytesIO(state)
        peak, settings = pickle.load(file)
        if settings != update.settings:
            return self.carry_over(file, peak, self.make(peak, settings), self.make(peak, update.settings))
        made = self.made.get(repr((peak, settings))) or self.make(peak, settings)
        rates, contents = Loader(file, made.objects, self.module).load()
        made.fill(contents)
        return made, peak, rates

    def carry_over(self, file: io.BytesIO, peak: float, old: Made, new: Made) -> tuple[Made, float, list[Any]]:
        """Restores a state under new settings. What they change shows between two fresh optimizers."""

        def shape(made: Made) -> list[object]:
            members = [list(map(id, group.get("params", ()))) for group in made.groups()]
            inside = set(map(id, self.parameters))
            return [len(made.objects), len(made.captured), [[i for i in ids if i in inside] for ids in members]]

        def copied(made: Made) -> Any:
            return Loader(io.BytesIO(self.dump(made.contents(), made.objects)), new.objects, self.module).load()

        def same(a: Any, b: Any) -> bool:
            return self.dump(a, new.objects) == self.dump(b, new.objects)

        if shape(old) != shape(new):
            raise ModelError(RESHAPED)
        rates, contents = Loader(file, new.objects, self.module).load()
        rates = [
            now if rate == was or not was else rate * (now / was)
            for rate, was, now in zip(rates, old.rates(), new.rates())
        ]
        new.fill(merged(contents, copied(old), copied(new), same, set()))
        return new, peak, rates

    def set_gradient(self, v: Floats) -> None:
        """As after backward(): a parameter that the loss does not use has none, and an embedding's may be sparse."""
        layouts = getattr(self.model, "layouts", None) or [torch.strided] * len(self.parameters)
        parts = torch.from_numpy(v).to(self.parameters[0].device).split([p.numel() for p in self.parameters])
        for p, part, layout in zip(self.parameters, parts, layouts):
            gradient = part.view(p.shape).to(p)
            if not p.requires_grad or layout is None and not gradient.any():
                p.grad = None
            else:
                p.grad = gradient.to_sparse(1) if layout == torch.sparse_coo else gradient

    def point(self) -> Floats:
        return flatten(self.parameters).astype(self.model.wire, copy=False)

    def update(self, update: Update, closure: Closure | None) -> tuple[Floats, State]:
        def evaluate() -> Any:
            assert closure is not None
            loss, gradient = closure(self.point())
            self.set_gradient(gradient)
            return torch.tensor(loss, dtype=self.parameters[0].dtype)

        assign(self.parameters, update.x)
        made, peak, rates = self.restore(update)
        share = update.step / peak if peak else 0.0
        for group, rate in zip(made.groups(), rates):
            group["lr"] = rate * share
        with self.lending(made.trained):
            self.set_gradient(update.v)
            for optimizer in made.stepped:
                if closure is not None and inspect.signature(optimizer.step).parameters:
                    optimizer.step(evaluate)
                else:
                    optimizer.step()
        # An optimizer may tune its own rate, which the schedule then goes on scaling.
        rates = [r if g["lr"] == r * share or not share else g["lr"] / share for g, r in zip(made.groups(), rates)]
        key = repr((peak, update.settings))
        if self.made.get(key) is made:
            del self.made[key]
        return self.point(), State(made, peak, update.settings, rates)

    def save(self, state: State) -> bytes:
        made, file = state.made, io.BytesIO()
        pickle.dump((state.peak, state.settings), file)
        self.write(file, (state.rates, made.contents()), made.objects)
        for optimizer in made.all:
            optimizer.__dict__ = {}  # frees the replica's tensors
        self.offer(made, state.peak, state.settings)
        return file.getvalue()
