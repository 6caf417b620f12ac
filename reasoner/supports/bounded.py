"""A search that gives up after a number of conflicts, and so does the same on any machine."""

from collections.abc import Sequence
from typing import Any

from clingo import Model

from gdag.asp.solver import Atoms, Solver, read_atoms

# Searches this short end sooner than the thread that would watch their deadline starts.
_UNWATCHED = 300


def first_within(solver: Solver, assume: Sequence[int], conflicts: int) -> Atoms | None:
    """Return the shown atoms of some model. None may only mean that the search gave up."""
    solver.deadline.check()
    found: list[Atoms] = []

    def keep(model: Model) -> bool:
        found.append(read_atoms(model.symbols(shown=True)))
        return False

    limits: Any = solver.control.configuration.solve
    limits.solve_limit = str(conflicts)
    if conflicts <= _UNWATCHED:
        solver.control.solve(list(assume), on_model=keep)
    else:
        solver.each(keep, assume)
    limits.solve_limit = "umax"
    return found[0] if found else None
