"""Loads a user's model and evaluates it for driftscope, which embeds this file.

Numbers are 8 bytes each, in the machine's order. A reply is a status (0, or 1 for an error
message) and a length, then that many bytes.

    request                                          replies
    the settings' JSON and the source, with lengths  the description's JSON; x_0; f and ∇f there
    gradients?, n, n sizes, n points, all the rows   n values, then n gradients if wanted

A batch of size 0 is the whole objective.
"""

from __future__ import annotations

import contextlib
import faulthandler
import importlib.abc
import importlib.machinery
import io
import json
import linecache
import operator
import os
import random
import signal
import struct
import sys
import traceback
import types
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import numpy as np
    import torch
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Batch = NDArray[np.int64] | None

GREETING = b"\ndriftscope host 1\n"
HOST = sys._getframe().f_code.co_filename

# Past this many parameters × rows, arithmetic outweighs the overhead that vmap saves, and vmap
# would only multiply the memory.
MOST_VECTORIZED = 1 << 20

# A trace serves one shape of request, and takes as long to make as some hundred calls.
CALLS_BEFORE_TRACING = 100
MOST_TRACES = 32


class ModelError(Exception):
    """The file breaks the contract. The message says how, and needs no traceback."""


def scalar(value: Any, source: str) -> Any:
    if value is None or isinstance(value, (tuple, list, dict, str)):
        raise ModelError(f"{source} must be one number, not {type(value).__name__}")
    if any(side != 1 for side in np.shape(value)):
        raise ModelError(f"{source} must be one number, but has the shape {tuple(np.shape(value))}; take its mean")
    return value.reshape(()) if hasattr(value, "reshape") else value


class Model:
    """One of the shapes that a file may have."""

    library: str
    precision: str
    start: Floats
    least_vectorized = sys.maxsize  # the fewest points for which `many` beats `one`

    def one(self, x: Floats, batch: Batch, gradient: bool) -> tuple[Any, Any]:
        """The value at a point, and its gradient if wanted."""
        raise NotImplementedError

    def many(self, xs: Floats, batches: Batch, gradient: bool) -> tuple[Any, Any]:
        """`one` for each row of xs and of batches, in one call."""
        raise NotImplementedError

    def random_layers(self) -> list[str]:
        return []

    def coupling_layers(self) -> list[str]:
        """The layers that make one row's loss depend on the others in its batch."""
        return []


class NumPyModel(Model):
    library = "NumPy"

    def __init__(self, start: Any, value_and_grad: Callable[[Any, Batch], Any]) -> None:
        try:
            self.shape = np.shape(start)
            self.start = np.asarray(start, dtype=np.float64).ravel()
        except (TypeError, ValueError) as error:
            raise ModelError(f"start must be an array of numbers: {error}") from None
        self.precision = "float32" if np.asarray(start).dtype == np.float32 else "float64"
        self.value_and_grad = value_and_grad

    def one(self, x: Floats, batch: Batch, gradient: bool) -> tuple[Any, Any]:
        answer = self.value_and_grad(x.astype(self.precision).reshape(self.shape), batch)
        if not isinstance(answer, (tuple, list)) or len(answer) != 2 or answer[1] is None:
            raise ModelError("value_and_grad must return two things: the value and the gradient")
        found = np.asarray(answer[1], dtype=np.float64)
        if found.squeeze().shape not in (np.empty(self.shape).squeeze().shape, self.start.shape):
            raise ModelError(f"value_and_grad's gradient has the shape {found.shape}, but start has {self.shape}")
        return scalar(answer[0], "value_and_grad's value"), found.ravel()


