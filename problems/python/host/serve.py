"""The protocol.

A message is a count of parts, the length of each, and then the parts; counts and lengths are 8 bytes, and
all numbers are in the machine's order. A request's first part is a JSON object, whose "do" names a method of
Session and whose other fields are its keyword arguments; the other parts come before those. A reply's first
part is an error message, or empty.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import signal
import struct
import sys
from collections.abc import Sequence
from typing import Any, BinaryIO

from .errors import explain

GREETING = b"\ndriftscope host 2\n"
PIPE_BYTES = 1 << 20  # the most that Linux grants by default


def read(requests: BinaryIO, size: int) -> bytearray:
    data = bytearray(size)
    if requests.readinto(data) < size:  # type: ignore[attr-defined]
        raise EOFError
    return data


def receive(requests: BinaryIO) -> list[bytearray]:
    (count,) = struct.unpack("=q", read(requests, 8))
    return [read(requests, size) for size in struct.unpack(f"={count}q", read(requests, 8 * count))]


def send(replies: BinaryIO, parts: Sequence[Any]) -> None:
    sizes = [memoryview(part).nbytes for part in parts]
    replies.write(struct.pack(f"={1 + len(parts)}q", len(parts), *sizes))
    replies.writelines(parts)
    replies.flush()


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    replies.write(GREETING)
    replies.flush()
    session = None
    while True:
        header, *parts = receive(requests)
        fields = json.loads(header)
        try:
            if session is None:
                from .session import Session  # here, so that a missing NumPy is reported like any error

                session = Session()
            answer = [b"", *getattr(session, fields.pop("do"))(*parts, **fields)]
        except BaseException as error:
            answer = [explain(error).encode(errors="replace")]
        send(replies, answer)


def main() -> None:
    # The protocol moves to descriptors of its own, out of reach of print, input and C libraries.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)  # says where a call hangs
        os.register_at_fork(after_in_child=lambda: faulthandler.unregister(signal.SIGTERM))
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
    if sys.platform == "linux":
        import fcntl

        for pipe in requests, replies:
            with contextlib.suppress(AttributeError, OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    # driftscope ends by closing the pipes, and interrupts a call under way. Python then exits as a script does.
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt), requests, replies:
        serve(requests, replies)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
