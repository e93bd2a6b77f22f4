"""The study of heavy.toml, without its holdout. Usage: heavy.py numpy|jax

Clipped SGD on a quadratic under Student's noise, for 8 steps by 8 clips.
"""

import sys

import numpy as np
from cells import arrays, axes, best_norm, iterate
from timing import Array, Arrays, Work, report


def prepare(library: str) -> Work:
    xp, rng = arrays(library), np.random.default_rng(0)
    updates, trials, d = 20000, 16, 10
    curvatures = np.linspace(1, 4, d)
    steps, clips = axes((1e-5, 1e-2), (0.1, 100))

    def update(state: Arrays, noise: Array) -> Arrays:
        (x,) = state
        v = curvatures * x + noise
        norms = xp.sqrt(xp.sum(v * v, axis=2, keepdims=True))
        return (x - steps / xp.maximum(1, norms / clips) * v,)

    start = np.full((trials, len(steps), d), 2.0)
    run = iterate(library, update, (start,), lambda: rng.standard_t(1.5, (updates, trials, 1, d)))
    return lambda: best_norm(curvatures * run()[0])


if __name__ == "__main__":
    report(prepare(*sys.argv[1:]))
