"""Sees what a call does beside giving its answer: it may draw random numbers, or change the file's state.

Compiled code does neither, so it may stand in only for a call that does neither.
"""

from __future__ import annotations

import gc
import itertools
import operator
import random
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

ENTROPY = random.Random()  # seeds a NumPy generator that was given no seed

# A look at the state covers so many objects, nearest first. Of a longer container it takes only the length.
MOST_OBJECTS = 20_000
MOST_ITEMS = 1024
MOST_NUMBERS = 1 << 18  # of an array, from its start

SCALARS = (bool, int, float, complex, str, bytes, type(None), np.generic)
GOLDEN = 0x9E3779B97F4A7C15  # spreads one seed over several generators


class Generator(NamedTuple):
    state: Callable[[], object]
    seed: Callable[[int], object]


def generator_of(source: Any) -> Generator | None:
    torch = sys.modules.get("torch")
    if type(source) is random.Random:
        return Generator(source.getstate, source.seed)
    if isinstance(source, np.random.RandomState):
        return Generator(lambda: frozen(source.get_state(legacy=False)), lambda seed: source.seed(seed % 2**32))
    if isinstance(source, np.random.Generator):
        bits = source.bit_generator
        return Generator(lambda: frozen(bits.state), lambda seed: setattr(bits, "state", type(bits)(seed).state))
    if torch is not None and type(source) is torch.Generator:
        return Generator(lambda: source.get_state().numpy().tobytes(), source.manual_seed)
    return None


def frozen(state: Any) -> object:
    if isinstance(state, dict):
        return [frozen(part) for part in state.values()]
    return state.tobytes() if isinstance(state, np.ndarray) else state


def numba_generator(numba: Any, address: int) -> Generator:
    return Generator(lambda: numba.rnd_get_state(address), lambda seed: numba.rnd_seed(address, seed % 2**32))


def library_generators(device: str = "cpu") -> list[Generator]:
    sources = [random.getstate.__self__, np.random.mtrand._rand, ENTROPY]  # type: ignore[attr-defined]
    torch = sys.modules.get("torch")
    if torch is not None:
        sources.append(torch.default_generator)
    generators = list(filter(None, map(generator_of, sources)))
    numba = sys.modules.get("numba._helperlib")  # compiled code has generators of its own
    if numba is not None:
        generators.append(numba_generator(numba, numba.rnd_get_np_state_ptr()))
        generators.append(numba_generator(numba, numba.rnd_get_py_state_ptr()))
    backend = getattr(torch, device, None)
    if backend is not None and hasattr(backend, "get_rng_state"):
        generators.append(Generator(lambda: backend.get_rng_state().numpy().tobytes(), backend.manual_seed))
    return generators


def seed_all(generators: Sequence[Generator], seed: int) -> None:
    for i, generator in enumerate(generators):
        generator.seed((seed + i * GOLDEN) % 2**63)


def content(value: Any) -> object | None:
    """What an array or an iterator holds, as far as is cheap to tell; None for any other object."""
    torch, jax = sys.modules.get("torch"), sys.modules.get("jax")
    if isinstance(value, np.ndarray):
        return value.shape, zlib.crc32(np.asarray(value).flat[:MOST_NUMBERS].tobytes())
    if torch is not None and isinstance(value, torch.Tensor):
        if value.requires_grad or value.layout != torch.strided or value.is_inference():
            return value.shape
        return repr(value.tolist()) if value.numel() <= MOST_ITEMS else value._version
    if jax is not None and isinstance(value, jax.core.Tracer):
        return "tracer"
    if jax is not None and isinstance(value, jax.Array):
        is_key = jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key)
        return content(np.asarray(jax.random.key_data(value) if is_key else value))
    if isinstance(value, itertools.count):
        return repr(value)
    return operator.length_hint(value) if hasattr(type(value), "__length_hint__") else None


class Effects:
    """The state that the user's modules can reach, and the generators in it."""

    def __init__(self, modules: Sequence[ModuleType], device: str) -> None:
        self.modules = modules
        self.own = {module.__name__ for module in modules}
        self.generators = library_generators(device)
        self.generators += filter(None, map(generator_of, self.reachable()))
        self.states = [generator.state() for generator in self.generators]
        self.used: set[int] = set()  # seeding takes time, so it is for the generators that were seen to be used

    def add(self, generator: Generator) -> None:
        self.used.add(len(self.generators))
        self.generators.append(generator)
        self.states.append(None)

    def seed(self, seed: int) -> None:
        for i in self.used:
            self.generators[i].seed((seed + i * GOLDEN) % 2**63)

    def missed_draws(self) -> bool:
        """Whether a generator that `seed` left out has been used. It is seeded from now on."""
        missed = {i for i, g in enumerate(self.generators) if i not in self.used and g.state() != self.states[i]}
        self.used |= missed
        return bool(missed)

    def overlook_draws(self) -> None:
        """For after a call that is not the loss."""
        self.states = self.draws()

    def draws(self) -> list[object]:
        """Differs once a number has been drawn."""
        return [generator.state() for generator in self.generators]

    def state(self) -> list[object]:
        """Differs once anything else has changed."""
        return [repr(value) if isinstance(value, SCALARS) else self.summary(value) for value in self.reachable()]

    @staticmethod
    def summary(value: object) -> object:
        return len(value) if isinstance(value, (dict, list, set, deque)) else content(value)

    def reachable(self) -> Iterator[object]:
        waiting: deque[object] = deque(self.modules)
        seen: dict[int, object] = {}  # it keeps them alive, so that no id is used again
        for _ in range(MOST_OBJECTS):
            if not waiting:
                return
            value = waiting.popleft()
            if isinstance(value, SCALARS):
                yield value
            elif id(value) not in seen:
                seen[id(value)] = value
                yield value
                waiting.extend(self.parts(value))

    def parts(self, value: Any) -> list[object]:
        """What an object refers to, short of the libraries' own code and globals."""
        if isinstance(value, ModuleType):
            names = vars(value) if value in self.modules else {}
            return [part for name, part in names.items() if not name.startswith("__")]
        if isinstance(value, type):
            names = dict(vars(value)) if value.__module__ in self.own else {}
            return [part for name, part in names.items() if name != "_abc_impl"]  # isinstance's cache
        if isinstance(value, FunctionType):
            return [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
        if isinstance(value, (dict, list, tuple, set, deque)):
            items = value.values() if isinstance(value, dict) else value
            return list(items) if len(value) <= MOST_ITEMS else []
        if isinstance(value, FrameType):
            return list(value.f_locals.values())
        if hasattr(type(value), "__array__") or generator_of(value):
            return []
        return gc.get_referents(value)
