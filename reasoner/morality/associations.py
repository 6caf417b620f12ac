"""The graph of the pairs that stay dependent given all other variables.

For normal variables these are the non-zero entries of the concentration matrix. A DAG model
explains the pattern only if this graph is its moral graph (Verma and Pearl 1993, section 1).

>>> associations(covariance=[[1, 1, 1], [1, 2, 2], [1, 2, 3]]).edges
(('1', '2'), ('2', '3'))
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.dsl.matrices import read_matrix
from gdag.dsl.names import listed, spell
from gdag.dsl.tables import RawTable, Source
from gdag.errors import InputError, LimitError, Place
from gdag.reasoner.data.statistics.correction import CORRECTIONS, check_alpha, corrected
from gdag.reasoner.data.statistics.sample import ROWS_PER_DEGREE, Floats, Sample
from gdag.reasoner.structure.projection import Undirected
from gdag.reasoner.structure.queries import Nodes

Matrix = Source | Iterable[Iterable[Any]]

_LEAST_TOLERANCE = 1e-6
_MOST_TOLERANCE = 0.05
_SINGULAR = 1e-10


def associations(
    *,
    covariance: Matrix | None = None,
    concentration: Matrix | None = None,
    data: Source | None = None,
    tolerance: float | None = None,
    alpha: float = 0.05,
    correction: str = "holm",
    test: str = "auto",
    ignore: Nodes = (),
    categorical: Nodes = (),
    numeric: Nodes = (),
    counts: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Undirected:
    """Return the graph of one covariance (or correlation) matrix, concentration matrix or table.

    A matrix has an edge where the partial correlation is larger in size than `tolerance`,
    which by default allows for the rounding of the entries. A table has one where a test
    rejects independence at the level `alpha`, after the `correction` for testing every pair.
    """
    if sum(given is not None for given in (covariance, concentration, data)) != 1:
        raise InputError("give one of a covariance matrix, a concentration matrix and data")
    if data is not None:
        from gdag.reasoner.data.layout import Roles
        from gdag.reasoner.data.statistics.reading import read_sample

        if tolerance is not None:
            raise InputError("a tolerance is for a matrix; data are tested at the level alpha")
        check_alpha(alpha)
        sample = read_sample(data, Roles(None, (), ignore, categorical, numeric, counts), test)
        return _from_sample(sample, test, alpha, correction, Deadline(timeout))
    if tolerance is not None and not (isinstance(tolerance, int | float) and 0 <= tolerance < 1):
        raise InputError(f"the tolerance must be at least 0 and below 1, not {tolerance}")
    source = concentration if covariance is None else covariance
    assert source is not None
    return _from_matrix(read_matrix(source), covariance is not None, tolerance)


def _from_matrix(table: RawTable, invert: bool, tolerance: float | None) -> Undirected:
    matrix, names = _numbers(table), table.names
    scale = np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    unit, rounding = matrix / scale, _rounding(matrix) / scale
    if (uneven := np.abs(unit - unit.T) > np.minimum(2 * rounding, 1e-3) + 1e-6).any():
        i, j = np.argwhere(uneven)[0]
        raise InputError(
            f"the matrix is not symmetric: it has {matrix[i, j]:g} and {matrix[j, i]:g} for "
            f"{listed([names[i], names[j]])}",
            table.place(int(j)),
        )
    unit = (unit + unit.T) / 2
    _require_definite(unit, names, table.place())
    precision = np.linalg.inv(unit) if invert else unit
    sizes = np.abs(_partial_correlations(precision))
    if tolerance is None:
        tolerance = _LEAST_TOLERANCE
        # Rounding would have spoilt a zero that the inverse still has.
        if invert and not ((sizes < 1e-12) & (unit != 0)).any():
            error = np.abs(precision) @ rounding @ np.abs(precision)
            error /= np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
            bound = np.clip(np.triu(error, 1).max(), _LEAST_TOLERANCE, _MOST_TOLERANCE)
            tolerance = float(f"{bound:.2g}")
    pairs = sizes[np.triu_indices(len(names), 1)]
    title = f"partial correlations larger in size than {tolerance:g}"
    if (kept := pairs > tolerance).any():
        title += f"; the weakest kept is {pairs[kept].min():.2g}"
    if (pairs[~kept] > 1e-12).any():
        title += f"; the strongest dropped is {pairs[~kept].max():.2g}"
    return _graph(title, names, kept)


def _numbers(table: RawTable) -> Floats:
    """Return the entries. One empty triangle is read as the mirror image of the other."""
    cells = [table.text(name) for name in table.names]
    matrix: Floats = np.array([list(map(_number, column)) for column in cells]).T
    empty = np.array([[not cell for cell in column] for column in cells]).T
    above = np.triu(np.ones_like(empty), 1)
    if (empty == above).all() or (empty == above.T).all():
        matrix = np.where(empty, matrix.T, matrix)
    wrong = ~(np.abs(matrix) < 1e150)
    if wrong.any():
        i, j = map(int, np.argwhere(wrong & ~empty if (wrong & ~empty).any() else wrong)[0])
        cell = cells[j][i]
        raise InputError(
            f"the column {spell(table.names[j])} holds {cell or 'nothing'}, and needs a number",
            table.place(i),
        )
    if (small := matrix.diagonal() < 1e-150).any():
        i = int(small.argmax())
        raise InputError(
            f"the diagonal must be positive, and has {matrix[i, i]:g} for {spell(table.names[i])}",
            table.place(i),
        )
    return matrix


def _number(cell: str) -> float:
    try:
        return float(cell.replace("−", "-"))  # A paper has the typographer's minus.
    except ValueError:
        return np.nan


def _rounding(matrix: Floats) -> Floats:
    """Return how far each entry may be from the number that was rounded to give it."""

    def places(values: Floats) -> int:
        shifted = (values * 10.0**d for d in range(11))
        return next((d for d, x in enumerate(shifted) if (abs(x - x.round()) < 1e-4).all()), 16)

    magnitude = 10.0 ** np.floor(np.log10(np.abs(matrix) + 1e-300) + 1e-12)
    decimals, digits = places(matrix), places(matrix / magnitude)
    if decimals <= 1 and np.abs(matrix).max() < 100:  # Nobody rounds so far; these are exact.
        return np.zeros_like(matrix)
    last = 10.0**-decimals if decimals and (matrix.round(decimals).diagonal() > 0).all() else 0
    return np.asarray(np.maximum(last, magnitude * 10.0**-digits) / 2)


def _require_definite(unit: Floats, names: Sequence[str], place: Place) -> None:
    if np.linalg.eigvalsh(unit)[0] < _SINGULAR:
        values, vectors = np.linalg.eigh(unit)
        involved = [
            names[i] for i in np.argsort(-np.abs(vectors[:, 0]))[:9] if abs(vectors[i, 0]) > 0.01
        ]
        fault = "are collinear" if values[0] > -_SINGULAR else "have entries that no data can give"
        raise InputError(
            f"the matrix is not positive definite: {listed(sorted(involved))} {fault}", place
        )


def _partial_correlations(precision: NDArray[Any]) -> Floats:
    return np.asarray(-precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal())))


def _from_sample(
    sample: Sample, test: str, alpha: float, correction: str, deadline: Deadline
) -> Undirected:
    from gdag.reasoner.data.statistics.gaussian import correlations, fisher_z
    from gdag.reasoner.data.statistics.tester import Tester

    names, place = sample.names, Place(sample.file)
    tester, everything = Tester(sample, test, deadline), range(len(names))
    report = tester.report()
    if report.collinear:
        raise InputError(f"{listed(report.collinear[0])} are collinear; leave one out", place)
    if report.categorical:
        p = []
        for x, y in combinations(everything, 2):
            try:
                outcome = tester.one(x, y, [v for v in everything if v not in (x, y)])
            except OutOfTime:
                raise LimitError("the time ran out while testing; raise --timeout", place) from None
            if outcome.p is None:
                raise InputError(
                    f"{listed([names[x], names[y]])} cannot be tested given all other columns "
                    f"({outcome.reason}); leave columns out, or declare ordered categories numeric",
                    place,
                )
            p.append(outcome.p)
        report = tester.report()
    else:
        matrix, rows = correlations(sample, everything)
        report = replace(report, tests=("fisher-z",))
        if rows < (needed := len(names) - 2 + ROWS_PER_DEGREE):
            message = f"{len(names)} columns need {needed} complete rows, and there are {rows}"
            raise InputError(message, place)
        _require_definite(matrix, names, place)
        pairs = _partial_correlations(np.linalg.inv(matrix))[np.triu_indices(len(names), 1)]
        p = fisher_z(pairs, rows, len(names) - 2).p.tolist()
    kept = np.array(corrected(p, correction)) < alpha
    title = (
        f"pairs found dependent given all other columns, at the level {alpha:g}, corrected by "
        f"{CORRECTIONS[correction]}. {' '.join(report.sentences()).removesuffix('.')}"
    )
    return _graph(title, names, kept)


def _graph(title: str, names: Sequence[str], kept: NDArray[np.bool_]) -> Undirected:
    """Return the graph with those pairs, in the order of `combinations`, that are `kept`."""
    rows, columns = (ends[kept].tolist() for ends in np.triu_indices(len(names), 1))
    graph = Diagram(names, [(names[i], "--", names[j]) for i, j in zip(rows, columns, strict=True)])
    return Undirected(title, graph.nodes, tuple((a, b) for a, _, b in graph.edges))
