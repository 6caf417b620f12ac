"""Run shipped rules with clingo, within a deadline.

A search that runs out of time raises `OutOfTime`, so "no model" always means that there is
none. Grounding cannot be interrupted: run whatever may ground for long through
`gdag.asp.children`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from clingo import Control, Function, MessageCode, Model, Number, Symbol, Tuple_

from gdag.deadline import NEVER, Deadline
from gdag.errors import BugError

Atoms = defaultdict[str, list[Any]]
"""The argument lists of shown atoms, by predicate."""

_SLICE = 0.05
_QUICK_CONFLICTS = 300
_UNLIMITED = 2**32 - 1
_FUNCTION = re.compile(r"([a-z_][A-Za-z0-9_]*)(\(?)")


def read_atoms(symbols: Sequence[Symbol]) -> Atoms:
    """Convert atoms that hold no strings, several times faster than walking them.

    A tuple becomes a list, a constant its name, and `f(1)` the list `["f", 1]`.
    """
    text = _FUNCTION.sub(_as_json, str(Tuple_(symbols)))
    atoms: Atoms = defaultdict(list)
    for atom in json.loads(text.replace(",)", ")").replace("(", "[").replace(")", "]")):
        if isinstance(atom, str):
            atoms[atom].append([])
        else:
            atoms[atom[0]].append(atom[1:])
    return atoms


def _as_json(match: re.Match[str]) -> str:
    return f'("{match[1]}",' if match[2] else f'"{match[1]}"'


class Solver:
    """One grounded program. Use it from one thread at a time."""

    def __init__(self, *texts: str, options: Sequence[str] = (), deadline: Deadline = NEVER):
        self.deadline = deadline
        self._messages: list[str] = []
        # The logger must not refer to `self`: a cycle would keep the program in memory.
        messages = self._messages

        def log(_: MessageCode, message: str) -> None:
            messages.append(message)

        self.control = Control(["--models=0", *options], logger=log)
        self._solving: Any = self.control.configuration.solve
        self._conflicts = _UNLIMITED
        self.ground("base", text="\n".join(texts))

    def ground(self, part: str, *arguments: int, text: str = "") -> None:
        """Ground one `#program` part, after adding `text` to it. Every warning is an error."""
        self.deadline.check()
        try:
            if text:
                self.control.add(part, [], text)
            self.control.ground([(part, [Number(argument) for argument in arguments])])
        except RuntimeError as error:
            self._messages.append(str(error))
        if self._messages:
            raise BugError("clingo rejected the rules:\n" + "\n".join(self._messages))

    def literal(self, predicate: str, *arguments: int) -> int | None:
        """Return an atom's literal, for assumptions, or None if no rule can derive it."""
        atom = self.control.symbolic_atoms[Function(predicate, [Number(a) for a in arguments])]
        return atom.literal or None if atom else None

    def each(self, visit: Callable[[Model], bool | None], assume: Sequence[int] = ()) -> None:
        """Call `visit` on every model, until it returns False."""
        self._watched(visit, assume, _UNLIMITED)

    def _watched(
        self, visit: Callable[[Model], bool | None], assume: Sequence[int], conflicts: int
    ) -> None:
        self.deadline.check()
        self._limit(conflicts)
        failures: list[BaseException] = []

        def guarded(model: Model) -> bool | None:
            # clingo would turn an exception in its own thread into a RuntimeError.
            try:
                return visit(model)
            except BaseException as error:
                failures.append(error)
                return False

        with self.control.solve(list(assume), on_model=guarded, async_=True) as handle:
            while not handle.wait(_SLICE):
                self.deadline.check()
            handle.get()
        if failures:
            raise failures.pop()

    def models(self, limit: int | None = None, assume: Sequence[int] = ()) -> list[Atoms]:
        """Return the shown atoms of every model, or of the first `limit`."""
        found: list[Atoms] = []

        def keep(model: Model) -> bool:
            found.append(read_atoms(model.symbols(shown=True)))
            return len(found) != limit

        self.each(keep, assume)
        return found

    def first(self, assume: Sequence[int] = ()) -> Atoms | None:
        """Return the shown atoms of some model, or None if there is no model."""
        return self._first(assume, _UNLIMITED)

    def first_within(self, assume: Sequence[int], conflicts: int) -> Atoms | None:
        """Do the same, but give up after some conflicts: None then proves nothing."""
        return self._first(assume, conflicts)

    def satisfiable(self, assume: Sequence[int] = ()) -> bool:
        """Return whether there is a model."""
        found: list[None] = []
        self._once(lambda _: found.append(None), assume, _UNLIMITED)
        return bool(found)

    def satisfiable_within(self, conflicts: int) -> bool | None:
        """Do the same, but return None after a few conflicts. No deadline stops it sooner."""
        self.deadline.check()
        self._limit(conflicts)
        return self.control.solve(on_model=lambda _: False).satisfiable

    def _first(self, assume: Sequence[int], conflicts: int) -> Atoms | None:
        found: list[Atoms] = []
        self._once(lambda m: found.append(read_atoms(m.symbols(shown=True))), assume, conflicts)
        return found[0] if found else None

    def _once(self, visit: Callable[[Model], None], assume: Sequence[int], conflicts: int) -> None:
        def stop(model: Model) -> bool:
            visit(model)
            return False

        # Most searches end within a few conflicts, sooner than a thread would start.
        self.deadline.check()
        self._limit(min(conflicts, _QUICK_CONFLICTS))
        if self.control.solve(list(assume), on_model=stop).unknown and conflicts > _QUICK_CONFLICTS:
            self._watched(stop, assume, conflicts)

    def _limit(self, conflicts: int) -> None:
        if conflicts != self._conflicts:
            self._solving.solve_limit = "umax" if conflicts == _UNLIMITED else str(conflicts)
            self._conflicts = conflicts


def derive(*texts: str, deadline: Deadline = NEVER) -> Atoms:
    """Return what a program without choices or constraints shows."""
    atoms = Solver(*texts, deadline=deadline).first()
    if atoms is None:
        raise BugError("a program that only defines predicates has no model")
    return atoms
