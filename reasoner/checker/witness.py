"""Exact distributions in certificates, and the check that one is in I.

The JSON is `{"nodes": ["A", "B"], "rows": [[0, 0], [1, 1]], "p": ["1/2", "1/2"]}`, with one
column for each observed node. A value is an integer or a string.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations
from math import lcm
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits, subsets
from gdag.reasoner.checker.reading import Invalid, field, fraction, items, require

Outcome = tuple[int | str, ...]
"""One value for each observed node, in the graph's order."""

Witness = dict[Outcome, Fraction]


def read_outcomes(graph: CausalGraph, table: Mapping[str, Any]) -> list[Outcome]:
    """Return the distinct "rows" of a table, with its columns in the graph's order."""
    names = field(table, "nodes", list)
    require(graph.nodes(names) == graph.observed, "the table needs every observed node")
    columns = sorted(range(len(names)), key=lambda i: graph.index[names[i]])
    rows = items(table, "rows", list)
    require(all(len(row) == len(names) for row in rows), "a row has the wrong length")
    require(all(type(v) in (int, str) for row in rows for v in row), "a value has the wrong type")
    outcomes = [tuple(row[i] for i in columns) for row in rows]
    require(outcomes and len(set(outcomes)) == len(outcomes), "the rows must be distinct")
    return outcomes


def read_witness(graph: CausalGraph, table: Mapping[str, Any]) -> Witness:
    """Return a table as a distribution whose probabilities are positive and sum to 1."""
    outcomes = read_outcomes(graph, table)
    weights = [fraction(p) for p in field(table, "p", list)]
    require(len(weights) == len(outcomes), "each row needs one probability")
    total = Fraction(0)
    for weight in weights:
        graph.deadline.check()
        total += weight
    require(min(weights) > 0 and total == 1, "the probabilities must be positive and sum to 1")
    return dict(zip(outcomes, weights, strict=True))


def varying(witness: Witness) -> int:
    """Return the set of nodes that are not constant."""
    columns = zip(*witness, strict=True)
    return sum(1 << v for v, column in enumerate(columns) if len(set(column)) > 1)


def independent(witness: Witness, x: int, y: int, given: int) -> bool:
    """Return whether P(x, y, z) P(z) = P(x, z) P(y, z) throughout, for three sets of nodes."""
    scale = lcm(*(p.denominator for p in witness.values()))
    columns = [list(bits(nodes)) for nodes in (x, y, given)]
    xyz, xz, yz, z = (Counter[object]() for _ in range(4))
    cells = set()
    for outcome, p in witness.items():
        a, b, c = (tuple([outcome[v] for v in nodes]) for nodes in columns)
        weight = p.numerator * (scale // p.denominator)
        xyz[a, b, c] += weight
        xz[a, c] += weight
        yz[b, c] += weight
        z[c] += weight
        cells.add((a, b, c))
    # Both sides have the same total, so equality on the support leaves nothing outside it.
    return all(xyz[a, b, c] * z[c] == xz[a, c] * yz[b, c] for a, b, c in cells)


def require_in_i(graph: CausalGraph, witness: Witness) -> None:
    """Check every observed d-separation of two single nodes, which imply all the others."""
    live = varying(witness)
    constant = graph.observed & ~live
    for x, y in combinations(bits(live), 2):
        others = live & ~(1 << x | 1 << y)
        if not graph.separable(x, y, others | constant):
            continue
        for given in subsets(others):
            # Conditioning on a constant node changes the graph's answer but not the table's.
            if graph.separable(x, y, constant, given) and not independent(
                witness, 1 << x, 1 << y, given
            ):
                pair = f"{graph.names[x]} and {graph.names[y]}"
                raise Invalid(f"the witness is not in I: {pair} depend given {graph.show(given)}")
