"""Check the levelled-table criterion, as docs/levelled-tables.md states it.

The certificate has a graph on some "nodes", by its "edges" and "facets", and the "levels" of a
table on those nodes. A level lists rows. An entry is an integer, or a string if it is marked.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import require_tied
from gdag.reasoner.checker.labellings import LevelledTable, Marked, has_labelling
from gdag.reasoner.checker.reading import field, items, pairs, require, typed
from gdag.reasoner.checker.witness import read_witness

PROVES = "interesting"

MAX_ROWS = 16
MAX_WEIGHTED = 10
MAX_COLUMNS = 20

# A census meets each table on many graphs. These are the ones that this process has refuted.
_refuted: set[LevelledTable] = set()
_REMEMBERED = 10_000


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that the table is in I, and has no labelling on a graph that holds this one's part."""
    table = read_table(graph, certificate)
    nodes = [graph.node(name) for name in certificate["nodes"]]

    def columns(among: int) -> int:
        return sum(1 << c for c, v in enumerate(nodes) if among >> v & 1)

    for v, parents in zip(nodes, table.parents, strict=True):
        kept = not columns(graph.arrows_into[v]) & ~parents
        require(kept, f"the table's graph lacks an edge into {graph.names[v]}")
    for facet in graph.facets:
        kept = any(not columns(facet) & ~source for source in table.sources)
        require(kept, f"the table's graph lacks the common cause of {graph.show(facet)}")

    # Whatever the weights, two nodes depend on each other given Z only if two outcomes agree
    # on Z and differ on both. Two outcomes of one level have either the same X or another.
    differences = {
        sum(1 << v for v, x, y in zip(nodes, a.shown, b.shown, strict=True) if x != y)
        for a, b in combinations(table.symbols(), 2)
    }
    for difference in differences:
        require_tied(graph, difference)

    if table not in _refuted:
        require(not has_labelling(table, graph.deadline), "the table has a labelling")
        if len(_refuted) < _REMEMBERED:
            _refuted.add(table)

    if "witness" in certificate:
        stated = read_witness(graph, field(certificate, "witness", dict))
        require(stated == _weighted(graph, table, nodes), "the witness is not that of the table")


def _weighted(graph: CausalGraph, table: LevelledTable, nodes: Sequence[int]) -> object:
    """Return the distribution of an ordered support, in which the other nodes show 0."""
    count = len(table.rows)
    ordered = len(table.symbols()) == count == len(set(table.levels))
    require(ordered and count <= MAX_WEIGHTED, "only a small ordered support lists its witness")
    epsilon = Fraction(1, 4 * count ** len(table.sources))
    weights = [Fraction(1), *(epsilon**2**i for i in range(count - 1))]
    shown = (dict(zip(nodes, row, strict=True)) for row in table.rows)
    rows = (tuple(row.get(v, 0) for v in range(graph.n_observed)) for row in shown)
    return {row: weight / sum(weights) for row, weight in zip(rows, weights, strict=True)}


def read_table(graph: CausalGraph, certificate: Mapping[str, Any]) -> LevelledTable:
    """Return the table and its graph, with the nodes numbered as the columns are."""
    names = field(certificate, "nodes", list)
    require(0 < len(names) <= MAX_COLUMNS, f"a table has 1 to {MAX_COLUMNS} columns")
    kept = graph.nodes(names)
    column = {graph.node(name): c for c, name in enumerate(names)}
    parents = [0] * len(names)
    for a, b in pairs(certificate, "edges"):
        parents[column[graph.node(b, kept)]] |= 1 << column[graph.node(a, kept)]
    facets = [graph.nodes(facet, kept) for facet in items(certificate, "facets", list)]
    sources = sorted({sum(1 << column[v] for v in bits(facet)) for facet in facets})
    sources += [1 << c for c in column.values() if not any(fed >> c & 1 for fed in sources)]

    rows, levels = [], []
    for level, listed in enumerate(items(certificate, "levels", list)):
        require(listed, "a level needs a row")
        for row in listed:
            require(len(typed(row, list, "a row")) == len(names), "a row has the wrong length")
            require(all(type(x) in (int, str) for x in row), "an entry has the wrong type")
            rows.append(tuple(x if type(x) is int else Marked(x, level) for x in row))
            levels.append(level)
    require(len(rows) <= MAX_ROWS, f"a table has at most {MAX_ROWS} rows")
    require(len(set(rows)) == len(rows), "the rows must be distinct")
    plain = levels.count(0) == 1 and all(type(x) is int for x in rows[0])
    require(plain, "the first level must be one row without a mark")
    return LevelledTable(tuple(parents), tuple(sources), tuple(rows), tuple(levels))
