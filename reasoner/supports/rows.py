"""Read which outcomes occur, from a table or from plain rows."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Union

from gdag.deadline import Deadline
from gdag.dsl.diagram import Diagram
from gdag.dsl.names import listed, spell
from gdag.dsl.spec import Excerpt
from gdag.dsl.values import as_value
from gdag.errors import InputError
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.queries import Nodes

if TYPE_CHECKING:
    from gdag.dsl.tables import Source

Rows = Union[Distribution, "Source", Iterable[Iterable[object]]]


def read_support(
    graph: Diagram,
    table: Rows,
    nodes: Sequence[str] | None,
    counts: str | None,
    ignore: Nodes,
    deadline: Deadline,
) -> tuple[tuple[Outcome, ...], bool, tuple[str, ...]]:
    """Return the outcomes in order, whether rare ones may be missing, and remarks on the table."""
    observed = graph.observed
    if not observed:
        raise InputError("the graph has no observed node", graph.place())
    source: Any = table
    named = (Distribution, str, os.PathLike, Excerpt, Mapping)
    if isinstance(source, named) or hasattr(source, "columns") or _is_array(source):
        if nodes is not None:
            raise InputError("`nodes` names the columns of plain rows; this table names its own")
        distribution = Distribution.of(
            graph, source, counts=counts, ignore=ignore, deadline=deadline
        )
        counted = distribution.kind == "sample" and max(distribution.weights.values()) > 1
        return distribution.support, counted or distribution.kind == "rounded", distribution.remarks
    if counts is not None or ignore:
        raise InputError("`counts` and `ignore` name a table's columns; plain rows have none")
    columns = observed if nodes is None else tuple(nodes)
    if sorted(map(str, columns)) != sorted(observed):
        raise InputError(f"`nodes` must list each of {listed(observed)} once")
    if not isinstance(source, Iterable):
        raise InputError(f"the outcomes are a table, a file's name or rows, not {source!r}")
    numbered = enumerate(deadline.watch(source))
    rows = {_outcome(row, i, observed, tuple(map(str, columns))): 1 for i, row in numbered}
    if not rows:
        raise InputError("a support needs at least one outcome")
    return Distribution(observed, rows).support, False, ()


def _is_array(source: Any) -> bool:
    """Return whether this is an array with an axis for each node, and not one of rows."""
    if not hasattr(source, "flat"):
        return False
    fractions = source.dtype.kind == "f" and bool((source % 1).any()) and source.max() <= 1
    return bool(source.ndim > 2 or fractions)


def _outcome(row: object, number: int, observed: Sequence[str], columns: Sequence[str]) -> Outcome:
    if isinstance(row, Mapping):
        cells = {str(name): cell for name, cell in row.items()}
        fits = cells.keys() == set(observed)
    else:
        values = list(row) if isinstance(row, Iterable) else [row]
        cells, fits = dict(zip(columns, values, strict=False)), len(values) == len(columns)
    if not fits:
        raise InputError(f"row {number}, {row!r}, needs one value for each of {listed(columns)}")
    for name, cell in cells.items():
        if cell is None or cell != cell:
            raise InputError(f"{spell(name)} is empty in row {number}; fill it or drop the row")
    return tuple(as_value(cells[name]) for name in observed)