class TorchModel(Model):
    library = "PyTorch"
    least_vectorized = 2

    def __init__(self, model: Any, loss: Callable[[Any, Any], Any]) -> None:
        global torch
        import torch

        if not isinstance(model, torch.nn.Module):
            raise ModelError(f"model must be a torch.nn.Module, not {type(model).__name__}")

        class Loss(torch.nn.Module):  # functional_call swaps parameters only around a forward
            def forward(self, batch: torch.Tensor | None) -> Any:
                value = scalar(loss(model, batch), "the loss")
                if not isinstance(value, torch.Tensor):
                    raise ModelError(f"the loss must be a tensor, not {type(value).__name__}; leave out .item()")
                return value

        self.loss = Loss()
        self.loss.add_module("model", model)
        self.parameters = {name: p for name, p in self.loss.named_parameters() if p.requires_grad}
        if not self.parameters:
            raise ModelError("model has no parameter that requires a gradient")
        if any(p.is_complex() for p in self.parameters.values()):
            raise ModelError("model has complex parameters; keep their real and imaginary parts instead")
        self.tied = len(list(model.named_parameters(remove_duplicate=False))) > len(list(model.parameters()))
        self.sizes = [p.numel() for p in self.parameters.values()]
        coarsest = max(self.parameters.values(), key=lambda p: torch.finfo(p.dtype).eps)
        self.precision, self.device = str(coarsest.dtype).removeprefix("torch."), coarsest.device
        self.start = self.flatten(list(self.parameters.values()))
        self.calls: Counter[object] = Counter()
        self.traces: dict[object, Callable[..., torch.Tensor]] = {}

    @staticmethod
    def flatten(tensors: Sequence[torch.Tensor]) -> Floats:
        return torch.cat([t.detach().to_dense().reshape(-1).cpu() for t in tensors]).double().numpy()

    def rows(self, batch: Batch) -> torch.Tensor | None:
        return None if batch is None else torch.from_numpy(batch).to(self.device)

    def one(self, x: Floats, batch: Batch, gradient: bool) -> tuple[Any, Any]:
        parameters = list(self.parameters.values())
        with torch.no_grad():
            for p, part in zip(parameters, torch.from_numpy(x).split(self.sizes)):
                p.copy_(part.view_as(p))
        value = self.loss(self.rows(batch))  # not under no_grad: a loss may take derivatives itself
        if not gradient:
            return value.item(), None
        if not value.requires_grad:
            raise ModelError("the loss does not depend on model's parameters; is it detached, or under no_grad?")
        return value.item(), self.flatten(torch.autograd.grad(value, parameters, materialize_grads=True))

    def many(self, xs: Floats, batches: Batch, gradient: bool) -> tuple[Any, Any]:
        def mapped(points: torch.Tensor, *rows: torch.Tensor) -> torch.Tensor:
            """A row for each point: the value, then the gradient if wanted."""
            parts = [
                part.to(p).reshape(-1, *p.shape).requires_grad_()
                for p, part in zip(self.parameters.values(), points.split(self.sizes, 1))
            ]
            values = torch.vmap(loss)(parts, *rows)
            # Each value depends on its own point alone, so one backward pass serves them all.
            gradients = torch.autograd.grad(values.sum(), parts, materialize_grads=True) if gradient else ()
            return torch.cat([t.detach().reshape(len(points), -1) for t in (values, *gradients)], 1).cpu().double()

        def loss(parts: list[torch.Tensor], batch: torch.Tensor | None = None) -> Any:
            swapped = dict(zip(self.parameters, parts))
            return torch.func.functional_call(self.loss, swapped, (batch,), tie_weights=self.tied)

        inputs = (torch.from_numpy(xs),) if batches is None else (torch.from_numpy(xs), self.rows(batches))
        kind = (gradient, *(t.shape for t in inputs if t is not None))
        self.calls[kind] += 1
        if self.calls[kind] == CALLS_BEFORE_TRACING and len(self.traces) < MOST_TRACES:
            with contextlib.suppress(Exception):  # not every operation can be traced
                self.trace(kind, mapped, inputs)
        function: Callable[..., torch.Tensor] = self.traces.get(kind, mapped)
        found = function(*inputs).numpy()
        return found[:, 0], found[:, 1:]

    def trace(self, kind: object, function: Callable[..., torch.Tensor], inputs: tuple[Any, ...]) -> None:
        """Records the kernels that function runs, to replay them without Python, vmap or autograd.

        vmap has already refused any branch on the inputs. The same kernels give the same bits, so no
        result depends on when a process began to use its trace.
        """
        from torch.fx.experimental.proxy_tensor import make_fx

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            graph = make_fx(function)(*inputs)
            with torch.no_grad():
                traced = torch.jit.trace(graph, inputs, check_trace=False)

        def replay(*inputs: Any) -> torch.Tensor:
            with torch.no_grad(), torch.jit.optimized_execution(False):
                return traced(*inputs)

        if torch.equal(replay(*inputs), function(*inputs)):
            self.traces[kind] = replay

    def training(self, word: str) -> list[str]:
        kinds = {type(m).__name__ for m in self.loss.modules() if m.training and getattr(m, "p", 1) != 0}
        return sorted(kind for kind in kinds if word in kind)

    def random_layers(self) -> list[str]:
        return self.training("Dropout") + self.training("RReLU")

    def coupling_layers(self) -> list[str]:
        return self.training("BatchNorm")


