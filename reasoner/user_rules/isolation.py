"""Run users' rules in a sandbox, and say which rule is to blame when that goes wrong."""

import atexit
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from gdag.asp.sandbox import MEMORY_LIMIT, Crashed, Sandbox
from gdag.deadline import Deadline
from gdag.errors import Place, RuleError
from gdag.reasoner.user_rules.rules import Rules

T = TypeVar("T")

# clingo never gives memory back, so a child is retired after this many seconds of work.
_LIFETIME = 10.0

_idle: list[tuple[Sandbox, float]] = []


def sandboxed(function: Callable[..., T], *arguments: object, deadline: Deadline) -> T:
    """Return `function(*arguments, deadline)` from a child that is kept for the next call."""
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
    start, spent = time.monotonic(), True
    try:
        answer = sandbox.call(function, *arguments, deadline=deadline)
        spent = False
    except RuleError:
        spent = False
        raise
    finally:
        worked += time.monotonic() - start
        if spent or worked > _LIFETIME:
            sandbox.close()
        else:
            _idle.append((sandbox, worked))
    return answer


@contextmanager
def blaming(rules: Rules | None) -> Iterator[None]:
    """Turn the death of the child that ran these rules into a located error."""
    try:
        yield
    except (Crashed, MemoryError) as death:
        if rules is None:
            # The shipped rules crash clingo only by meeting the memory limit.
            raise MemoryError from None
        if isinstance(death, MemoryError):
            raise runaway(rules, f"need more than {MEMORY_LIMIT >> 30} GB of memory") from None
        if rules.division and not rules.grows:
            message = "the rules crashed clingo; most likely this division overflows"
            raise RuleError(message, rules.division) from None
        raise runaway(rules, "crashed clingo") from None


def runaway(rules: Rules, symptom: str) -> RuleError:
    """Return the error for rules that outgrew a limit."""
    cause = "feeds itself new terms without end" if rules.grows else "has too many instances"
    return RuleError(f"the rules {symptom}; most likely this one {cause}", rules.costliest)


def suspect(rules: Rules) -> str:
    """Return a note on where the time probably went."""
    cause = "may feed itself new terms without end" if rules.grows else "may be the costly one"
    return Place(*rules.costliest[:3]).locate(f"this rule {cause}")


@atexit.register
def _close() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop()[0].close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
