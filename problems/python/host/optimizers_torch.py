"""An optimizer of PyTorch, whose whole object is saved: state_dict leaves out a class's own attributes."""

from __future__ import annotations

import inspect
import io
import pickle
import weakref
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import torch

from .errors import ModelError, headline
from .model import Floats, Model
from .optimizers import Closure, Optimizer, Settings, Update, is_saved
from .torch_model import TorchModel, assign, flatten

PLAIN = (bool, int, float, str, type(None))
MOST_MADE = 32


def fixed(index: int) -> Any:
    """Stands in a pickle for an object that each process has for itself. Loader replaces it."""


def own(name: str) -> Any:
    """Likewise for a name in the optimizer's file."""


def tensor(data: Any, dtype: Any, device: str) -> Any:
    return torch.from_numpy(data).view(dtype).to(device)


class Saver(pickle.Pickler):
    """Refers to the fixed objects by their places. One that is collecting adds those that it meets."""

    def __init__(self, file: io.BytesIO, objects: list[Any], module: ModuleType | None, collecting: bool) -> None:
        super().__init__(file, protocol=5)
        self.objects, self.module, self.collecting = objects, module, collecting
        self.places = {id(value): i for i, value in enumerate(objects)}

    def reducer_override(self, value: Any) -> Any:
        if id(value) not in self.places and self.collecting and is_fixed(value):
            self.places[id(value)] = len(self.objects)
            self.objects.append(value)
        if id(value) in self.places:
            return fixed, (self.places[id(value)],)
        if type(value) is torch.Tensor and value.layout == torch.strided:  # many times quicker than PyTorch's way
            data = value.detach().cpu()
            data = data.view(torch.int16) if data.dtype == torch.bfloat16 else data
            return tensor, (data.numpy(), value.dtype, str(value.device))
        name = value.__name__ if isinstance(value, (type, FunctionType)) else ""
        if name and getattr(self.module, name, None) is value:
            return own, (name,)
        return NotImplemented


def is_fixed(value: Any) -> bool:
    if isinstance(value, FunctionType):
        return value.__module__ != __name__
    return isinstance(value, (torch.optim.Optimizer, ModuleType, weakref.ref))


class Loader(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, objects: list[Any], module: ModuleType | None) -> None:
        super().__init__(file)
        self.stand_ins = {"fixed": objects.__getitem__, "own": lambda name: getattr(module, name)}

    def find_class(self, module: str, name: str) -> Any:
        return self.stand_ins.get(name, tensor) if module == __name__ else super().find_class(module, name)


class Made(NamedTuple):
    """What one call of the factory gave. Any replica's state can be loaded into it."""

    stepped: list[Any]
    all: list[Any]  # with the optimizers inside those
    objects: list[Any]  # the fixed ones, in an order that is the same in every process
    options: list[dict[str, Any]]  # the plain values of each of its tables, as they were made

    def groups(self) -> list[dict[str, Any]]:
        return [group for optimizer in self.stepped for group in optimizer.param_groups if group.get("lr") is not None]

    def tables(self) -> list[dict[str, Any]]:
        return [table for optimizer in self.all for table in (vars(optimizer), *optimizer.param_groups)]


class Header(NamedTuple):
    """Comes before the optimizers in a state."""

    peak: float
    settings: Settings
    options: list[dict[str, Any]]  # as Made has them for these settings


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

    def __init__(self, factory: Any, model: Model, module: ModuleType | None) -> None:
        super().__init__(factory, model, module)
        self.network = model.module if isinstance(model, TorchModel) else stand_in(model)
        named = dict(self.network.named_parameters())
        self.parameters = [named[name] for name, _ in model.tensors]
        self.made: dict[str, Made] = {}  # those that hold no replica's state, by their peak and settings
        self.signatures: list[inspect.Signature] = []

    def takes_closure(self) -> bool:
        return any(signature.parameters for signature in self.signatures)

    def make(self, peak: float, settings: Settings) -> Made:
        if isinstance(self.factory, type):
            result = self.factory(list(self.parameters), lr=peak, **self.typed(settings))
        else:
            result = self.factory(self.network, peak, **self.typed(settings))
        stepped = list(result) if isinstance(result, (list, tuple)) else [result]
        if not stepped or not all(hasattr(o, "param_groups") and hasattr(o, "step") for o in stepped):
            raise ModelError(f"it must give an optimizer, or a list of them, not {type(result).__name__}")
        self.signatures = [inspect.signature(optimizer.step) for optimizer in stepped]
        objects = [*self.network.modules(), *self.network.parameters(), *self.network.buffers(), *stepped]
        for value in objects:  # the list grows as it is read
            if isinstance(value, torch.optim.Optimizer) or any(value is o for o in stepped):
                self.dump(io.BytesIO(), vars(value), objects, collecting=True)
        every = [o for o in objects if isinstance(o, torch.optim.Optimizer) or any(o is other for other in stepped)]
        made = Made(stepped, every, objects, [])
        made.options.extend({k: v for k, v in t.items() if is_plain(v) and k != "lr"} for t in made.tables())
        self.offer(made, peak, settings)
        return made

    def offer(self, made: Made, peak: float, settings: Settings) -> None:
        if len(self.made) >= MOST_MADE:
            self.made.clear()
        self.made[repr((peak, settings))] = made

    def dump(self, file: io.BytesIO, value: Any, objects: list[Any], collecting: bool = False) -> None:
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
            return made, update.peak, [group["lr"] for group in made.groups()]
        file = io.BytesIO(state)
        before = Header(*pickle.load(file))
        made = self.made.get(repr((before.peak, update.settings))) or self.make(before.peak, update.settings)
        rates, attributes = Loader(file, made.objects, self.module).load()
        for optimizer, saved in zip(made.all, attributes):
            optimizer.__dict__ = saved
        if before.settings != update.settings:
            for table, old, new in zip(made.tables(), before.options, made.options):
                table.update({key: value for key, value in new.items() if old.get(key) != value})
        return made, before.peak, rates

    def set_gradient(self, v: Floats) -> None:
        """As after backward(): a parameter that the loss does not use has none, and an embedding's may be sparse."""
        layouts = getattr(self.model, "layouts", None) or [torch.strided] * len(self.parameters)
        parts = torch.from_numpy(v).to(self.parameters[0].device).split([p.numel() for p in self.parameters])
        for p, part, layout in zip(self.parameters, parts, layouts):
            gradient = part.view(p.shape).to(p)
            if layout is None and not gradient.any():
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
        self.set_gradient(update.v)
        share = update.step / peak if peak else 0.0
        for group, rate in zip(made.groups(), rates):
            group["lr"] = rate * share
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
        pickle.dump(tuple(Header(state.peak, state.settings, made.options)), file)
        self.dump(file, (state.rates, [vars(optimizer) for optimizer in made.all]), made.objects)
        for optimizer in made.all:
            optimizer.__dict__ = {}  # frees the replica's tensors
        self.offer(made, state.peak, state.settings)
        return file.getvalue()


def is_plain(value: Any) -> bool:
    return all(map(is_plain, value)) if type(value) is tuple else isinstance(value, PLAIN)
