"""A PyTorch module and its loss."""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.modules.batchnorm import _BatchNorm, _NormBase
from torch.overrides import TorchFunctionMode

from .effects import Effects
from .errors import ModelError
from .model import COMPLEX, Answer, Batch, Compiled, Floats, Kind, Model, Tensor, scalar
from .torch_replay import Replay, vectorize

STATISTICS = ("running_mean", "running_var", "num_batches_tracked")


class OneRow(torch.Tensor):
    """A batch of one. NumPy would take a plain tensor for a whole number, and drop the axis of rows."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __index__(self) -> int:
        raise TypeError("a batch is an array of row numbers")


class DropoutOff(TorchFunctionMode):
    """For the dropout that evaluation mode misses: F.dropout(h, p), or a loss that calls model.train()."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if "dropout" in getattr(function, "__name__", "") and function.__name__ != "native_dropout":
            return args[0] if args else kwargs["input"]
        return function(*args, **({**kwargs, "dropout_p": 0.0} if "dropout_p" in kwargs else kwargs))


class BatchNormOff(TorchFunctionMode):
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return args[0] if function is torch.nn.functional.batch_norm else function(*args, **(kwargs or {}))


class ChannelsLast(TorchFunctionMode):
    """On a CPU, convolutions and pooling are quickest with a pixel's channels side by side. No parameter changes."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is torch.conv2d and args and args[0].ndim == 4:
            args = args[0].to(memory_format=torch.channels_last), *args[1:]
        return function(*args, **(kwargs or {}))


def trainable(model: Any) -> dict[str, Any]:
    return {name: p for name, p in model.named_parameters() if p.requires_grad}


def untrained(model: Any) -> dict[str, Any]:
    return {name: t for name, t in (*model.named_parameters(), *model.named_buffers()) if not t.requires_grad}


def version(tensor: Any) -> int:
    """Grows when the tensor is changed in place."""
    return 0 if tensor.is_inference() else tensor._version


def assign(parameters: Sequence[Any], x: Floats) -> None:
    flat = torch.from_numpy(x).to(parameters[0].device)
    with torch.no_grad():
        for p, part in zip(parameters, flat.split([p.numel() for p in parameters])):
            p.copy_(part.view(p.shape))


def flatten(tensors: Sequence[Any]) -> Floats:
    flat = torch.cat([t.detach().to_dense().reshape(-1).to(tensors[0].device) for t in tensors]).cpu()
    return (flat if flat.dtype == torch.float64 else flat.float()).numpy()


class TorchModel(Model):
    library = "PyTorch"
    compiles = True

    def __init__(self, module: Any, names: dict[str, Any]) -> None:
        self.module, self.loss = module, names["loss"]
        if any(torch.nn.parameter.is_lazy(p) for p in module.parameters()):
            raise ModelError("model has lazy layers that have no size yet; call it once in the file")
        named = trainable(module)
        if not named:
            raise ModelError("model has no parameter that requires a gradient")
        self.parameters = list(named.values())
        if any(p.is_complex() for p in self.parameters):
            raise ModelError(f"model {COMPLEX}")
        self.tensors = [Tensor(name, tuple(p.shape)) for name, p in named.items()]
        coarsest = max(self.parameters, key=lambda p: torch.finfo(p.dtype).eps)
        self.precision, self.place = str(coarsest.dtype).removeprefix("torch."), self.parameters[0].device
        self.device = self.place.type
        self.start = self.flatten(module)
        self.hand_written = any(isinstance(v, type) and issubclass(v, torch.autograd.Function) for v in names.values())
        self.layouts: list[Any] = []  # of each parameter's first gradient; None if the loss does not use it
        self.training = [m for m in module.modules() if m.training]
        self.recurrent = {m: m.dropout for m in self.training if isinstance(m, torch.nn.RNNBase)}
        self.versions = {name: (t, version(t)) for name, t in untrained(module).items()}
        norms = [m for m in module.modules() if isinstance(m, _NormBase) and m.track_running_stats]
        self.norms = {m: [getattr(m, name) for name in STATISTICS] for m in norms}
        self.statistics: dict[Any, list[Any]] = {}  # of the norms that the loss runs in training mode
        self.use_batch_statistics([m for m in norms if m.training])
        self.layout: Callable[[], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext

    @property
    def wire(self) -> type:
        return np.float64 if any(p.dtype == torch.float64 for p in self.parameters) else np.float32

    def flatten(self, fresh: Any) -> Floats:
        return flatten(list(trainable(fresh).values())).astype(np.float64)

    def constants(self, fresh: Any = None) -> dict[str, object]:
        """Leaves out what the loss changes, which is the file's state."""
        own, found = untrained(self.module), untrained(self.module if fresh is None else fresh)
        if fresh is None:
            still = [name for name, (t, was) in self.versions.items() if own.get(name) is t and version(t) == was]
            found = {name: own[name] for name in still}
        alike = {name: t.detach().to_dense().to("cpu", own[name].dtype) for name, t in found.items() if name in own}
        return {name: zlib.crc32(t.contiguous().view(-1).view(torch.uint8).numpy()) for name, t in alike.items()}

    def overwritten(self, x: Floats) -> str:
        parts = torch.from_numpy(x).split([p.numel() for p in self.parameters])
        rounding = 16 * self.epsilon * float(np.abs(x).max())  # noise may be added and then taken away
        for (name, _), p, part in zip(self.tensors, self.parameters, parts):
            if not torch.allclose(p.detach().reshape(-1), part.to(p), rtol=0, atol=rounding):
                return name
        return ""

    def study(self, effects: Effects, call: Callable[[], object]) -> None:
        """The loss may set a layer's mode itself, so the mode that counts is the one in which the layer runs."""
        if not self.norms:
            return
        modes: dict[Any, set[bool]] = {m: set() for m in self.norms}
        with contextlib.ExitStack() as hooks:
            for m in self.norms:
                hooks.enter_context(m.register_forward_pre_hook(lambda layer, _: modes[layer].add(layer.training)))
            call()
        if any(len(seen) > 1 for seen in modes.values()):
            raise ModelError(
                "the loss runs a normalization layer in both training and evaluation mode, so it depends on running "
                "statistics that no lane keeps; use one mode, or set track_running_stats=False"
            )
        self.use_batch_statistics([m for m, seen in modes.items() if True in seen or not seen and m in self.statistics])

    def use_batch_statistics(self, layers: list[Any]) -> None:
        self.track(True)
        self.statistics = {m: self.norms[m] for m in layers}
        self.track(False)
        # Without running statistics a layer normalizes by the rows that it is given, in either mode.
        self.has_batch_norm = any(
            isinstance(m, _BatchNorm) and not m.track_running_stats for m in self.module.modules()
        )

    def track(self, tracking: bool) -> None:
        for layer, buffers in self.statistics.items():
            layer.track_running_stats = tracking
            for name, buffer in zip(STATISTICS, buffers):
                setattr(layer, name, buffer if tracking else None)

    def mode(self, training: bool) -> contextlib.AbstractContextManager[Any]:
        """Leaves alone the layers that the file put in evaluation mode."""
        for layer in self.training:
            if layer in self.recurrent:  # cuDNN has no backward pass in evaluation mode
                layer.training, layer.dropout = True, self.recurrent[layer] * training
            elif layer.training != training:
                layer.training = training
        return contextlib.nullcontext() if training else DropoutOff()

    def use_quick_layout(self, wanted: bool) -> bool:
        convolves = any(isinstance(layer, torch.nn.Conv2d) for layer in self.module.modules())
        gains = convolves and self.device == "cpu" and self.precision == "float32"
        self.layout = ChannelsLast if gains and wanted else contextlib.nullcontext
        return gains

    def without_batch_norm(self) -> contextlib.AbstractContextManager[Any]:
        return BatchNormOff() if self.has_batch_norm else contextlib.nullcontext()

    def rows(self, batch: Batch) -> Any:
        if batch is None:
            return None
        rows = torch.from_numpy(batch).to(self.place)
        return rows.as_subclass(OneRow) if batch.shape == (1,) else rows

    def call(self, rows: Any, gradient: bool) -> list[Any]:
        """The loss at the present parameters, and then their gradients if wanted, as a training loop gets them."""
        value = scalar(self.loss(self.module, rows), "the loss")  # not under no_grad: it may take derivatives itself
        if not isinstance(value, torch.Tensor):
            raise ModelError(f"the loss must be a tensor, not {type(value).__name__}; leave out .item()")
        if not gradient:
            return [value.detach()]
        if not value.requires_grad:
            raise ModelError("the loss does not depend on model's parameters; is it detached, or under no_grad?")
        for p in self.parameters:
            p.grad = None
        value.backward()
        self.layouts = self.layouts or [None if p.grad is None else p.grad.layout for p in self.parameters]
        return [value.detach()] + [torch.zeros_like(p) if p.grad is None else p.grad for p in self.parameters]

    def one(self, x: Floats, batch: Batch, gradient: bool, seed: int | None) -> Answer:
        assign(self.parameters, x)
        with self.mode(training=seed is not None), self.layout():
            value, *gradients = self.call(self.rows(batch), gradient)
        return value.item(), flatten(gradients) if gradient else None

    def compile(self, kind: Kind, xs: Floats, batches: Batch) -> Compiled:
        assign(self.parameters, xs[0])
        rows = self.rows(None if batches is None else batches[0])
        inputs = self.parameters + ([] if rows is None else [rows])
        with self.mode(kind.training):
            replay = Replay(lambda: self.call(rows, kind.gradient), inputs)
        sizes = [p.numel() for p in self.parameters]

        def one(x: Any, *rows: Any) -> tuple[Any, Any]:
            parts = [part.reshape(p.shape).to(p) for p, part in zip(self.parameters, x.split(sizes))]
            value, *gradients = replay(*parts, *rows)
            flat = torch.cat([g.reshape(-1).to(x) for g in gradients]) if gradients else value
            return value.to("cpu", torch.float64), flat.to("cpu", x.dtype)

        many = vectorize(one)

        def compiled(xs: Floats, batches: Batch, seeds: object) -> Answer:
            rows = [] if batches is None else [self.rows(batches)]
            values, gradients = many(torch.from_numpy(xs).to(self.place), *rows)
            return values.numpy(), gradients.numpy()

        return compiled

    @contextlib.contextmanager
    def for_metrics(self, x: Floats, rows: Batch) -> Iterator[Any]:
        assign(self.parameters, x)
        modes = {layer: layer.training for layer in self.module.modules()}
        try:
            self.module.eval()
            with DropoutOff():
                if self.statistics:
                    self.gather_statistics(rows)
                yield self.module
        finally:
            self.track(False)
            for layer, training in modes.items():
                layer.training = training

    def gather_statistics(self, rows: Batch) -> None:
        self.track(True)
        for layer in self.statistics:
            layer.reset_running_stats()
            layer.training, layer.momentum = True, None if isinstance(layer, _BatchNorm) else 1.0  # None: their mean
        self.loss(self.module, self.rows(rows))
        self.module.eval()
