"""How a failure is put to the user."""

from __future__ import annotations

import sys
import traceback

HOST = "<driftscope>"  # begins the file name of each of the host's modules


class ModelError(Exception):
    """The file breaks the contract. The message says how, and needs no traceback."""


class TooDynamic(Exception):
    """The loss cannot be compiled. The message says why."""


def headline(error: BaseException) -> str:
    if isinstance(error, (ModelError, TooDynamic)):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"the interpreter has no package {error.name}; install it, or name another interpreter"
    return f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": ")


def explain(error: BaseException, path: str | None = None) -> str:
    """The error in one line, placed in a file or else the model's, then the traceback without the host's frames."""
    if isinstance(error, ModelError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    cause: traceback.TracebackException | None = report
    while cause is not None:
        cause.stack[:] = [frame for frame in cause.stack if not frame.filename.startswith(HOST)]
        cause = cause.__cause__ or cause.__context__
    own = [frame.lineno for frame in report.stack if frame.filename == (sys.argv[0] if path is None else path)]
    place = f"line {own[-1]}: " if own else ""
    return place + headline(error) + "\n" + "".join(report.format()).rstrip()
