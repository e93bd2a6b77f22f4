"""Refuses a file whose gradients are not those of the loss that is charted."""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .errors import ModelError, headline
from .model import Answer, Batch, Floats
from .objective import Objective

UNLESS_MEANT = "If that is meant, set problem.check = false"

WRITE_PROBES = (1.0, 100.0)  # distances from the start; a clamp may bite only far from it

GRADIENT_ROWS = 256
PROBES = (0.01, 0.1, 1.0)  # distances from the start; a gradient is wrong if it is so at most of them
# Far uphill a loss may be clipped, as log(p) often is, so a probe retreats tenfold until f has risen little.
MOST_RISE = 2  # as a multiple of |f| at the start
MOST_RETREATS = 6
SPACINGS = (1, 0.1, 10, 0.01, 100)  # of a difference, in units of the usual one
MOST_SHOWN = 6  # coordinates in a message

MOST_BATCHES = 256
LEAST_BATCHES = 8  # to tell a bias from noise
FEW_ROWS = 1024  # the batches together may have so many, even if that is more than one epoch
SECONDS = 0.3  # after which no more batches are taken
DESCENT_STEPS = 20
CROSSED_ROWS = 5
# A bias b costs b²/2L in f, and noise σ at step γ costs γσ²/4. At b = σ/5 they are equal for γL ≈ 0.1.
MOST_BIAS = 0.2  # as a share of a batch's noise along it
LEAST_BIAS = 0.02  # as a share of the gradient


def check_rows(objective: Objective) -> None:
    if objective.rows and objective.model.reads_past_the_end(objective.rows):
        raise ModelError(
            f"rows is {objective.rows}, but the loss reads row {objective.rows - 1} of an array that is shorter, "
            f"and JAX repeats its last row instead. {UNLESS_MEANT}"
        )


def check_writes(objective: Objective) -> None:
    """A training loop would keep what a loss writes to its parameters, and a lane would not."""
    if objective.model.library != "PyTorch":  # the others' parameters are arguments
        return
    for distance in WRITE_PROBES:
        x, name = objective.near_start(distance, 0), ""
        with contextlib.suppress(Exception):  # the point may be outside the domain
            objective.plain(x, objective.few_rows, False, 0)
            name = objective.model.overwritten(x)
        if name:
            raise ModelError(
                f"the loss writes to the parameter {name}, as max_norm or a clamp in place does, and no lane would "
                f"keep that write. Limit a copy of it instead, or project in an optimizer's step. {UNLESS_MEANT}"
            )


def check_gradient(objective: Objective) -> None:
    """Compares a hand-written gradient with differences of the value, at points that are at no kink."""
    if not objective.model.hand_written or not objective.repeats:
        return
    few = [objective.some_rows(GRADIENT_ROWS)] if objective.rows > GRADIENT_ROWS else []
    for batch in (*few, objective.all_rows()):  # all of them have the last word
        faults = faults_near_start(objective, batch)
        if len(faults) <= len(PROBES) / 2:
            return
    evidence = "near the start the value's slope along a line is {:.4g}, and the gradient gives {:.4g}".format(
        *faults[0]
    )
    if objective.dim <= MOST_SHOWN:
        given = objective.at(objective.start, batch)[1]
        step = objective.model.epsilon ** (1 / 3) * max(1, np.abs(objective.start).max())
        true = [difference(objective, objective.start, axis, step, batch) for axis in np.eye(objective.dim)]
        if np.isfinite(true).all() and written(true) != written(given):
            evidence = f"at the start the value's gradient is {written(true)}, and the file gives {written(given)}"
    raise ModelError(f"the gradient is not that of the value: {evidence}. {UNLESS_MEANT}")


def faults_near_start(objective: Objective, batch: Batch) -> list[tuple[float, float]]:
    """One of the wrong slopes at each probe that has any."""
    (at_start, _), drew, _ = objective.watch(lambda: objective.at(objective.start, batch, False))
    if drew:  # it may add noise to the gradient alone
        return []
    faults: list[tuple[float, float]] = []
    for i, distance in enumerate(PROBES):
        if i == len(PROBES) - 1 and not faults:
            break
        with contextlib.suppress(Exception), np.errstate(all="ignore"):  # the point may be outside the domain
            points = (objective.near_start(distance / 10**retreat, i) for retreat in range(MOST_RETREATS))
            low = (x for x in points if objective.at(x, batch, False)[0] - at_start <= MOST_RISE * abs(at_start))
            faults += wrong_slopes(objective, next(low, objective.near_start(distance, i)), batch)[:1]
    return faults


