"""The requests that a process answers."""

from __future__ import annotations

import contextlib
import io
import json
import os
import sys
from typing import Any

import numpy as np

from . import checks, loader, optimizers
from .model import Floats
from .named import Init, Metrics
from .objective import Objective

Parts = list[Any]


class Session:
    objective: Objective

    def __init__(self) -> None:
        self.optimizers = optimizers.Optimizers(None)

    def ready(self) -> Parts:
        """Takes the place of load in a process that serves optimizers alone."""
        loader.seed_libraries(0)
        return []

    def load(self, source: bytearray, path: str, seed: int, first: bool, check: bool, metrics: str, init: str) -> Parts:
        """Gives the description's JSON, x_0, f(x_0) and ∇f(x_0). Only the first process prints and checks."""
        loader.seed_libraries(seed)
        reads = loader.watch_reads()
        with contextlib.redirect_stdout(sys.stdout if first else io.StringIO()):
            module = loader.run_model(path, bytes(source))
            self.objective = objective = Objective(module)
            self.validate, self.init = Metrics(objective, metrics), Init(objective, init)
            self.optimizers = optimizers.Optimizers(objective)
            if first and check:
                checks.check_rows(objective)
                checks.check_writes(objective)
                checks.check_gradient(objective)
        model = objective.model
        description = {
            "library": model.library,
            "precision": model.precision,
            "single": model.wire == np.float32,
            "device": loader.accelerator(model.device),
            "rows": objective.rows,
            "random": objective.random,
            "stateful": objective.stateful,
            "metrics": self.validate.names,
            "notes": objective.notes,
            "warnings": objective.warnings,
            "reads": reads(),
            "imports": [os.path.abspath(str(own.__file__)) for own in loader.own_modules(module)[1:]],
        }
        start = self.init(seed % 2**31) if init else model.start
        value, gradient = objective.whole(start.astype(model.wire), True) if init else objective.first
        return [json.dumps(description).encode(), start, np.array([value]), gradient.astype(np.float64)]

    def points(self, data: bytearray) -> Any:
        return np.frombuffer(data, self.objective.model.wire).reshape(-1, self.objective.dim)

    def evaluate(self, xs: bytearray, rows: bytearray, sizes: list[int], seeds: list[int], gradient: bool) -> Parts:
        """Gives the values, and the gradients if wanted. A size of 0 is all the rows. Seeds ask for samples."""
        drawn, at, batches = np.frombuffer(rows, np.int32).astype(np.int64), 0, []
        for size in sizes:
            batches.append(drawn[at : at + size] if size else self.objective.all_rows())
            at += size
        return list(self.objective.evaluate(self.points(xs), batches, seeds or None, gradient))

    def check_batch(self, size: int) -> Parts:
        """Gives "exact" if batches of any size will do."""
        return [b"exact" if checks.check_batch(self.objective, size) else b""]

    def metrics(self, xs: bytearray) -> Parts:
        """Gives each point's metrics, in the description's order."""
        return [np.array([self.validate(x) for x in self.points(xs)])]

    def start(self, seed: int) -> Parts:
        """Gives a fresh x_0."""
        return [self.init(seed)]

    def describe_optimizer(self, source: bytearray, x: bytearray, spec: dict[str, str], settings: Any) -> Parts:
        """Gives the JSON of how an optimizer behaves."""
        start = np.frombuffer(x, np.float64)
        with self.optimizers.using(bytes(source), len(start), **spec) as optimizer:
            return [json.dumps(optimizers.describe(optimizer, start.astype(optimizer.model.wire), settings)).encode()]

    def step(
        self,
        source: bytearray,
        *parts: bytearray,
        spec: dict[str, str],
        settings: Any,
        updates: Any,
        keep: bool,
        drop: list[str] | None,
    ) -> Parts:
        """Each update has four parts: x, the gradients, their losses and the state. Gives each next x and state."""
        for ticket in drop or ():
            self.optimizers.kept.pop(ticket.encode(), None)
        wire = self.optimizers.wire
        replies: Parts = []
        for update, x, gradients, losses, state in zip(updates, *(parts[i::4] for i in range(4))):
            point: Floats = np.frombuffer(x, wire)
            drawn: Floats = np.frombuffer(gradients, wire).reshape(-1, len(point))
            closure = optimizers.answering(point, np.frombuffer(losses), drawn.copy()) if losses else None
            with self.optimizers.using(bytes(source), len(point), **spec) as optimizer:
                asked = optimizers.Update(point, drawn[0], state, update["step"], update["peak"], settings)
                replies += self.optimizers.advance(optimizer, asked, closure, update["seed"], keep)
        return replies
