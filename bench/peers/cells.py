"""What the peers of a study share: every cell is in one array, and one draw serves them all."""

from collections.abc import Callable
from types import ModuleType

import numpy as np
from timing import Array, Arrays, import_jax

Update = Callable[[Arrays, Array], Arrays]
Span = tuple[float, float]
POINTS = 8


def arrays(library: str) -> ModuleType:
    module: ModuleType = import_jax().numpy if library == "jax" else np
    return module


def axes(first: Span, second: Span) -> Arrays:
    """The two settings of each cell of a logarithmic grid, as columns."""
    slow, fast = np.geomspace(*first, POINTS), np.geomspace(*second, POINTS)
    return np.repeat(slow, POINTS)[:, None], np.tile(fast, POINTS)[:, None]


def iterate(library: str, update: Update, start: Arrays, draw: Callable[[], Array]) -> Callable[[], Arrays]:
    """Returns a function that draws the noise of every update, and then makes the updates."""
    if library == "jax":
        jax = import_jax()

        def scan(draws: Array) -> Array:
            return jax.lax.scan(lambda state, one: (update(state, one), None), start, draws)[0]

        compiled = jax.jit(scan).lower(draw()).compile()
        return lambda: tuple(compiled(draw()))

    def loop() -> Arrays:
        state = start
        for one in draw():
            state = update(state, one)
        return state

    return loop


def best_norm(gradients: Array) -> Array:
    """The least mean norm of any cell, from gradients by trial, cell and coordinate."""
    return np.linalg.norm(gradients, axis=2).mean(axis=0).min()
