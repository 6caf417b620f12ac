"""Turn a support into a witness: an exact distribution on it that is in I, and a conflict.

Passing every test that a support alone allows is not enough. Some supports do, and are
infeasible, and yet no distribution on them has the graph's independences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, permutations

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.checker.witness import Outcome, Witness, require_in_i, varying
from gdag.reasoner.core.result import Json
from gdag.reasoner.supports.support import refute

_ORDERS = 720
_FEW_OUTCOMES = 5
_FEW_WORLDS = 1_000
_GLANCE = 2.0


def distribution_in_i(
    dag: GDAG, weights: Mapping[Outcome, int | Fraction], deadline: Deadline
) -> Witness | None:
    """Return a distribution in I on these outcomes, if the weights or a uniform one will do."""
    graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline)
    total = sum(weights.values())
    seen = set()
    for candidate in _candidates({row: Fraction(weights[row]) / total for row in weights}):
        deadline.check()
        if (key := tuple(candidate.values())) not in seen:
            seen.add(key)
            try:
                require_in_i(graph, candidate)
            except Invalid:
                continue
            return candidate
    return None


def certificate(dag: GDAG, witness: Witness, deadline: Deadline) -> Json | None:
    """Return the certificate for a distribution in I, or None if its support is feasible."""
    rows = sorted(witness)
    table: Json = {"nodes": list(dag.named(dag.observed)), "rows": [list(row) for row in rows]}
    conflict = table if _plainly_infeasible(dag, table, deadline) else refute(dag, rows, deadline)
    if conflict is None:
        return None
    return {"witness": table | {"p": [str(witness[row]) for row in rows]}, "conflict": conflict}


def _plainly_infeasible(dag: GDAG, table: Json, deadline: Deadline) -> bool:
    """Offer a few outcomes on many facets to the checker, which need not ground their worlds."""
    graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline.within(_GLANCE))
    rows = [tuple(row) for row in table["rows"]]
    try:
        if len(rows) > _FEW_OUTCOMES or len(rows) ** len(graph.facets) <= _FEW_WORLDS:
            return False
        require_infeasible(graph, rows, table)
    except (Invalid, OutOfTime):
        return False
    return True


def _candidates(given: Witness) -> Iterator[Witness]:
    yield given
    yield dict.fromkeys(given, Fraction(1, len(given)))
    # If the graph has the independences of a DAG, that DAG's order gives a distribution in I.
    for order in islice(permutations(bits(varying(given))), _ORDERS):
        yield _uniform_kernels(list(given), order)


def _uniform_kernels(rows: Sequence[Outcome], order: Sequence[int]) -> Witness:
    """Draw the nodes in order, each uniformly among the values that stay in the support."""
    odds = Counter(rows)
    for position, v in enumerate(order):
        earlier = {row: tuple([row[u] for u in order[:position]]) for row in rows}
        values = defaultdict(set)
        for row in rows:
            values[earlier[row]].add(row[v])
        for row in rows:
            odds[row] *= len(values[earlier[row]])
    return {row: Fraction(1, odds[row]) for row in rows}
