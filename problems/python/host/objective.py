"""A model with its rows, and the quickest way to evaluate it that gives a plain call's answers."""

from __future__ import annotations

import contextlib
import functools
import math
import operator
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from . import loader
from .effects import Effects
from .errors import ModelError, TooDynamic, headline
from .model import Answer, Batch, Compiled, Floats, Kind, model_of

MOST_PARAMETERS = 10_000_000

# The cost of a call is reckoned in parameters × rows.
MOST_VECTORIZED = 1 << 20  # past this, arithmetic outweighs the overhead that vmap saves
MOST_AVERAGED = 1 << 16  # past this, one draw for each row is average enough
MOST_UNCHUNKED = 1 << 28  # past this, all the rows at once take too much memory
CHUNK = 1 << 26
LEAST_CHUNK_ROWS = 64

DRAWS = 16  # the full objective of a file that draws even there is the mean of so many
SMALL_BATCH = 4
USUAL_BATCH = 64
MOST_COMPILED = 64

DRAWS_NUMBERS = "it draws random numbers"


class Watched(NamedTuple):
    result: Any
    drew: bool
    changed: bool


class Objective:
    def __init__(self, module: ModuleType) -> None:
        self.names = vars(module)
        self.model = model_of(self.names)
        self.dim = len(self.model.start)
        if self.dim == 0 or not np.isfinite(self.model.start).all():
            raise ModelError("the starting point must have at least one number, and only finite ones")
        if self.dim > MOST_PARAMETERS:
            raise ModelError(f"the model has {self.dim:,} parameters, and the limit is {MOST_PARAMETERS:,}")
        self.start: Floats = self.model.start.astype(self.model.wire)
        self.rows = count_rows(self.names.get("rows"))
        self.effects = Effects(loader.own_modules(module), self.model.device)
        self.compiled = functools.lru_cache(MOST_COMPILED)(self.compile)
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.random = False  # a sample is more than its rows
        self.sample_draws = False  # from a generator, which compiled code cannot do
        self.stateful = False
        self.repeats = True  # two like calls give one answer
        self.draws = 1
        self.chunk = 0  # the rows of each piece of the full objective; 0 if it is taken whole
        self.slow_because = ""
        self.spoiled = ""  # why it is no longer the file's problem
        self.observe()

    def all_rows(self) -> Batch:
        return np.arange(self.rows, dtype=np.int64) if self.rows else None

    def some_rows(self, *shape: int) -> Batch:
        return np.random.default_rng(0).integers(self.rows, size=shape) if self.rows else None

    def near_start(self, distance: float, seed: int) -> Floats:
        """A point with no symmetry and at no kink. The distance is relative to the start's own size."""
        scale = distance * (math.sqrt(np.mean(self.model.start**2)) or 1)
        return (self.model.start + scale * np.random.default_rng(seed).standard_normal(self.dim)).astype(
            self.model.wire
        )

    def watch(self, call: Callable[[], Any]) -> Watched:
        self.effects.seed(0)
        draws, state = self.effects.draws(), self.effects.state()
        result = call()
        drew = self.effects.draws() != draws
        self.effects.seed(0)  # a generator's own state is no change
        return Watched(result, drew, self.effects.state() != state)

    def observe(self) -> None:
        """Finds out whether the file draws or keeps state, and evaluates the start."""
        batch = self.some_rows(SMALL_BATCH)
        gradient = not self.model.compiles_exactly  # where plain calls are slow, their values must do
        try:
            self.plain(self.start, batch, gradient, 0)  # it fills the file's caches
        except Exception:  # the loss may take nothing but all the rows; if not, the next call raises it again
            batch = self.all_rows()
        self.few_rows = batch  # as few as the loss takes
        self.sample = sample = functools.partial(self.plain, self.start, batch, gradient, 0)
        self.model.study(self.effects, sample)
        first, second = self.watch(sample), self.watch(sample)
        self.sample_draws = first.drew
        self.random = first.drew or self.model.has_dropout
        self.repeats = self.agree(first.result, second.result)
        self.stateful = second.changed or not self.repeats
        if not self.stateful and not self.fits(1, USUAL_BATCH):
            self.try_quick_layout(batch)
        full = functools.partial(self.whole, self.start, True)
        if self.stateful or not self.try_chunks():
            self.first, drew, changed = self.watch(full)
            self.stateful = self.stateful or changed and self.watch(full).changed
            if drew:
                self.average_draws()
        if self.stateful:
            self.warnings.append(
                "the file keeps state between calls, or draws numbers that cannot be seeded, so it runs plainly and "
                "on one core. All lanes, trials and measurements share that state, and a rewind does not undo it"
            )
        elif self.model.compiles_exactly or not self.random:  # plain PyTorch is quick enough to need no note
            self.compiled(Kind(2, 0 if batch is None else len(batch), True, True))
        if self.slow_because:
            self.notes.append(f"evaluated point by point, which is slower, since {self.slow_because}")

    def average_draws(self) -> None:
        self.random = True
        if self.dim * max(1, self.rows) <= MOST_AVERAGED and not self.stateful:
            self.draws = DRAWS
            self.first = self.whole(self.start, True)
        draws = "one fixed draw" if self.draws == 1 else f"the mean of {self.draws} fixed draws"
        self.notes.append(f"the file draws random numbers in evaluation mode too, so f and its gradient are {draws}")

    def try_quick_layout(self, batch: Batch) -> None:
        """Keeps it if the file does not notice, as one that flattens with view() does."""
        if not self.model.use_quick_layout(False):
            return
        unnoticed = False
        with contextlib.suppress(Exception):
            usual = self.plain(self.start, batch, True, None)
            self.model.use_quick_layout(True)
            self.plain(self.start, batch, True, 0)  # in training mode too, where the masks differ
            unnoticed = self.agree(usual, self.plain(self.start, batch, True, None))
        self.model.use_quick_layout(unnoticed)

    def try_chunks(self) -> bool:
        """Takes the full objective in pieces, if cutting one of them further shows that it is the mean of its rows."""
        chunk = max(LEAST_CHUNK_ROWS, CHUNK // self.dim)
        if self.dim * self.rows <= MOST_UNCHUNKED or self.rows < 2 * chunk or self.model.has_batch_norm:
            return False
        shuffled = np.random.default_rng(0).permutation(self.rows)
        with contextlib.suppress(Exception):  # the whole will raise it again
            self.at(self.start, shuffled[:SMALL_BATCH])  # so that turning dropout off is not seen as a change
            (self.first, piece, of_piece), drew, changed = self.watch(lambda: self.survey(shuffled, chunk))
            if drew or changed:
                return False
            cut = np.split(piece, [len(piece) // 4 + 1])  # unevenly, so that the classes' shares differ
            # Rounding can flip a kink, which shows in one piece. Then all the rows have the last word.
            if self.agree(of_piece, self.mean_of(self.start, cut, True)) or self.agree(
                self.first, self.mean_of(self.start, pieces(np.arange(self.rows), chunk // 2), True)
            ):
                self.chunk = chunk
        return self.chunk > 0

    def survey(self, rows: Any, chunk: int) -> tuple[Answer, Any, Answer]:
        """The mean of the pieces at the start, and the steepest with its answer. A rare, heavy row is in that one."""
        steepest: tuple[float, Any, Any] = -1.0, None, None

        def weighted(piece: Any) -> tuple[float, Answer]:
            nonlocal steepest
            answer = self.at(self.start, piece)
            steepest = max(steepest, (float(answer[1] @ answer[1]), piece, answer), key=operator.itemgetter(0))
            return len(piece) / len(rows), answer

        return mean(map(weighted, pieces(rows, chunk))), steepest[1], steepest[2]

    def agree(self, a: Answer, b: Answer) -> bool:
        """Whether two answers differ by rounding alone. Each tensor is held to its own size."""
        tolerance = self.model.epsilon**0.6
        if not np.allclose(a[0], b[0], rtol=tolerance, atol=self.model.epsilon, equal_nan=True):
            return False
        if a[1] is None:
            return True
        cuts = np.cumsum([math.prod(tensor.shape) for tensor in self.model.tensors[:-1]], dtype=int)
        floor = 16 * self.model.epsilon * largest(a[1])
        return all(
            np.allclose(u, v, rtol=0, atol=floor + tolerance * largest(u), equal_nan=True)
            for u, v in zip(np.split(a[1], cuts), np.split(np.asarray(b[1]), cuts))
        )

    def plain(self, x: Floats, batch: Batch, gradient: bool, seed: int | None, draw: int = 0) -> Answer:
        """One call, with every generator seeded. A seed makes it a sample."""
        while True:
            self.effects.seed(draw if seed is None else seed)
            value, found = self.model.one(x, batch, gradient, self.mode(seed))
            if not self.effects.missed_draws():
                return float(value), np.array(found, self.model.wire) if gradient else None

    def mode(self, seed: int | None) -> int | None:
        """A model that draws nothing stays in the mode in which the file left it."""
        return 0 if seed is None and not self.random else seed

    def whole(self, x: Floats, gradient: bool) -> Answer:
        if self.chunk:
            return self.mean_of(x, pieces(np.arange(self.rows), self.chunk), gradient)
        if self.draws == 1:
            return self.at(x, self.all_rows(), gradient)
        return mean((1 / self.draws, self.plain(x, self.all_rows(), gradient, None, i)) for i in range(self.draws))

    def mean_of(self, x: Floats, batches: Sequence[Any], gradient: bool) -> Answer:
        rows = sum(map(len, batches))
        return mean((len(batch) / rows, self.at(x, batch, gradient)) for batch in batches)

    def at(self, x: Floats, batch: Batch, gradient: bool = True) -> Answer:
        """The loss of some rows, with dropout off."""
        kind = Kind(1, 0 if batch is None else len(batch), not self.random, gradient)
        compiled = self.compiled(kind) if self.model.compiles_exactly else None
        if compiled is None:
            return self.plain(x, batch, gradient, None)
        values, gradients = compiled(x[None], None if batch is None else batch[None], [0])
        return float(values[0]), np.asarray(gradients, self.model.wire)[0] if gradient else None

    def fits(self, points: int, size: int) -> bool:
        return self.dim * max(1, size) <= MOST_VECTORIZED or points == 1 and self.model.library == "JAX"

    def compile(self, kind: Kind) -> Compiled | None:
        """A function for requests of this kind, if nothing tells it from plain calls."""
        if self.stateful or not self.model.compiles or not self.fits(kind.points, kind.size):
            return None
        seed = 0 if kind.training else None
        xs = np.array([self.near_start(0.1, i) for i in range(kind.points + 1)])
        batches = self.some_rows(kind.points + 1, kind.size)

        def plain(i: int) -> Answer:
            return self.plain(xs[i], None if batches is None else batches[i], kind.gradient, seed)

        def rows(chosen: slice) -> Batch:
            return None if batches is None else batches[chosen]

        try:
            if kind.training and self.sample_draws:
                raise TooDynamic(DRAWS_NUMBERS)
            if not self.model.compiles_exactly:
                plain(0)  # it fills the file's caches
            watched = self.watch(lambda: self.model.compile(kind, xs[:-1], rows(slice(-1))))
            if watched.drew or watched.changed:
                raise TooDynamic(DRAWS_NUMBERS if watched.drew else "it changes its own state")
            if not self.model.compiles_exactly:  # at other points and rows than those that it was shown
                values, gradients = watched.result(xs[1:], rows(slice(1, None)), [0] * kind.points)
                found = values[-1], gradients[-1] if kind.gradient else None
                if not math.isfinite(found[0]) or not self.agree(plain(-1), found):
                    raise TooDynamic("compiling changes its answers")
        except Exception as error:
            self.slow_because = (
                headline(error)[:160] if isinstance(error, TooDynamic) else f"vmap raises {headline(error):.160}"
            )
            return None
        return watched.result

    def evaluate(self, xs: Floats, batches: Sequence[Batch], seeds: Sequence[int] | None, gradient: bool) -> Answer:
        """The values and gradients of samples or, with no seeds, of the full objective."""
        if self.spoiled:
            raise ModelError(self.spoiled)
        finite = np.isfinite(xs).all(axis=1)
        if finite.all():
            answer = self.together(xs, batches, seeds, gradient)
            if answer is not None:
                return answer
        values = np.full(len(xs), np.nan)
        gradients = np.full(xs.shape if gradient else 0, np.nan, xs.dtype)
        for i in np.flatnonzero(finite).tolist():  # no other point reaches the user's code
            alone = slice(i, i + 1)
            answer = self.together(xs[alone], batches[alone], seeds and seeds[alone], gradient) if len(xs) > 1 else None
            value, found = answer or self.alone(xs[i], batches[i], seeds[i] if seeds else None, gradient)
            values[alone] = value
            if gradient:
                gradients[alone] = found
        return values, gradients

    def together(
        self, xs: Floats, batches: Sequence[Batch], seeds: Sequence[int] | None, gradient: bool
    ) -> Answer | None:
        sizes = {0 if batch is None else len(batch) for batch in batches}
        if len(sizes) > 1 or seeds is None and (self.chunk or self.draws > 1):
            return None
        compiled = self.compiled(Kind(len(xs), sizes.pop(), seeds is not None or not self.random, gradient))
        if compiled is None:
            return None
        try:
            values, gradients = compiled(xs, np.array(batches) if self.rows else None, seeds or [0] * len(xs))
        except Exception:  # a plain call raises it again, with the user's traceback
            return None
        return np.ascontiguousarray(values, np.float64), np.ascontiguousarray(gradients if gradient else [], xs.dtype)

    def alone(self, x: Floats, batch: Batch, seed: int | None, gradient: bool) -> Answer:
        if seed is not None and self.model.has_batch_norm and batch is not None and len(batch) == 1:
            with contextlib.suppress(ValueError):  # one row has no variance; check_batch refuses such a lane
                return self.plain(x, batch, gradient, seed)
            return math.nan, math.nan
        try:
            return self.whole(x, gradient) if seed is None else self.plain(x, batch, gradient, seed)
        except OverflowError:  # math.exp's way to say that a run diverged
            return math.nan, math.nan


def count_rows(rows: Any) -> int:
    if rows is None:
        return 0
    with contextlib.suppress(TypeError):
        if 1 <= operator.index(rows) < 2**31:
            return operator.index(rows)
    raise ModelError(f"rows must be the number of rows, from 1 to 2³¹ − 1, not {rows!r:.40}")


def pieces(rows: Any, chunk: int) -> list[Any]:
    return np.array_split(rows, math.ceil(len(rows) / chunk))


def largest(numbers: Floats) -> float:
    return float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0))


def mean(weighted: Any) -> Answer:
    value, gradient = 0.0, None
    for weight, answer in weighted:
        value += weight * answer[0]
        if answer[1] is not None:
            gradient = weight * answer[1] if gradient is None else gradient + weight * answer[1]
    return value, gradient