class JaxModel(Model):
    library = "JAX"
    least_vectorized = 1

    def __init__(self, params: Any, loss: Callable[[Any, Any], Any]) -> None:
        import jax
        from jax.flatten_util import ravel_pytree

        try:
            flat, unravel = ravel_pytree(params)
        except TypeError as error:
            raise ModelError(f"params must be a pytree of arrays: {error}") from None
        if any(not jax.numpy.issubdtype(jax.numpy.result_type(leaf), np.floating) for leaf in jax.tree.leaves(params)):
            raise ModelError("params must hold real numbers alone; write 1.0 for 1")
        self.start, self.precision = np.asarray(flat, dtype=np.float64), flat.dtype.name

        def value(x: jax.Array, batch: jax.Array | None) -> Any:
            return scalar(loss(unravel(x.astype(flat.dtype)), batch), "the loss")

        self.eager: list[Callable[..., Any]] = [lambda x, batch: (value(x, batch), None), jax.value_and_grad(value)]
        self.compiled = [jax.jit(jax.vmap(f)) for f in self.eager]
        self.array = jax.numpy.asarray

    def one(self, x: Floats, batch: Batch, gradient: bool) -> tuple[Any, Any]:
        value, found = self.eager[gradient](self.array(x), batch)
        return value, found

    def many(self, xs: Floats, batches: Batch, gradient: bool) -> tuple[Any, Any]:
        values, found = self.compiled[gradient](xs, batches)
        return values, found


def model_of(names: dict[str, Any]) -> Model:
    def defines(*wanted: str) -> bool:
        return all(name in names for name in wanted) and callable(names[wanted[-1]])

    # A JAX file may have a model too, and may import jax's own value_and_grad.
    is_module = "torch" in sys.modules and isinstance(names.get("model"), sys.modules["torch"].nn.Module)
    if defines("start", "value_and_grad") and not getattr(names["value_and_grad"], "__module__", "").startswith("jax."):
        return NumPyModel(names["start"], names["value_and_grad"])
    if defines("params", "loss") and not is_module:
        return JaxModel(names["params"], names["loss"])
    if defines("model", "loss"):
        return TorchModel(names["model"], names["loss"])
    has = [name for name in ("start", "value_and_grad", "model", "params", "loss") if name in names]
    raise ModelError(
        "the file must define start and the function value_and_grad(x, batch), or model and loss(model, batch) "
        f"for PyTorch, or params and loss(params, batch) for JAX; of these names it has {', '.join(has) or 'none'}"
    )


