"""When work leaves this process, and the pool of children that takes it.

Grounding, HiGHS, FLINT and Graphviz cannot be interrupted, so a deadline holds only if they end
in a moment or run in a child that can be killed. `bounded` chooses between the two.

Every function given to this module must be importable, and takes a deadline as its last argument.
"""

import atexit
import math
import os
import queue
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from typing import TypeVar

from gdag.asp.sandbox import Crashed, Sandbox
from gdag.deadline import Deadline
from gdag.errors import GdagError, TooLarge

T = TypeVar("T")
Item = TypeVar("Item")

QUICK = 100_000
"""Up to this many steps, each the grounding of one instance of a rule, take a moment."""

# clingo never gives memory back, so a child is retired after this many seconds of work.
_LIFETIME = 10.0

_idle: list[tuple[Sandbox, float]] = []


def bounded(
    function: Callable[..., T], *arguments: object, deadline: Deadline, steps: float = math.inf
) -> T:
    """Return `function(*arguments, deadline)`: from this process if quick, or else from a child.

    `steps` estimates the longest stretch that cannot be interrupted. The package's own rules kill
    a child only by meeting its memory limit, so a death raises `TooLarge`.
    """
    try:
        if steps <= QUICK:
            return function(*arguments, deadline)
        return in_child(function, *arguments, deadline=deadline)
    except (Crashed, MemoryError):
        raise TooLarge("the memory ran out") from None


def in_child(function: Callable[..., T], *arguments: object, deadline: Deadline) -> T:
    """Return `function(*arguments, deadline)` from a child that is kept for the next call.

    `Crashed` and `MemoryError` pass, so that the caller can blame one of a user's rules.
    """
    try:
        idle = _idle.pop()
    except IndexError:
        pass
    else:
        # An idle child may have died meanwhile, of Ctrl-C at a prompt or with its first thread.
        with suppress(Crashed):
            return _call(*idle, function, arguments, deadline)
    return _call(Sandbox(), 0.0, function, arguments, deadline)


def _call(
    sandbox: Sandbox,
    worked: float,
    function: Callable[..., T],
    arguments: tuple[object, ...],
    deadline: Deadline,
) -> T:
    start, reusable = time.monotonic(), False
    try:
        answer = sandbox.call(function, *arguments, deadline=deadline)
        reusable = True
        return answer
    except GdagError:
        reusable = True
        raise
    finally:
        worked += time.monotonic() - start
        if reusable and worked <= _LIFETIME:
            _idle.append((sandbox, worked))
        else:
            sandbox.close()


def side_by_side(
    function: Callable[..., T],
    *arguments: object,
    items: Iterable[Item],
    workers: int,
    deadline: Deadline,
) -> Generator[tuple[Item, T], None, None]:
    """Yield each item with `function(*arguments, item, deadline)`, as the results come.

    Each of `workers` children serves until the generator is closed, and so keeps its caches.
    A failure ends them all, and is raised as by `in_child`.
    """
    from concurrent.futures import ThreadPoolExecutor, as_completed

    sandboxes = [Sandbox() for _ in range(workers)]
    free: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()

    def run(item: Item) -> T:
        sandbox = free.get()
        try:
            return sandbox.call(function, *arguments, item, deadline=deadline)
        finally:
            free.put(sandbox)

    with ExitStack() as stack:
        for sandbox in sandboxes:
            free.put(stack.enter_context(sandbox))
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        futures = {threads.submit(run, item): item for item in items}
        try:
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for sandbox in sandboxes:
                sandbox.kill()


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@atexit.register
def _close() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop()[0].close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