def written(vector: Any) -> str:
    return "(" + ", ".join(f"{round(float(number), 6) + 0:.4g}" for number in vector) + ")"


def difference(objective: Objective, x: Floats, direction: Floats, step: float, batch: Batch) -> float:
    ahead, behind = (objective.at((x + h * direction).astype(x.dtype), batch, False)[0] for h in (step, -step))
    return (ahead - behind) / (2 * step)


def wrong_slopes(objective: Objective, x: Floats, batch: Batch) -> list[tuple[float, float]]:
    """The true slope and the gradient's, along each line where no spacing makes them agree."""
    value, gradient = objective.at(x, batch)
    in_single = float(np.float32(value)) == value  # whatever the start's type
    epsilon = max(objective.model.epsilon, 2.0**-23 * in_single)
    usual = epsilon ** (1 / 3) * (math.sqrt(np.mean(x**2)) or 1)
    tolerance = max(1e-4, 10 * math.sqrt(epsilon))
    wrong = []
    for line in (gradient, x, np.random.default_rng(0).standard_normal(len(x))):  # a penalty shows along x
        if not np.any(line):
            continue
        direction = line / np.linalg.norm(line)
        given, slopes = float(gradient @ direction), {}
        allowed = tolerance * max(abs(given), float(np.linalg.norm(gradient)) / math.sqrt(len(x)))
        for spacing in SPACINGS:
            slopes[spacing * usual] = difference(objective, x, direction, spacing * usual, batch)
            if abs(slopes[spacing * usual] - given) <= allowed:
                break
        else:
            # A difference is as good as its agreement with the next, and as the rounding of f allows.
            steps = sorted(slopes)
            error, slope = min(
                (abs(slopes[h] - slopes[wider]) + epsilon * abs(value) / h, slopes[h])
                for h, wider in zip(steps, steps[1:])
            )
            if abs(slope - given) > allowed + 10 * error:
                wrong.append((slope, given))
    return wrong


class Comparison(NamedTuple):
    """Some batches at one point, beside all their rows as one batch."""

    mean: Answer
    whole: Answer
    bias: Floats


def check_batch(objective: Objective, size: int) -> bool:
    """Refuses a batch size whose gradients are biased. True says that the loss is the mean of its rows."""
    if objective.chunk or not objective.repeats:
        return True
    batches = partition(objective.rows, size)
    if objective.stateful:  # it may count the calls, so they are few
        batches = batches[:LEAST_BATCHES]
    x = objective.near_start(0.1, 0)
    try:
        drew = objective.watch(lambda: objective.at(objective.start, batches[0])).drew
    except Exception as error:
        if objective.model.has_batch_norm and size == 1:
            raise ModelError(f"BatchNorm needs a batch of 2 or more ({headline(error)})") from None
        raise
    try:
        objective.at(x, batches[0])
    except Exception:  # outside the domain
        x = objective.start
    batches = batches[: affordable(lambda batch: objective.at(x, batch), batches)]
    found = compare(objective, x, batches)
    if not math.isfinite(found.whole[0]):
        return False
    if objective.agree(found.whole, found.mean):
        return size < objective.rows and not drew
    share = found.mean[0] / (found.whole[0] or math.nan)
    if abs(share * len(batches) - 1) < 0.2:
        raise ModelError(
            f"the loss is a sum over its rows, so a batch of {size} estimates {size}/{objective.rows} of the full "
            f"gradient that is charted; take the mean. {UNLESS_MEANT}"
        )
    with objective.model.without_batch_norm():
        crossed = any(crosses_rows(objective, objective.near_start(distance, 0)) for distance in PROBES[1:])
    if crossed and not drew:
        raise ModelError(
            "a batch's loss is not the mean of its rows', so the batches' gradients do not average to the full one. "
            "Look for shapes that broadcast, as (n, 1) − (n,) does, and for a penalty that is divided by len(batch). "
            + UNLESS_MEANT
        )
    if drew or objective.model.has_batch_norm:  # their batches differ from the whole by design
        return False
    batches = partition(objective.rows, size)[: max(LEAST_BATCHES, len(batches))]
    for point in x, descend(objective, x, batches.ravel()):
        if is_biased(objective, point, batches):
            raise ModelError(
                f"at a batch of {size} the batches' gradients do not average to the full one, so the lane would not "
                "minimize the f that is charted: a batch's loss is not the mean of its rows'. Look for a division by "
                f"anything but len(batch), such as the sum of the class weights, or raise the batch. {UNLESS_MEANT}"
            )
    return False


