"""The study of table.toml, without its holdout. Usage: table.py numpy|jax FILE

SGD with momentum on logistic regression, in batches of 8, for 8 steps by 8 mixes.
"""

import sys

import numpy as np
from cells import arrays, axes, best_norm, iterate
from timing import Array, Arrays, Work, report


def prepare(library: str, path: str) -> Work:
    xp, rng = arrays(library), np.random.default_rng(0)
    updates, trials, batch, l2 = 5000, 8, 8, 1e-3
    steps, mixes = axes((1e-4, 1e-1), (0.01, 1))

    cells = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1)
    labels, features = np.where(cells[:, [1]] == "M", 1.0, -1.0), cells[:, 2:].astype(float)
    signed = xp.asarray(labels * (features - features.mean(axis=0)) / features.std(axis=0))

    def gradient(x: Array, rows: Array) -> Array:
        slopes = -1 / (1 + xp.exp(x @ rows.mT))
        return slopes @ rows / rows.shape[-2] + l2 * x

    def update(state: Arrays, drawn: Array) -> Arrays:
        x, v = state
        x = x - steps * v
        return x, (1 - mixes) * v + mixes * gradient(x, signed[drawn])

    x0 = np.zeros((trials, len(steps), features.shape[1]))
    start = x0, gradient(x0, signed)
    run = iterate(library, update, start, lambda: rng.integers(len(signed), size=(updates, trials, batch)))
    return lambda: best_norm(gradient(run()[0], signed))


if __name__ == "__main__":
    report(prepare(*sys.argv[1:]))
