"""Runs the user's files as Python would import them, with every generator seeded."""

from __future__ import annotations

import contextlib
import gc
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import os
import random
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from .effects import ENTROPY

SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/usr/share/", "/usr/local/lib/")
LIBRARIES = (__package__, "numpy", "torch", "jax", "jaxlib")  # not the user's, even if built from source
LIBRARY_FOLDERS = ("site-packages", "dist-packages", "__pycache__")


@contextlib.contextmanager
def without_collections() -> Iterator[None]:
    """A large import makes no garbage, and looking for some takes a tenth of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class TorchSeeder(importlib.abc.MetaPathFinder):
    """Seeds PyTorch as soon as it is imported, so that files without it do not wait for it."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def find_spec(self, name: str, path: object, target: object = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name) if name == "torch" else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            with without_collections():
                execute(module)
            module.manual_seed(self.seed)  # on every device

        spec.loader.exec_module = execute_and_seed  # type: ignore[method-assign]
        return spec


def seed_libraries(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
    ENTROPY.seed(seed)
    np.random.bit_generator.randbits = ENTROPY.getrandbits  # type: ignore[attr-defined]
    sys.meta_path.insert(0, TorchSeeder(seed))


def watch_reads() -> Callable[[], list[str]]:
    """Gives a function that ends the watch, and lists the user's files that were opened for reading."""
    opened: list[str] | None = []

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and opened is not None:
            path, _, flags = details
            if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                opened.append(os.path.abspath(os.fsdecode(path)))

    def end() -> list[str]:
        nonlocal opened
        paths, opened = sorted(set(opened or ())), None
        return [path for path in paths if is_users(path) and os.path.isfile(path)]

    sys.addaudithook(note)
    return end


def is_users(path: str) -> bool:
    """Whether a file is neither a library's nor the system's."""
    environments = [
        os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix) if not os.getcwd().startswith(prefix)
    ]
    return not path.startswith((*environments, *SYSTEM_FOLDERS)) and not any(part in path for part in LIBRARY_FOLDERS)


def run_model(path: str, source: bytes) -> ModuleType:
    sys.argv = [path]
    return run(path, source)


def run(path: str, source: bytes) -> ModuleType:
    """The module has the file's name, by which numba's cache and multiprocessing find it again."""
    folder, file = os.path.split(path)
    name = os.path.splitext(file)[0]
    if "." in name or name in sys.modules:
        name = f"__file_{len(sys.modules)}__"
    if folder not in sys.path:
        sys.path.insert(0, folder)
    spec = importlib.util.spec_from_file_location(name, path, loader=importlib.machinery.SourceFileLoader(name, path))
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Tracebacks quote the text that runs, even once the file has been edited.
    linecache.cache[path] = (len(source), None, source.decode(errors="replace").splitlines(keepends=True), path)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def own_modules(model: ModuleType) -> list[ModuleType]:
    """The model, and the user's modules that it brought in, from whatever folder."""

    def is_own(module: object) -> bool:
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        return isinstance(file, str) and is_users(file) and os.path.isfile(file)

    modules = list(sys.modules.items())  # in the order of their loading
    later = modules[list(sys.modules).index(model.__name__) + 1 :]
    return [model] + [module for name, module in later if name.partition(".")[0] not in LIBRARIES and is_own(module)]


def accelerator(device: str) -> str:
    """The kind of device that the process uses, or "" for the CPU alone."""
    if device != "cpu":
        return device
    torch = sys.modules.get("torch")
    return "cuda" if torch is not None and torch.cuda.is_initialized() else ""
