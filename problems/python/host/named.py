"""The file's functions that are used only when a key names them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from .effects import seed_all
from .errors import ModelError
from .model import Floats, scalar
from .objective import Objective


class Named:
    key: str

    def __init__(self, objective: Objective, name: str) -> None:
        self.objective, self.name = objective, name
        if name and not callable(objective.names.get(name)):
            raise ModelError(f"problem.{self.key} names the function {name}, which the file does not define")

    def call(self, argument: Any, seed: int) -> Any:
        effects = self.objective.effects
        seed_all(effects.generators, seed)
        try:
            return self.objective.names[self.name](argument)
        finally:
            effects.overlook_draws()


class Metrics(Named):
    key = "metrics"

    def __init__(self, objective: Objective, name: str) -> None:
        super().__init__(objective, name)
        self.names = list(self.measure(objective.start)) if name else []

    def measure(self, x: Floats) -> dict[str, float]:
        self.objective.effects.seed(0)  # for the pass that sets the running statistics
        with self.objective.model.for_metrics(x, self.objective.all_rows()) as argument:
            found = self.call(argument, 0)
        if not isinstance(found, Mapping) or not found or not all(isinstance(name, str) for name in found):
            raise ModelError(f'{self.name} must return a dict of numbers, such as {{"val_loss": 0.7}}')
        numbers = {name: scalar(value, f"the metric {name}") for name, value in found.items()}
        return {name: float(value.item() if hasattr(value, "item") else value) for name, value in numbers.items()}

    def __call__(self, x: Floats) -> list[float]:
        found: dict[str, float] = {}
        with contextlib.suppress(OverflowError):
            found = self.measure(x) if np.isfinite(x).all() else {}
        new = found.keys() - self.names
        if new:
            raise ModelError(f"{self.name} gave no {min(new)} at the start; return the same names every time")
        return [found.get(name, math.nan) for name in self.names]


class Init(Named):
    key = "init"

    def __init__(self, objective: Objective, name: str) -> None:
        super().__init__(objective, name)
        self.constants = objective.model.constants() if name else {}

    def __call__(self, seed: int) -> Floats:
        fresh, dim = self.call(seed, seed), self.objective.dim
        try:
            start = self.objective.model.flatten(fresh)
        except (ModelError, AttributeError, TypeError, ValueError, IndexError):
            kind = type(fresh).__name__
            raise ModelError(f"{self.name} must return a fresh start, model or params, not {kind}") from None
        if len(start) != dim:
            raise ModelError(f"{self.name} gives {len(start)} numbers, but the file's own start has {dim}")
        if not np.isfinite(start).all():
            raise ModelError(f"{self.name} gives a start that is not finite")
        constants = self.objective.model.constants(fresh)
        for name, constant in self.constants.items():
            if constants.get(name) != constant:
                raise ModelError(
                    f"{self.name} gives another {name} than the file's model has, and a trial takes only the trained "
                    "parameters from it. Make frozen layers and buffers the same for every seed"
                )
        return start