class Objective:
    """A model with its rows, and the quickest way to evaluate it that gives the right answers."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.model = model_of(names)
        self.dim = len(self.model.start)
        if self.dim == 0 or not np.isfinite(self.model.start).all():
            raise ModelError("the starting point must have at least one number, and only finite ones")
        self.rows = 0
        if names.get("rows") is not None:
            with contextlib.suppress(TypeError):
                self.rows = operator.index(names["rows"])
            if not 1 <= self.rows < 2**31:
                raise ModelError(f"rows must be the number of rows, from 1 to 2³¹ − 1, not {names['rows']!r:.40}")
        self.vectorized = False
        self.notes: list[str] = []
        self.warnings: list[str] = []
        if layers := self.model.coupling_layers() if self.rows else []:
            self.warnings.append(
                f"{' and '.join(layers)} in training mode mixes the rows of a batch, "
                "so a batch's gradient is not an unbiased estimate of the full one; call model.eval()"
            )
        if self.repeats() and self.model.least_vectorized < sys.maxsize:
            self.try_vectorizing()

    def all_rows(self) -> Batch:
        return np.arange(self.rows, dtype=np.int64) if self.rows else None

    def repeats(self) -> bool:
        """Evaluates the start twice, and warns if the answers differ."""
        before, start = generator_states(), self.model.start
        self.first = self.evaluate(start[None], [self.all_rows()], True)
        if agree(self.first, self.evaluate(start[None], [self.all_rows()], True), self.model.precision, 0.8):
            return True
        used = [name for name, state in generator_states().items() if state != before.get(name)]
        if layers := self.model.random_layers():
            cause = f"{' and '.join(layers)} is in training mode; call model.eval()"
        elif used:
            cause = f"it draws random numbers from {' and '.join(used)}; draw them once, outside the function"
        else:
            cause = "it draws random numbers, as dropout does, or keeps state between calls"
        self.warnings.append(
            f"the file gives two answers at one point: {cause}. "
            "Until then the true gradient is noisy, STORM's two points see different samples, and no run repeats"
        )
        return False

    def try_vectorizing(self) -> None:
        """Trusts vmap only if it agrees with plain calls, which it does not if a loss bypasses its argument."""
        generator = np.random.default_rng(0)
        xs = self.model.start * generator.uniform(0.9, 1.1, (2, self.dim)) + generator.uniform(0, 0.01, (2, self.dim))
        batches = generator.integers(self.rows, size=(2, 3)) if self.rows else None
        try:
            plain = self.evaluate(xs, [None, None] if batches is None else list(batches), True)
            together = np.concatenate([np.ravel(part) for part in self.model.many(xs, batches, True)])
            self.vectorized, reason = agree(plain, together, self.model.precision, 0.4), "its answers differ"
        except Exception as error:
            reason = f"{type(error).__name__}: {error}".splitlines()[0][:160]
        if not self.vectorized:
            self.notes.append(f"evaluated point by point, which is slower, since vmap does not apply ({reason})")

    def evaluate(self, xs: Floats, batches: Sequence[Batch], gradient: bool) -> Floats:
        """The reply to a request. A point that is not finite never reaches the user's code."""
        n = len(xs)
        reply = np.full(n + gradient * xs.size, np.nan)
        values, gradients = reply[:n], reply[n:].reshape(n, -1)
        finite = np.flatnonzero(np.isfinite(xs).all(axis=1)).tolist()
        sizes = {1 if batch is None else len(batch) for batch in batches}
        together = len(sizes) == 1 and self.dim * max(sizes) <= MOST_VECTORIZED
        for chosen in [finite] if together and finite else [[i] for i in finite]:
            if self.vectorized and len(chosen) >= self.model.least_vectorized:
                rows = np.array([batches[i] for i in chosen]) if self.rows else None
                with contextlib.suppress(Exception):  # plain calls raise it again, with the user's traceback
                    found = self.model.many(xs[chosen], rows, gradient)
                    values[chosen] = found[0]
                    if gradient:
                        gradients[chosen] = np.reshape(found[1], (len(chosen), -1))
                    continue
            for i in chosen:
                with contextlib.suppress(OverflowError):  # math.exp's way to say that a run diverged
                    values[i], at = self.model.one(xs[i], batches[i], gradient)
                    if gradient:
                        gradients[i] = at
        return reply


def agree(a: Floats, b: Floats, precision: str, share_of_digits: float) -> bool:
    epsilon = {"float64": 2.0**-52, "float32": 2.0**-23}.get(precision, 2.0**-8)
    largest = np.abs(a[np.isfinite(a)]).max(initial=0)
    return bool(np.allclose(a, b, rtol=0, atol=largest * epsilon**share_of_digits, equal_nan=True))


