"""Records the kernels of a plain call to PyTorch, and runs them again for many points at once.

The recording is taken below autograd, so hooks, padding_idx, shared layers and every other thing that
Python decides are in it as they happened. vmap then sees nothing but kernels.
"""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from .errors import TooDynamic

aten = torch.ops.aten
with contextlib.suppress(AttributeError):  # it would print a line at every call of a kernel that vmap runs in a loop
    torch._C._functorch._set_vmap_fallback_warning_enabled(False)

# Past this many numbers in one call, arithmetic outweighs the overhead that a replay saves.
MOST_NUMBERS = 1 << 23
CALLS_BEFORE_TRACING = 20  # a trace takes about as long to make as they do

# A view may not exist for the strides that vmap gives, and a literal must be new at each call.
SUBSTITUTES = {
    aten.view.default: aten.reshape.default,
    aten._unsafe_view.default: aten.reshape.default,
    aten.lift_fresh.default: aten.clone.default,
}
# These hand a tensor's numbers to Python, and no kernel shows it.
READERS = {"numpy", "tolist", "__array__", "__dlpack__", "__repr__", "data_ptr", "__float__", "__int__", "item"}
BUILDERS = {"tensor", "as_tensor", "asarray", "new_tensor"}  # likewise, when given a list of tensors


class Slot(NamedTuple):
    """Stands for an input, or for the result of an earlier step."""

    number: int


class Step(NamedTuple):
    kernel: Any
    arguments: Sequence[Any]
    keywords: dict[str, Any]


def tensors_in(value: Any) -> Iterator[Any]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from tensors_in(item)


def memory_of(tensor: Any) -> int:
    return tensor.untyped_storage().data_ptr()


class Recorder(TorchDispatchMode):
    def __init__(self, inputs: Sequence[Any]) -> None:
        super().__init__()
        self.kept = list(inputs)  # alive, so that no id is used again
        self.slot_count = len(inputs)
        self.slots = {id(tensor): Slot(i) for i, tensor in enumerate(inputs)}
        self.input_memory = {memory_of(tensor) for tensor in inputs}
        self.outside_memory = set(self.input_memory)
        self.steps: list[Step] = []
        self.numbers = 0
        self.refusal = ""  # kept and not raised, since the user's code might catch it

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or else PyTorch imports its compiler, which takes seconds

    def refer(self, value: Any, is_literal: bool = False) -> Any:
        if isinstance(value, (list, tuple)):
            return [self.refer(item, is_literal) for item in value]
        if not isinstance(value, torch.Tensor) or id(value) in self.slots:
            return self.slots.get(id(value), value)
        if is_literal:
            return value.clone()
        if memory_of(value) in self.input_memory:
            self.refusal = "it keeps a view of a parameter"
        self.outside_memory.add(memory_of(value))
        return value.detach()

    def __torch_dispatch__(self, kernel: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if self.refusal:
            return kernel(*args, **kwargs)
        arguments = self.refer(args, kernel is aten.lift_fresh.default)
        step = Step(SUBSTITUTES.get(kernel, kernel), arguments, {k: self.refer(v) for k, v in kwargs.items()})
        for formal, given in zip(kernel._schema.arguments, args):
            is_written = formal.alias_info is not None and formal.alias_info.is_write
            if is_written and any(memory_of(tensor) in self.outside_memory for tensor in tensors_in(given)):
                self.refusal = "it changes a tensor that outlives the call"
        result = kernel(*args, **kwargs)
        if isinstance(result, (bool, int, float)) and any(id(tensor) in self.slots for tensor in tensors_in(args)):
            self.refusal = "it reads a tensor's value in Python"
        if kernel is aten.detach.default and isinstance(arguments[0], Slot):  # a replay has no graph to leave
            self.slots[id(result)] = arguments[0]
            self.kept.append(result)
            return result
        self.steps.append(step)
        for tensor in tensors_in(result):
            self.slots[id(tensor)] = Slot(self.slot_count)
            self.slot_count += 1
            self.kept.append(tensor)
            self.numbers += tensor.numel()
        if self.numbers > MOST_NUMBERS:
            self.refusal = "it is large enough to gain nothing"
        return result


class ReaderWatch(TorchFunctionMode):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self.recorder = recorder

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(function, "__name__", "")
        read = [arg for arg in args if isinstance(arg, (list, tuple))] if name in BUILDERS else []
        if any(id(tensor) in self.recorder.slots for tensor in tensors_in(args[0] if name in READERS else read)):
            self.recorder.refusal = "it hands a tensor to NumPy or to Python; keep the data in tensors"
        return function(*args, **(kwargs or {}))


class Replay:
    """A call's kernels, as a function of the tensors that were its inputs."""

    def __init__(self, call: Callable[[], Sequence[Any]], inputs: Sequence[Any]) -> None:
        recorder = Recorder(inputs)
        with ReaderWatch(recorder), recorder:
            results = call()
        self.results = recorder.refer(results)
        if recorder.refusal:
            raise TooDynamic(recorder.refusal)
        self.steps = recorder.steps

    def __call__(self, *inputs: Any) -> tuple[Any, ...]:
        values = list(inputs)

        def fill(template: Any) -> Any:
            if isinstance(template, Slot):
                return values[template.number]
            return [fill(item) for item in template] if isinstance(template, list) else template

        for kernel, arguments, keywords in self.steps:
            values += tensors_in(kernel(*fill(arguments), **{k: fill(v) for k, v in keywords.items()}))
        return tuple(fill(self.results))


def vectorize(one: Callable[..., Any]) -> Callable[..., Any]:
    """`one` for each row of its arguments. A function in frequent use is traced, and then runs no Python."""
    mapped, calls = torch.vmap(one), 0
    traced: Callable[..., Any] | None = None

    def many(*inputs: Any) -> Any:
        nonlocal calls, traced
        if traced is not None:
            with torch.jit.optimized_execution(False):
                return traced(*inputs)
        calls += 1
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the tracer's
            results = mapped(*inputs)
            if calls == CALLS_BEFORE_TRACING:
                with contextlib.suppress(Exception):  # not every kernel can be traced
                    traced = trace(mapped, inputs, results)
        return results

    return many


def trace(function: Callable[..., Any], inputs: tuple[Any, ...], results: Sequence[Any]) -> Callable[..., Any] | None:
    """The same kernels give the same bits, so no result depends on when a process began to use its trace."""
    replay = Replay(lambda: function(*inputs), inputs)
    traced = torch.jit.trace(lambda *inputs: replay(*inputs), inputs, check_trace=False)
    with torch.jit.optimized_execution(False):
        return traced if all(map(torch.equal, traced(*inputs), results)) else None
