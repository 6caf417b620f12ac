"""A search that gives up after a number of conflicts, and so does the same on any machine."""

from collections.abc import Sequence
from typing import Any

from clingo import Model

from gdag.asp.solver import Atoms, Solver, read_atoms

# Searches this short end sooner than the thread that would watch their deadline starts.
_UNWATCHED = 300
_SLICE = 0.05


def first_within(solver: Solver, assume: Sequence[int], conflicts: int) -> Atoms | None:
    """Return the shown atoms of some model. None may only mean that the search gave up."""
    solver.deadline.check()
    found: list[Atoms] = []

    def keep(model: Model) -> bool:
        found.append(read_atoms(model.symbols(shown=True)))
        return False

    # The solver remembers which limit it set last, so that one must be back whatever happens.
    limits: Any = solver.control.configuration.solve
    before, limits.solve_limit = limits.solve_limit, str(conflicts)
    try:
        if conflicts <= _UNWATCHED:
            solver.control.solve(list(assume), on_model=keep)
        else:
            with solver.control.solve(list(assume), on_model=keep, async_=True) as handle:
                while not handle.wait(_SLICE):
                    solver.deadline.check()
                handle.get()
    finally:
        limits.solve_limit = before
    return found[0] if found else None