def generator_states() -> dict[str, object]:
    states: dict[str, object] = {"random": random.getstate(), "numpy.random": repr(np.random.get_state())}
    if "torch" in sys.modules:
        states["torch"] = sys.modules["torch"].get_rng_state().numpy().tobytes()
    return states


class TorchSeeder(importlib.abc.MetaPathFinder):
    """Seeds PyTorch as soon as it is imported, so that files without it do not wait for it."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def find_spec(self, name: str, path: object, target: object = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name) if name == "torch" else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: types.ModuleType) -> None:
            execute(module)
            module.default_generator.manual_seed(self.seed)

        spec.loader.exec_module = execute_and_seed  # type: ignore[method-assign]
        return spec


def load(path: str, source: bytes, seed: int) -> Objective:
    """Runs the file as an imported module, from its own folder."""
    global np
    import numpy as np

    random.seed(seed)
    np.random.seed(seed % 2**32)
    sys.meta_path.insert(0, TorchSeeder(seed))
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    module = sys.modules["__model__"] = types.ModuleType("__model__")
    module.__file__ = path
    # Tracebacks quote the text that runs, even once the file has been edited.
    linecache.cache[path] = (len(source), None, source.decode(errors="replace").splitlines(keepends=True), path)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return Objective(vars(module))


def imports_from(folder: str) -> list[str]:
    """The user's own modules, which leaves out an environment that is kept in their folder."""
    names = (vars(module) for module in list(sys.modules.values()) if type(module) is types.ModuleType)
    files = [os.path.abspath(file) for name in names if isinstance(file := name.get("__file__"), str)]
    return [file for file in files if file.startswith(folder + os.sep) and "site-packages" not in file]


def explain(error: BaseException) -> str:
    """The error in one line, then the traceback without the host's frames."""
    if isinstance(error, ModelError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != HOST]
    headline = f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": ")
    if isinstance(error, ModuleNotFoundError):
        headline = f"{sys.executable} has no package {error.name}; install it, or name another interpreter"
    own = [frame.lineno for frame in report.stack if frame.filename == sys.argv[0]]
    return (f"line {own[-1]}: " if own else "") + headline + "\n" + "".join(report.format()).rstrip()


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def read(size: int) -> bytearray:
        data = bytearray(requests.read(size))
        if len(data) < size:
            os._exit(0)
        return data

    def integers(n: int) -> tuple[int, ...]:
        return struct.unpack(f"={n}q", read(8 * n))

    def reply(body: bytes, status: int = 0) -> None:
        replies.write(struct.pack("=2q", status, len(body)) + body)
        replies.flush()

    def refuse(error: BaseException) -> None:
        reply(explain(error).encode(errors="replace"), 1)

    replies.write(GREETING)
    replies.flush()
    settings = json.loads(read(*integers(1)))
    source = bytes(read(*integers(1)))
    try:
        with contextlib.redirect_stdout(io.StringIO() if settings["quiet"] else sys.stdout):
            objective = load(settings["path"], source, settings["seed"])
    except BaseException as error:
        refuse(error)
        return
    model = objective.model
    facts = {"library": model.library, "precision": model.precision, "rows": objective.rows}
    remarks = {"notes": objective.notes, "warnings": objective.warnings}
    reply(json.dumps({**facts, **remarks, "imports": imports_from(os.path.dirname(settings["path"]))}).encode())
    reply(model.start.tobytes())
    reply(objective.first.tobytes())
    while True:
        gradient, n = integers(2)
        sizes = integers(n)
        xs = np.frombuffer(read(8 * n * objective.dim)).reshape(n, -1)
        batches = [np.frombuffer(read(8 * size), np.int64) if size else objective.all_rows() for size in sizes]
        try:
            reply(objective.evaluate(xs, batches, bool(gradient)).tobytes())
        except BaseException as error:
            refuse(error)


def main() -> None:
    # The protocol moves to descriptors of its own, out of reach of print, input and C libraries.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":  # says where a call hangs
        faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)
    serve(requests, replies)


if __name__ == "__main__":
    main()
