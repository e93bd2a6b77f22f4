"""Runs the files of one folder through the host, all in one process, since importing a library takes seconds.

Usage: kinds.py FOLDER. A file's first line lists what must hold of it, as in `# compiled; sound at 8`, and
its function `test(objective)`, if it has one, may assert more, and may call `metrics(x)`.
Its `fresh` is its init, and its `make` an optimizer of PyTorch that is tried as at load.
"""

from __future__ import annotations

import importlib.metadata
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.dont_write_bytecode = True

from host import checks  # noqa: E402
from host.errors import ModelError  # noqa: E402
from host.model import Kind  # noqa: E402
from host.session import Session  # noqa: E402

POINTS, SIZE = 3, 8


def training_loop(names: dict[str, Any], x: Any, batch: Any) -> tuple[float, Any]:
    """What the user's own code gets, with none of the host's."""
    if "torch" not in names:
        import jax
        from jax.flatten_util import ravel_pytree

        unravel = ravel_pytree(names["params"])[1]
        value, found = jax.value_and_grad(names["loss"])(unravel(x), batch)
        return float(value), ravel_pytree(found)[0]
    torch, model = names["torch"], names["model"]
    parameters = [p for p in model.parameters() if p.requires_grad]
    with torch.no_grad():
        for p, part in zip(parameters, torch.from_numpy(x).split([p.numel() for p in parameters])):
            p.copy_(part.view_as(p))
    model.zero_grad()
    loss = names["loss"](model, torch.from_numpy(batch))
    loss.backward()
    return loss.item(), torch.cat([(p * 0 if p.grad is None else p.grad).detach().ravel() for p in parameters])


def agrees_with_a_training_loop(objective: Any, calls: int) -> None:
    generator = np.random.default_rng(1)
    for call in range(calls):
        xs = (objective.start + generator.normal(size=(POINTS, objective.dim))).astype(objective.start.dtype)
        batches = generator.integers(objective.rows, size=(POINTS, SIZE))
        values, gradients = objective.evaluate(xs, list(batches), [1, 2, 3], True)
        if call in (0, calls - 1):
            value, gradient = training_loop(objective.names, xs[1], batches[1])
            np.testing.assert_allclose(values[1], value, rtol=1e-4)
            np.testing.assert_allclose(gradients[1], gradient, rtol=1e-4, atol=1e-5 * np.abs(gradients[1]).max())


def draws_by_the_seed(objective: Any) -> None:
    xs, batches = np.array([objective.start] * POINTS), [objective.some_rows(SIZE)] * POINTS
    values = objective.evaluate(xs, batches, [1, 2, 1], True)[0]
    assert objective.random and not objective.stateful, objective.warnings
    assert values[0] == values[2] != values[1], values
    full = objective.evaluate(xs, [objective.all_rows()] * POINTS, None, False)[0]
    np.testing.assert_allclose(full, objective.first[0], rtol=1e-5)


def holds(objective: Any, claim: str) -> None:
    word, _, rest = claim.partition(" ")
    if word in ("compiled", "plain"):
        agrees_with_a_training_loop(objective, 25 if word == "compiled" else 1)  # enough to be traced
        assert (objective.compiled(Kind(POINTS, SIZE, True, True)) is None) == (word == "plain"), objective.slow_because
        assert rest in objective.slow_because and not objective.warnings, (objective.slow_because, objective.warnings)
    elif word == "random":
        draws_by_the_seed(objective)
    elif word == "stateful":
        assert objective.stateful and objective.compiled(Kind(POINTS, SIZE, True, True)) is None
    elif word == "dim":
        assert objective.dim == int(rest), objective.dim
    else:
        assert word in ("sound", "refused") and rest.startswith("at "), claim
        checks.check_batch(objective, int(rest.removeprefix("at ")))


def run(path: Path) -> None:
    source = path.read_bytes()
    claims, _, refusal = source.decode().splitlines()[0].removeprefix("# ").partition(": ")
    session = Session()
    try:
        metrics, init = (name * (f"def {name}(".encode() in source) for name in ("validate", "fresh"))
        session.load(bytearray(source), str(path), 1, True, True, metrics, init)
        if b"def make(model, lr)" in source:
            spec = {"library": "torch", "path": str(path), "name": "make"}
            session.describe_optimizer(bytearray(), bytearray(session.objective.model.start), spec, {})
        for claim in claims.split("; "):
            holds(session.objective, claim)
    except ModelError as error:
        if refusal and refusal in str(error):
            return
        raise
    assert not refusal, "it was not refused"
    session.objective.names["metrics"] = session.validate
    session.objective.names.get("test", lambda objective: None)(session.objective)


def main() -> None:
    # This halves the time to compile. A version that lacks the flag would abort.
    if any(jaxlib.version.startswith("0.10.") for jaxlib in importlib.metadata.distributions(name="jaxlib")):
        os.environ["XLA_FLAGS"] = "--xla_cpu_use_fusion_emitters=false"
    failed = False
    for folder in sorted(Path(sys.argv[1]).iterdir()):
        try:
            run(folder / f"{folder.name}.py")
        except Exception:
            failed = True
            print(folder.name, traceback.format_exc())
    sys.exit(failed)


if __name__ == "__main__":
    main()
