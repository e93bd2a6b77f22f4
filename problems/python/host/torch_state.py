"""Saves a PyTorch optimizer's objects as bytes, and carries them over to new settings."""

from __future__ import annotations

import inspect
import io
import pickle
import weakref
from collections import OrderedDict
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import torch

from .errors import ModelError

PLAIN = (bool, int, float, str, type(None))

RESHAPED = "this change of its parameters builds another optimizer, which cannot take over the state; use a new lane"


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
    if isinstance(value, type):
        return is_local(value)
    return isinstance(value, (torch.optim.Optimizer, ModuleType, weakref.ref, io.IOBase))


def is_local(code: Any) -> bool:
    return "<locals>" in code.__qualname__


def local_code(value: Any) -> list[Any]:
    """The functions behind an object that may capture a factory's variables: methods, or what a decorator wraps."""
    if isinstance(value, FunctionType):
        return [inspect.unwrap(value)] if isinstance(inspect.unwrap(value), FunctionType) else []
    classes = filter(is_local, (value if isinstance(value, type) else type(value)).__mro__)
    return [member for cls in classes for member in vars(cls).values() if isinstance(member, FunctionType)]


class Loader(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, objects: list[Any], module: ModuleType | None) -> None:
        super().__init__(file)
        self.stand_ins = {"fixed": objects.__getitem__, "own": lambda name: getattr(module, name)}

    def find_class(self, module: str, name: str) -> Any:
        return self.stand_ins.get(name, tensor) if module == __name__ else super().find_class(module, name)


def merged(saved: Any, old: Any, new: Any, same: Callable[[Any, Any], bool], seen: set[int]) -> Any:
    """A state, with whatever differs between the fresh states `old` and `new` as it is in `new`."""
    if id(saved) in seen or same(old, new):
        return saved
    if is_plain(new):
        return new
    tables = [table_of(value) for value in (saved, old, new)]
    if type(saved) is type(old) is type(new) and all(tables):
        into, was, now = tables
        by_name = isinstance(into, dict) and not isinstance(into, OrderedDict)  # hooks have other keys each time
        keys = [list(table if isinstance(table, dict) else range(len(table))) for table in tables]
        if by_name or len(into) == len(was) == len(now):
            seen.add(id(saved))
            for i, j, k in [(key, key, key) for key in now if key in was and key in into] if by_name else zip(*keys):
                into[i] = merged(into[i], was[j], now[k], same, seen)
            if by_name:
                into.update({key: now[key] for key in now if key not in was})
            return saved
    if same(saved, old):
        return new
    if isinstance(saved, torch.Tensor) and saved.shape == getattr(new, "shape", None):  # it has only a new first value
        return saved
    raise ModelError(RESHAPED)


def table_of(value: Any) -> Any:
    return value if isinstance(value, (dict, list)) else getattr(value, "__dict__", None)


def is_plain(value: Any) -> bool:
    return all(map(is_plain, value)) if type(value) is tuple else isinstance(value, PLAIN)
