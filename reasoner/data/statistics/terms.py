"""The terms from which a regression on the given columns is built.

A term is a function from some of the table's rows to one or more lines of values.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import erf, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdag.reasoner.data.statistics.sample import Column, Floats

Index = NDArray[np.intp] | slice
Term = Callable[[Index], Floats]

MAX_INDICATORS = 120

_PIECES = (1, 4, 8, 16, 32, 64)
_MOST_PAIRS = 150
_MOST_SLOPES = 12


class Number(NamedTuple):
    """A given number or a combination of them, with some of its values in increasing order."""

    line: Term
    ordered: Floats


def line(column: Column) -> Term:
    """Return a number itself, or an indicator for each category but the first."""
    if not column.levels:
        return lambda rows: column.standard[None, rows]
    return lambda rows: (column.values[rows] == np.arange(1, column.levels)[:, None]).astype(float)


def curves(z: Number, rows: int) -> list[Term]:
    """Return ever finer functions of a number: its square, then cubic splines."""
    fine = [partial(spline, z, pieces) for pieces in _PIECES if 6 * pieces <= rows]
    return [lambda part: z.line(part) ** 2, *fine]


def products(
    numbers: Sequence[Number], categories: Sequence[Column], rows: int
) -> Iterator[list[Term]]:
    """Yield ever finer interactions for each pair of given columns that holds a number."""
    if len(numbers) * (len(numbers) + len(categories)) > _MOST_PAIRS:
        return
    for a, b in combinations(numbers, 2):
        surfaces = [
            partial(product, partial(spline, a, pieces), partial(spline, b, pieces))
            for pieces in _PIECES[:3]
            if 10 * (pieces + 3) ** 2 < rows
        ]
        yield [partial(product, a.line, b.line), *surfaces]
    for a in numbers:
        for group in categories:
            shapes = [a.line, *curves(a, rows // (4 * group.levels))[1:4]]
            if group.levels <= MAX_INDICATORS:
                usable = shapes if group.levels <= _MOST_SLOPES else shapes[:1]
                yield [partial(product, shape, line(group)) for shape in usable]


def step(z: Number, threshold: float, rows: Index) -> Floats:
    """Return whether a number is past a threshold."""
    return (z.line(rows) > threshold).astype(float)


def combination(weights: Floats, term: Term, rows: Index) -> Floats:
    """Return a weighted sum of a term's lines."""
    return weights[None] @ term(rows)


def together(terms: Sequence[Term]) -> Term:
    """Return several terms as one."""
    return lambda rows: np.concatenate([term(rows) for term in terms])


def product(first: Term, second: Term, rows: Index) -> Floats:
    """Return each line of one term times each of another."""
    values = first(rows)[:, None] * second(rows)
    return values.reshape(-1, values.shape[-1])


def spline(number: Number, pieces: int, rows: Index) -> Floats:
    """Return cubic B-splines, by de Boor's recursion."""
    knots = _knots(number.ordered, pieces)
    z = np.clip(number.line(rows)[0], knots[0], knots[-1])
    piece = np.searchsorted(knots[4:-4], z, side="right")
    left = [z - knots[at:].take(piece) for at in (3, 2, 1)]
    right = [knots[at:].take(piece) - z for at in (4, 5, 6)]
    values: list[Any] = [1.0]
    for degree in range(3):
        carried: Any = 0.0
        for i in range(degree + 1):
            part = values[i] / (right[i] + left[degree - i])
            values[i], carried = carried + right[i] * part, left[degree - i] * part
        values.append(carried)
    found, cells = np.zeros((len(knots) - 4, len(z))), piece * len(z) + np.arange(len(z))
    for i, value in enumerate(values):
        found.reshape(-1)[i * len(z) :][cells] = value
    return found


def _knots(ordered: Floats, pieces: int) -> Floats:
    """Return quantiles that are evenly spaced for a normal variable, so that tails get some."""
    reach = sqrt(2 * log(max(len(ordered) / 8, 2)))
    shares = [(1 + erf(reach * (2 * i / pieces - 1) / sqrt(2))) / 2 for i in range(1, pieces)]
    inner = {ordered[int(share * len(ordered))] for share in shares} - {ordered[0], ordered[-1]}
    return np.array([*[ordered[0]] * 4, *sorted(inner), *[ordered[-1]] * 4])
