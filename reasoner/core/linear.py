"""Linear programs over sparse integer columns: HiGHS finds a solution, fractions make it exact."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from math import gcd, lcm
from typing import TypeVar

import highspy
import numpy as np

from gdag.deadline import Deadline, OutOfTime
from gdag.errors import Inexact

K = TypeVar("K")

Column = Mapping[int, int]
Target = Mapping[int, Fraction | int]
Solution = dict[int, Fraction]
"""The weights of the columns that are used, by position."""

_NOISE = 1e-13
_DENOMINATOR = 10_000
_MANY_COLUMNS = 3_000
# The least that HiGHS allows.
_TOLERANCE = 1e-10
_STATUS = highspy.HighsModelStatus
# No program here is unbounded.
_INFEASIBLE = (_STATUS.kInfeasible, _STATUS.kUnboundedOrInfeasible)


def total(parts: Iterable[tuple[Fraction | int, Target]]) -> dict[int, Fraction]:
    """Return a weighted sum of sparse vectors."""
    found: defaultdict[int, Fraction] = defaultdict(Fraction)
    for weight, vector in parts:
        for key, entry in vector.items():
            found[key] += weight * entry
    return {key: entry for key, entry in found.items() if entry}


def lowest_terms(vector: Mapping[K, Fraction | int]) -> dict[K, int]:
    """Return the positive multiple of a vector whose entries are coprime integers."""
    scale = lcm(*(entry.denominator for entry in vector.values()))
    unit = gcd(*(entry.numerator for entry in vector.values()))
    return {key: int(entry * scale) // unit for key, entry in vector.items()}


class Program:
    """Write a target as the cheapest non-negative combination of some columns.

    Solving again with another target or other costs starts from the last solution.
    """

    def __init__(self, columns: Sequence[Column], costs: Sequence[float], deadline: Deadline):
        self.columns, self.deadline = columns, deadline
        keys = list(chain.from_iterable(columns))
        self._rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("primal_feasibility_tolerance", _TOLERANCE)
        highs.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
        # The simplex method stalls on the many ties of a large program.
        highs.setOptionValue("solver", "ipm" if len(columns) > _MANY_COLUMNS else "simplex")
        zeros, nothing = np.zeros(len(self._rows)), np.zeros(0, np.int32)
        highs.addRows(len(zeros), zeros, zeros, 0, nothing, nothing, np.zeros(0))
        added = highs.addCols(
            len(columns),
            np.array(costs, float),
            np.zeros(len(columns)),
            np.full(len(columns), np.inf),
            len(keys),
            np.array([0, *accumulate(map(len, columns))][:-1], np.int32),
            np.array([self._rows[key] for key in keys], np.int32),
            np.array([entry for column in columns for entry in column.values()], float),
        )
        if added == highspy.HighsStatus.kError:
            raise Inexact  # HiGHS refuses entries from 10^15 on, and then has no columns.

    def reprice(self, costs: Sequence[float]) -> None:
        """Give the columns new costs."""
        every = np.arange(len(costs), dtype=np.int32)
        self._highs.changeColsCost(len(costs), every, np.array(costs, float))

    def forbid(self, column: int, forbidden: bool = True) -> None:
        """Keep a column out of the solutions, or let it in again."""
        self._highs.changeColBounds(column, 0, 0 if forbidden else np.inf)

    def solve(self, target: Target, below: float = np.inf) -> Solution | None:
        """Return weights that give exactly the target and cost under `below`.

        None means that HiGHS showed there to be none. If it failed, or its solution cannot be
        made exact, this raises `Inexact`.
        """
        self.deadline.check()
        if not target:
            return {}
        if not target.keys() <= self._rows.keys():
            return None
        highs, scale = self._highs, max(abs(Fraction(entry)) for entry in target.values())
        wanted = np.zeros(len(self._rows))
        wanted[[self._rows[key] for key in target]] = [entry / scale for entry in target.values()]
        rows = np.arange(len(wanted), dtype=np.int32)
        highs.changeRowsBounds(len(rows), rows, wanted, wanted)  # type: ignore[attr-defined]
        if not self._feasible() or highs.getObjectiveValue() >= below:
            return None
        values = np.array(highs.getSolution().col_value)
        used = np.flatnonzero(values > _NOISE).tolist()
        near = {k: Fraction(values[k]).limit_denominator(_DENOMINATOR) * scale for k in used}
        if total((weight, self.columns[k]) for k, weight in near.items()) == target:
            return {k: weight for k, weight in near.items() if weight}
        basic = enumerate(highs.getBasis().col_status)
        basis = [k for k, state in basic if state == highspy.HighsBasisStatus.kBasic]
        if solution := self._eliminate(used, target) or self._eliminate(basis, target):
            return solution
        raise Inexact

    def _feasible(self) -> bool:
        """Run HiGHS. If it ends with no answer, run it once more from the beginning."""
        highs = self._highs
        for _ in range(2):
            # The limit applies to the time of all runs together.
            highs.setOptionValue("time_limit", highs.getRunTime() + self.deadline.remaining)
            highs.run()
            status = highs.getModelStatus()
            if status == _STATUS.kTimeLimit:
                raise OutOfTime
            if status == _STATUS.kOptimal or status in _INFEASIBLE:
                return status == _STATUS.kOptimal
            highs.clearSolver()
            highs.setOptionValue("solver", "simplex")
        raise Inexact

    def _eliminate(self, chosen: Sequence[int], target: Target) -> Solution | None:
        """Solve for the weights of some independent columns, by Gaussian elimination."""
        goal = -1
        equations: defaultdict[int, dict[int, Fraction]] = defaultdict(dict)
        for k, column in [*((k, self.columns[k]) for k in chosen), (goal, target)]:
            for key, entry in column.items():
                equations[key][k] = Fraction(entry)
        pending, pivots = list(equations.values()), []
        while pending := sorted(filter(None, pending), key=len, reverse=True):
            self.deadline.check()
            row = pending.pop()
            if (k := max(row)) == goal:
                return None
            pivots.append((k, row))
            pending = [total([(1, e), (-e[k] / row[k], row)]) if k in e else e for e in pending]
        weights = {goal: Fraction(-1)}
        for k, row in reversed(pivots):
            weights[k] = -sum(entry * weights.get(j, 0) for j, entry in row.items()) / row[k]
        del weights[goal]
        solution = {k: weight for k, weight in weights.items() if weight}
        return solution if all(weight > 0 for weight in solution.values()) else None
