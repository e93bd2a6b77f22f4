"""The places where a file keeps its objects, for those of JAX's needs that mean replacing one."""

from __future__ import annotations

import functools
import gc
from collections.abc import Callable, Iterator
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from .effects import MOST_ITEMS, Effects


class Place(NamedTuple):
    get: Callable[[], Any]
    set: Callable[[Any], None]


def item(holder: Any, key: Any) -> Place:
    return Place(lambda: holder[key], functools.partial(holder.__setitem__, key))


def attribute(holder: Any, name: str) -> Place:
    return Place(lambda: getattr(holder, name, None), functools.partial(setattr, holder, name))


def arguments(partial: Any) -> Place:
    return Place(lambda: partial.args, lambda args: partial.__setstate__((partial.func, args, partial.keywords, None)))


def places(effects: Effects) -> list[Place]:
    return [place for holder in list(effects.reachable()) for place in places_in(holder, effects)]


def places_in(holder: Any, effects: Effects) -> Iterator[Place]:
    if isinstance(holder, (dict, list)) and len(holder) <= MOST_ITEMS:
        yield from (item(holder, key) for key in (holder if isinstance(holder, dict) else range(len(holder))))
    elif isinstance(holder, CellType) and gc.get_referents(holder):  # it is not empty
        yield attribute(holder, "cell_contents")
    elif isinstance(holder, FunctionType):
        yield attribute(holder, "__defaults__")
    elif isinstance(holder, functools.partial):
        yield arguments(holder)
    elif isinstance(holder, type):
        names = vars(holder) if holder.__module__ in effects.own else {}
        yield from (attribute(holder, name) for name in names if not name.startswith("__"))
    elif is_own(holder, effects):
        names = getattr(holder, "__dict__", {})
        yield from (item(names, name) for name in names if not name.startswith("__"))


def is_own(holder: object, effects: Effects) -> bool:
    if isinstance(holder, ModuleType):
        return holder in effects.modules
    return isinstance(holder, SimpleNamespace) or type(holder).__module__ in effects.own
