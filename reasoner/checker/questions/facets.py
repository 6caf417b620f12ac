"""Confirm that each inequality of `inequalities --probabilities` is a facet of the classical set.

Each term must be the factor of one district at one cell (Tian and Pearl 2002). In a classical
model that is the chance that a strategy, which gives each node of the district a function of its
parents, produces the cell. So an inequality that every strategy obeys is valid.
"""

from collections.abc import Mapping
from functools import cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import field, fraction, items, require, typed
from gdag.reasoner.checker.tokens import FormulaTokens

_MAX_CELLS, _MAX_STRATEGIES, _MAX_COEFFICIENT = 512, 2**14, 10**12

_Values = dict[int, str | None]


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    require(
        answer.get("certificate", {}) is not None, 'the answer is "unknown", and claims nothing'
    )
    require(field(answer, "certificate", dict) == {"kind": "strategies"}, "the kind is not known")
    graph = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    written = field(answer, "values", dict)
    require(graph.nodes(list(written)) == graph.observed, "each observed node needs its values")
    sizes = {graph.node(name): typed(n, int, "a number of values") for name, n in written.items()}
    require(all(n > 0 for n in sizes.values()), "a node needs at least one value")
    polytope = cache(lambda nodes: _Polytope(graph, sizes, nodes))
    classes, total = items(answer, "classes", dict), 0
    for entry in classes:
        total += field(entry, "size", int)
        require(entry["size"] > 0, "a class is empty")
        terms, bound = _inequality(graph, field(entry, "inequality", str))
        polytope(terms[0][1]).require_facet(terms, bound)
    counted = total if field(answer, "complete", bool) else None
    require(field(answer, "at_least", int) == total, '"at_least" is not the sum of the sizes')
    require(answer.get("facets", "") == counted, '"facets" is not the sum of the sizes')
    for entry in items(answer, "equalities", dict):
        _require_equality(graph, entry)
    return (
        f"all {len(classes)} inequalities hold in every classical model with these numbers of "
        "values, and none could be tighter (the names, the sizes of the classes, and that the "
        "list is complete have no certificate)"
    )


def _inequality(graph: CausalGraph, text: str) -> tuple[list[tuple[int, int, _Values]], int]:
    """Read a sum that is at most a bound. Each term is a weight, a district and a cell."""
    source, terms = FormulaTokens(text), []
    sign = -1 if source.skip("-") else 1
    while sign:
        weight = 1 if source.next == "P" else _integer(source.take())
        terms.append((sign * weight, *_factor(graph, source)))
        sign = 1 if source.skip("+") else -1 if source.skip("-") else 0
    way = {"<=": 1, ">=": -1}.get(source.take(), 0)
    require(way, "an inequality needs <= or >=")
    bound = -_integer(source.take()) if source.skip("-") else _integer(source.take())
    source.end()
    require(sum(abs(term[0]) for term in terms) < _MAX_COEFFICIENT, "a coefficient is too large")
    return [(way * weight, nodes, cell) for weight, nodes, cell in terms], way * bound


def _integer(word: str) -> int:
    number = fraction(word)
    require(number < _MAX_COEFFICIENT, "a coefficient is too large")
    return int(number)


def _factor(graph: CausalGraph, source: FormulaTokens) -> tuple[int, _Values]:
    """Read a product of conditional probabilities that is a district's factor, at one cell."""
    graph.deadline.check()
    cell: _Values = {}

    def nodes() -> int:
        found = 0
        while not found or source.skip(","):
            v = graph.node(source.word())
            value = source.word() if source.skip("=") else None
            require(cell.setdefault(v, value) == value, "a node has two values in one term")
            found |= 1 << v
        return found

    district, prefixes = 0, [0]
    while source.skip("P"):
        require(source.skip("("), "a probability is written P(…|…)")
        event = nodes()
        given = nodes() if source.skip("|") else 0
        require(source.skip(")"), "a probability is written P(…|…)")
        follows = not prefixes[-1] & ~given and not event & given
        require(follows, "each probability must be given the nodes of those before it")
        district |= event
        prefixes += [given, given | event]
    require(district, "a term needs a probability")
    scope = district | _parents(graph, district)
    require(prefixes[-1] == scope, "a term must name just its nodes and their parents")
    for prefix in prefixes:
        require(not graph.ancestors(prefix) & scope & ~prefix, "a term puts effects before causes")
    closed = all(not facet & district or not facet & ~district for facet in graph.facets)
    require(closed, "a term leaves out a node that shares a hidden cause with its own")
    return district, cell


def _parents(graph: CausalGraph, nodes: int) -> int:
    found = 0
    for v in bits(nodes):
        found |= graph.arrows_into[v]
    return found


def _require_equality(graph: CausalGraph, entry: Mapping[str, Any]) -> None:
    source = FormulaTokens(field(entry, "factor", str))
    district, cell = _factor(graph, source)
    source.end()
    summed, others = (graph.nodes(entry.get(key)) for key in ("summed", "independent_of"))
    require(not summed & ~district and not any(cell.values()), "an equality is misshapen")
    kept = district & ~summed
    needed = kept | _parents(graph, kept)
    require(not needed & (summed | others), "the sum of a factor keeps a node that it should lose")


class _Polytope:
    """A row for each strategy of a district, which marks the cells that it produces."""

    def __init__(self, graph: CausalGraph, sizes: Mapping[int, int], district: int) -> None:
        self.district, self.deadline = district, graph.deadline
        require(district in graph.facets, "a district does not have exactly one hidden cause")
        self.scope = list(bits(district | _parents(graph, district)))
        require(prod(sizes[v] for v in self.scope) <= _MAX_CELLS, "a district has too many cells")
        cells = list(product(*(range(sizes[v]) for v in self.scope)))
        self.cells = {tuple(map(str, cell)): k for k, cell in enumerate(cells)}
        self.rows: NDArray[Any] = np.ones((1, len(cells)), np.int8)
        at = dict(zip(self.scope, np.array(cells).T, strict=True))
        for v in bits(district):
            parents = list(bits(graph.arrows_into[v]))
            for setting in product(*(range(sizes[u]) for u in parents)):
                require(
                    len(self.rows) * sizes[v] <= _MAX_STRATEGIES, "there are too many strategies"
                )
                other = np.zeros(len(cells), bool)
                for u, value in zip(parents, setting, strict=True):
                    other |= at[u] != value
                choices = [self.rows * (other | (at[v] == a)) for a in range(sizes[v])]
                self.rows = np.vstack(choices)
        self.rank = _rank(self.rows)

    def require_facet(self, terms: list[tuple[int, int, _Values]], bound: int) -> None:
        scores = np.zeros(len(self.rows), np.int64)
        for weight, district, cell in terms:
            self.deadline.check()
            require(district == self.district, "an inequality mixes districts")
            k = self.cells.get(tuple(cell[v] or "" for v in self.scope), -1)
            require(k >= 0, "a term gives a node none of its values")
            scores += weight * self.rows[:, k].astype(np.int64)
        require(scores.max() <= bound, f"a classical model reaches {scores.max()}, above {bound}")
        tight = self.rows[scores == bound]
        require(len(tight) and _rank(tight) == self.rank - 1, "an inequality is not a facet")


def _rank(rows: NDArray[Any]) -> int:
    # The Gram matrix has the same rank. Its entries are counts, which floats hold exactly.
    gram = rows.T.astype(float) @ rows.astype(float)
    return int(fmpz_mat(gram.astype(int).tolist()).rank())
