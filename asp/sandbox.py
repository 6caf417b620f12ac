"""Call functions in a child process that can be killed.

Grounding ignores interrupts, and some rule files crash clingo outright. A child bounds
both, in time and in memory, at the price of starting Python once more. It ends when its
parent does, and unlike `multiprocessing` it never imports the user's script.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Self, TypeVar

from gdag.deadline import Deadline

T = TypeVar("T")

MEMORY_LIMIT = 4 * 2**30

_GRACE = 0.3
_SET_PARENT_DEATH_SIGNAL = 1
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from gdag.asp.sandbox import serve; serve(int(sys.argv[1]))"
)
# Thread pools reserve address space, which counts against the limit.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


class Crashed(Exception):
    """The child died without an answer. The argument is what it wrote to standard error."""


class Sandbox:
    """A child that answers one call after another. It starts when it is first needed."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._errors: IO[bytes] | None = None

    def call(self, function: Callable[..., T], *arguments: object, deadline: Deadline) -> T:
        """Return `function(*arguments, deadline)`.

        The function must be importable. Its exceptions are raised here, as are `OutOfTime`,
        `MemoryError` and `Crashed`.
        """
        deadline.check()
        request = pickle.dumps((function, arguments, deadline.remaining))
        if self._child is None or self._errors is None:
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                env=os.environ | _FRUGAL,
            )
            request = pickle.dumps(sys.path) + request
        child, errors = self._child, self._errors
        assert child.stdin
        assert child.stdout
        timer = threading.Timer(min(deadline.remaining + _GRACE, 1e6), child.kill)
        timer.daemon = True
        timer.start()
        answered = False
        try:
            child.stdin.write(request)
            child.stdin.flush()
            succeeded, value = pickle.load(child.stdout)
            answered = True
        except (EOFError, OSError, pickle.UnpicklingError):
            deadline.check()
            errors.seek(0)
            text = errors.read().decode(errors="replace")
            if any(sign in text for sign in ("bad_alloc", "MemoryError", "allocate memory")):
                raise MemoryError from None
            raise Crashed(text) from None
        finally:
            timer.cancel()
            if not answered or not deadline.remaining:
                self.close()
        if not succeeded:
            raise value
        answer: T = value
        return answer

    def kill(self) -> None:
        """End the call in progress, from another thread."""
        if child := self._child:
            child.kill()

    def close(self) -> None:
        """End the child. A later call starts another."""
        if self._child and self._errors:
            with suppress(OSError), self._errors, self._child:
                self._child.kill()
            self._child.wait()
        self._child = self._errors = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve(parent: int) -> None:
    """Answer requests until the parent ends. This is the child's main function."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    if sys.platform == "linux":
        import ctypes
        import resource

        # Graphviz holds the interpreter's lock, which keeps `_follow` from noticing the end.
        # This also fires if only the thread that started the child ends.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    try:
        while True:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
            try:
                reply = pickle.dumps((True, function(*arguments, Deadline(seconds))))
            except Exception as error:
                reply = pickle.dumps((False, error))
            replies.write(reply)
            replies.flush()
    finally:
        _leave()


def _follow(parent: int) -> None:
    """End this process when its parent has ended.

    Waiting for standard input to close would be simpler, but on Windows a thread that reads a
    pipe deadlocks with the import of numpy.
    """
    try:
        if sys.platform == "win32":
            import _winapi

            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(process, _winapi.INFINITE)
        else:
            while os.getppid() == parent:
                time.sleep(_GRACE)
    finally:
        _leave()


def _leave() -> None:
    try:
        print(repr(sys.exception()), file=sys.stderr, flush=True)
    finally:
        os._exit(1)
