"""Small dense linear programs on HiGHS, in floating point."""

import highspy
import numpy as np

from gdag.deadline import Deadline
from gdag.errors import Inexact
from gdag.reasoner.linear.arrays import Reals


class DenseProgram:
    """Minimise a cost over non-negative variables, with each row between two bounds."""

    def __init__(self, costs: Reals, matrix: Reals, low: Reals, high: Reals) -> None:
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        nothing = np.zeros(0, np.int32)
        highs.addRows(len(low), low, high, 0, nothing, nothing, np.zeros(0))
        columns, rows = np.nonzero(matrix.T)
        starts = np.searchsorted(columns, np.arange(len(costs))).astype(np.int32)
        bounds = np.zeros(len(costs)), np.full(len(costs), np.inf)
        values = matrix[rows, columns]
        highs.addCols(len(costs), costs, *bounds, len(rows), starts, rows.astype(np.int32), values)

    def change(self, row: int, column: int, value: float) -> None:
        """Set one entry of the matrix. The next solution starts from the last."""
        self._highs.changeCoeff(row, column, value)

    def solve(self, deadline: Deadline) -> tuple[Reals, Reals]:
        """Return the variables, and the multiplier of each row."""
        highs = self._highs
        for _ in range(2):
            deadline.check()
            highs.setOptionValue("time_limit", highs.getRunTime() + deadline.remaining)
            highs.run()
            if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
                solution = highs.getSolution()
                return np.array(solution.col_value), np.array(solution.row_dual)
            highs.clearSolver()
        deadline.check()
        raise Inexact("a linear program could not be solved in floating point")
