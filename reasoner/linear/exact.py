"""Solve linear equations in fractions. Floating point chooses which to use, and FLINT solves."""

from collections.abc import Iterable
from math import lcm

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from gdag.asp.children import bounded
from gdag.deadline import Deadline
from gdag.errors import Inexact
from gdag.reasoner.linear.arrays import Exact, Reals

_NEGLIGIBLE = 1e-9


def independent_rows(matrix: Reals, deadline: Deadline) -> list[int]:
    """Return rows that span the others, each the farthest from the span of those before it."""
    squares = (matrix * matrix).sum(1)
    basis, floor = np.zeros((min(matrix.shape), matrix.shape[1])), squares.max(initial=0) ** 0.5
    chosen: list[int] = []
    while len(chosen) < len(basis):
        deadline.check()
        row, known = int(squares.argmax()), basis[: len(chosen)]
        vector = matrix[row] - (known @ matrix[row]) @ known
        vector -= (known @ vector) @ known
        if (length := np.linalg.norm(vector)) <= _NEGLIGIBLE * floor:
            break
        basis[len(chosen)] = vector / length
        squares -= (matrix @ basis[len(chosen)]) ** 2
        squares[row] = -np.inf
        chosen.append(row)
    return chosen


def common_denominator(numbers: Iterable[fmpq]) -> tuple[list[int], int]:
    """Return the numerators of some fractions over one denominator, and that denominator."""
    pairs = [(int(number.numerator), int(number.denominator)) for number in numbers]
    scale = lcm(*{bottom for _, bottom in pairs})
    return [top * (scale // bottom) for top, bottom in pairs], scale


def solve(matrix: Exact, right: Exact, deadline: Deadline) -> tuple[Exact, int]:
    """Solve a square system of whole numbers. Return the numerators and their denominator."""
    deadline.check()
    bits = max(int(abs(matrix).max(initial=1)).bit_length(), 16)
    size = len(matrix) * bits + int(abs(right).max(initial=1)).bit_length()
    steps = len(matrix) ** 2 * size * bits / 100_000 + len(matrix) * size**1.6 / 50_000
    tops, bottom = bounded(_solve, matrix.tolist(), right.tolist(), deadline=deadline, steps=steps)
    return np.array(tops, object), bottom


def _solve(matrix: list[list[int]], right: list[int], _: Deadline) -> tuple[list[int], int]:
    try:
        found = fmpq_mat(fmpz_mat(matrix)).solve(fmpq_mat(len(right), 1, right))
    except ZeroDivisionError:
        raise Inexact("floating point took dependent equations for independent ones") from None
    numerators, denominator = found.numer_denom()
    return list(map(int, numerators.entries())), int(denominator)
