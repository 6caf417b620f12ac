"""Call a function in a child process that can be killed.

Grounding ignores interrupts, and some rule files crash clingo outright. A child bounds
both, in time and in memory, at the price of starting Python once more.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from gdag.deadline import Deadline, OutOfTime

T = TypeVar("T")

MEMORY_LIMIT = 4 * 2**30

_GRACE = 0.3
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from gdag.asp.sandbox import serve; serve()"
)


class Crashed(Exception):
    """The child died without an answer. The argument is what it wrote to standard error."""


def isolated(function: Callable[..., T], *arguments: object, deadline: Deadline) -> T:
    """Return `function(*arguments, deadline)`, computed in a child process.

    The function must be importable. Its exceptions are raised here, as are `OutOfTime`,
    `MemoryError` and `Crashed`.
    """
    deadline.check()
    request = pickle.dumps(sys.path) + pickle.dumps((function, arguments, deadline.remaining))
    # One thread for each numerical library: their pools reserve address space.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    reading, writing = os.pipe()
    with (
        open(writing, "wb", buffering=0) as lifeline,
        subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=reading,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        ) as child,
    ):
        os.close(reading)
        try:
            with suppress(BrokenPipeError):
                unsent = memoryview(request)
                while unsent:
                    unsent = unsent[lifeline.write(unsent) :]
            reply, errors = child.communicate(timeout=min(deadline.remaining + _GRACE, 1e6))
        except subprocess.TimeoutExpired:
            raise OutOfTime from None
        finally:
            child.kill()
    if child.returncode or not reply:
        if b"bad_alloc" in errors or b"MemoryError" in errors:
            raise MemoryError
        raise Crashed(errors.decode(errors="replace"))
    succeeded, value = pickle.loads(reply)
    if not succeeded:
        raise value
    answer: T = value
    return answer


def serve() -> None:
    """Answer one request from `isolated`. This is the child's main function."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, arguments, seconds = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_follow_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    reply: tuple[bool, Any]
    try:
        reply = True, function(*arguments, Deadline(seconds))
    except Exception as error:
        reply = False, error
    pickle.dump(reply, replies)
    replies.flush()
    os._exit(0)


def _follow_parent() -> None:
    # The parent holds standard input open for as long as it lives.
    os.read(0, 1)
    os._exit(1)
