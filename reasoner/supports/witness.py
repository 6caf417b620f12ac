"""Turn a support into a witness: an exact distribution on it that is in I, and a conflict.

Passing every test that a support alone allows is not enough. Some supports do, and are
infeasible, and yet no distribution on them has the graph's independences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, permutations
from math import lcm
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.data.independences import holds, local_statements
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.problem import OutcomeTable, Problem, WitnessTable
from gdag.reasoner.supports.worlds import conflict_of

Witness = dict[Outcome, Fraction]

_ORDERS = 720
# A few outcomes on many facets are tried without grounding their worlds.
_FEW_WORLDS = 1_000


class ImpossibleSupport(TypedDict):
    """A distribution in I, and outcomes of it that cannot all occur."""

    witness: WitnessTable
    conflict: OutcomeTable


def distribution_in_i(
    dag: GDAG, weights: Mapping[Outcome, int | Fraction], deadline: Deadline
) -> Witness | None:
    """Return a distribution in I on these outcomes, if the weights or a uniform one will do."""
    varying = [v for v, column in enumerate(zip(*weights, strict=True)) if len(set(column)) > 1]
    statements = local_statements(dag, varying, deadline)
    total = sum(weights.values())
    seen = set()
    for candidate in _candidates({row: Fraction(weights[row]) / total for row in weights}, varying):
        deadline.check()
        if (key := tuple(candidate.values())) not in seen:
            seen.add(key)
            scale = lcm(*(p.denominator for p in key))
            whole = {row: int(p * scale) for row, p in candidate.items()}
            if all(holds(whole, statement) for statement in statements):
                return candidate
    return None


def certificate(dag: GDAG, witness: Witness, deadline: Deadline) -> ImpossibleSupport | None:
    """Return the certificate for a distribution in I, or None if its support is feasible."""
    rows, projection = sorted(witness), mdag(dag)
    problem = Problem(dag, projection, rows, deadline)
    table = problem.table(range(len(rows)))
    conflict: OutcomeTable | None = None
    if len(rows) ** len(projection.facets) > _FEW_WORLDS:
        from gdag.reasoner.supports.labelling import plainly_infeasible

        conflict = table if plainly_infeasible(projection, rows, rows, deadline) else None
    if (conflict := conflict or conflict_of(problem, deadline)) is None:
        return None
    return {"witness": {**table, "p": [str(witness[row]) for row in rows]}, "conflict": conflict}


def _candidates(given: Witness, varying: Sequence[int]) -> Iterator[Witness]:
    yield given
    yield dict.fromkeys(given, Fraction(1, len(given)))
    # If the graph has the independences of a DAG, that DAG's order gives a distribution in I.
    for order in islice(permutations(varying), _ORDERS):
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