def crosses_rows(objective: Objective, x: Floats) -> bool:
    """Whether the loss is the mean of a table with a cell for each pair of rows.

    A large batch hides that from the test of bias. Then n²·L(all) = 4·ΣL(pair) − (n − 2)·ΣL(row). A table that
    is meant, as for ranking, sets a row against itself on its diagonal, where all the cells are alike.
    """
    rows = np.random.default_rng(0).choice(objective.rows, min(objective.rows, CROSSED_ROWS), replace=False)
    n = len(rows)
    try:
        singles, pairs, whole = (
            np.array([objective.at(x, np.array(some), False)[0] for some in itertools.combinations(rows, size)])
            for size in (1, 2, n)
        )
    except Exception:  # outside the domain, or too few rows for the loss
        return False
    rounding = 30 * objective.model.epsilon * abs(whole[0])
    coupling = abs(whole[0] - singles.mean())
    misfit = abs(whole[0] - (4 * pairs.sum() - (n - 2) * singles.sum()) / n**2)
    is_coupled = coupling > max(100 * rounding, 1e-3 * abs(whole[0]))
    return bool(n > 2 and is_coupled and np.ptp(singles) > rounding and misfit <= rounding + 1e-4 * coupling)


def partition(rows: int, size: int) -> Any:
    """Batches that hold every row equally often, or the first of them."""
    count = min(MOST_BATCHES, rows // math.gcd(rows, size), max(LEAST_BATCHES, max(rows, FEW_ROWS) // size))
    count = max(count, 2) if size > rows else count  # a sum shows only beside a batch of another size
    generator = np.random.default_rng(0)
    epochs = [
        generator.choice(rows, min(rows, count * size), replace=False) for _ in range(math.ceil(count * size / rows))
    ]
    return np.concatenate(epochs)[: count * size].reshape(count, size)


def affordable(call: Callable[[Any], object], batches: Any) -> int:
    """How many of the batches can be evaluated in time; at least two."""
    began = time.process_time()
    call(batches[0])
    return max(2, int(SECONDS / max(1e-6, time.process_time() - began)))


def answers(objective: Objective, x: Floats, batches: Any) -> Iterator[Answer]:
    return (objective.at(x, batch) for batch in batches)


def compare(objective: Objective, x: Floats, batches: Any) -> Comparison:
    value, gradient = 0.0, np.zeros(len(x))
    for answer in answers(objective, x, batches):
        value += answer[0] / len(batches)
        gradient += answer[1]
    gradient /= len(batches)
    whole = objective.at(x, batches.ravel())
    return Comparison((value, gradient), whole, gradient - whole[1])


def is_biased(objective: Objective, x: Floats, batches: Any) -> bool:
    found = compare(objective, x, batches)
    length = float(np.linalg.norm(found.bias))
    if objective.agree(found.whole, found.mean) or not length > LEAST_BIAS * np.linalg.norm(found.whole[1]):
        return False
    along = np.array([gradient @ found.bias / length for _, gradient in answers(objective, x, batches)])
    return length > MOST_BIAS * float(along.std())


def descend(objective: Objective, x: Floats, rows: Any) -> Floats:
    """Nears a minimum by Barzilai and Borwein's steps. A steep start hides a bias that decides the result there."""
    value, gradient = objective.at(x, rows)
    step = 0.1 / (float(np.linalg.norm(gradient)) or 1)
    for _ in range(DESCENT_STEPS):
        nearer, answer = (x - step * gradient).astype(x.dtype), (math.nan, gradient)
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            answer = objective.at(nearer, rows)
        if not answer[0] < value:
            step /= 4
            continue
        curvature = float((nearer - x) @ (answer[1] - gradient))
        step = float((nearer - x) @ (nearer - x)) / curvature if curvature > 0 else 2 * step
        x, (value, gradient) = nearer, answer
    return x
