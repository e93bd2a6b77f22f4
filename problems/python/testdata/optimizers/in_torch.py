"""A network, some optimizers, and the plain loops that their lanes must match."""

from __future__ import annotations

import copy
import weakref
from collections.abc import Callable
from typing import Any

import torch

UPDATES, BATCH, WARMUP, STEP = 12, 4, 5, 0.05

rows = 64
inputs = torch.randn(rows, 3, dtype=torch.float64)
model = torch.nn.Sequential(torch.nn.Linear(3, 5), torch.nn.Tanh(), torch.nn.Linear(5, 2)).double()
model.unused = torch.nn.Parameter(torch.ones(2, dtype=torch.float64))  # weight decay leaves it alone
first = copy.deepcopy(model)


def loss(model: Any, batch: Any) -> Any:
    return (model(inputs[batch]) - inputs[batch, :2].sin()).square().mean()


def muon(model: Any, lr: float) -> list[Any]:
    matrices = [p for p in model.parameters() if p.ndim == 2]
    return [torch.optim.Muon(matrices, lr), torch.optim.AdamW([p for p in model.parameters() if p.ndim < 2], 0.01)]


def fine_tune(model: Any, lr: float, head: float = 2.0, clip: float = 0.1) -> Any:
    """Freezes a tensor, gives the head a rate of its own, and has state and a setting that only closures reach."""
    model[0].bias.requires_grad = False
    groups = [{"params": model[0].parameters()}, {"params": model[2].parameters(), "lr": lr * head}]
    count = updates = 0

    def tighten(*_: Any) -> None:
        nonlocal count
        count += 1
        torch.nn.utils.clip_grad_value_(model.parameters(), clip / count)

    class Late(torch.optim.SGD):
        def step(self) -> None:
            nonlocal updates
            updates += 1
            if updates > 1:
                super().step()

    optimizer = Late(groups, lr, momentum=0.5)
    optimizer.register_step_pre_hook(tighten)
    return optimizer


class Sharp(torch.optim.Optimizer):
    """Takes its gradient uphill of x. It has an optimizer inside, and state that no state_dict holds."""

    def __init__(self, parameters: Any, lr: float, rho: float = 0.05) -> None:
        super().__init__(parameters, {"lr": lr})
        self.inner = torch.optim.SGD(self.param_groups, lr, momentum=0.9)
        self.radius: Callable[[int], float] = lambda count: rho / count
        self.count = 0

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:
        self.count += 1
        closure()
        moves = [(p, self.radius(self.count) * p.grad) for p in self.param_groups[0]["params"] if p.grad is not None]
        for p, move in moves:
            p.add_(move)
        closure()
        for p, move in moves:
            p.sub_(move)
        self.inner.step()


class Langevin(torch.optim.SGD):
    @torch.no_grad()
    def step(self) -> None:
        super().step()
        for p in self.param_groups[0]["params"]:
            p.add_(torch.randn_like(p) / 100)


alive: weakref.WeakSet[Any] = weakref.WeakSet()


class Census(torch.optim.SGD):
    """Moves x to the number of its kind."""

    def step(self) -> None:
        if self.param_groups[0]["lr"] < STEP / WARMUP / 2:  # the trial at load, which would refuse a global
            return
        alive.add(self)
        self.param_groups[0]["params"][0].data.fill_(len(alive))


class Brittle(torch.optim.SGD):
    count = 0

    def step(self) -> None:
        self.count += 1
        if self.count == 8:
            raise ValueError("it broke")
        super().step()


PLAIN: list[Callable[[Any], Any]] = [
    lambda net: [torch.optim.AdamW(net.parameters(), STEP, betas=(0.0, 0.9), weight_decay=1.0, amsgrad=True)],
    lambda net: [torch.optim.RMSprop(net.parameters(), STEP, momentum=0.5)],
    lambda net: [torch.optim.Adafactor(net.parameters(), STEP)],
    lambda net: muon(net, STEP),
    lambda net: [torch.optim.LBFGS(net.parameters(), STEP, max_iter=3, line_search_fn="strong_wolfe")],
    lambda net: [Sharp(net.parameters(), STEP)],
    lambda net: [fine_tune(net, STEP)],
]
DECAY_FROM_6, HEAD_FROM_6 = len(PLAIN), len(PLAIN) + 1


def plain_loop(which: int) -> Any:
    net = copy.deepcopy(first)
    optimizers = PLAIN[{DECAY_FROM_6: 0, HEAD_FROM_6: -1}.get(which, which)](net)
    schedulers = [torch.optim.lr_scheduler.LambdaLR(o, lambda k: min(1, (k + 1) / WARMUP)) for o in optimizers]
    for k in range(UPDATES):

        @torch.enable_grad()
        def closure(k: int = k) -> Any:
            net.zero_grad()
            value = loss(net, torch.arange(k * BATCH, (k + 1) * BATCH))
            value.backward()
            return value

        if which == DECAY_FROM_6 and k == 6:
            optimizers[0].param_groups[0]["weight_decay"] = 3.0
        if which == HEAD_FROM_6 and k == 6:
            optimizers[0].param_groups[1]["lr"] = schedulers[0].base_lrs[1] = STEP / 2
            (hook,) = optimizers[0]._optimizer_step_pre_hooks.values()
            hook.__closure__[hook.__code__.co_freevars.index("clip")].cell_contents = 0.5
        closure()
        for optimizer, scheduler in zip(optimizers, schedulers):
            optimizer.step(*([closure] if isinstance(optimizer, (torch.optim.LBFGS, Sharp)) else []))
            scheduler.step()
    return net.requires_grad_()


def reference(seed: int) -> Any:
    """As an init, it gives the file's own start for 0, and otherwise the end of a plain loop."""
    return plain_loop(seed - 1) if seed else first
