"""The conditional mutual informations that a graph makes zero.

The rules give one Markov statement for each node. Shannon's inequalities spread those to
every d-separation (Verma and Pearl 1988), which is worked out here for all conditioning sets
at once, so that the linear program need not discover it. `separation.lp`, asked about each
set, takes three to five times as long even in batches, so it serves only large graphs.
"""

from collections import defaultdict
from functools import cache
from itertools import combinations, compress, permutations

from gdag.asp.rules import program
from gdag.asp.solver import derive
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.core.nodes import members, singletons, subsets
from gdag.reasoner.structure.queries import NumberedQuery
from gdag.reasoner.structure.walks import answer_queries

Triple = tuple[int, int, int]
"""Three sets, for I(x:y|given), or for H(x|given) when the second is empty."""

MAX_ANCESTORS = 150
"""Past so many nodes in a world, grounding the rules that drop some could take long."""

_MAX_SPREAD = 18


def entropies(x: int, y: int, given: int) -> dict[int, int]:
    """Return I(x:y|given), or H(x|given), of disjoint sets as a sum of joint entropies."""
    found = {x | given: 1, given: -1}
    if y:
        found |= {y | given: 1, x | y | given: -1}
    found.pop(0, None)
    return found


class Markov:
    """The nodes of an unfolded graph that matter, and their local Markov statements."""

    def __init__(self, dag: GDAG, deadline: Deadline) -> None:
        atoms = derive(program("entropy/markov"), numbered_facts(dag), deadline=deadline)
        self.kept = sum(1 << v for (v,) in atoms["kept"])
        self.parents, self._ancestors, self._screened = (
            _by_node(atoms[predicate]) for predicate in ("parent", "ancestor", "screened")
        )
        self.order = [1 << v for v in dag.order if self.kept >> v & 1]

    def with_ancestors(self, nodes: int) -> int:
        """Return some kept nodes and their kept ancestors."""
        for one in singletons(nodes):
            nodes |= self._ancestors[one]
        return nodes

    def independences(self, scope: int, first: int | None = None) -> set[Triple]:
        """Return each separation of two nodes, the lower first, in a set that has its ancestors.

        With `first`, return only the statements about that many of its lowest nodes.
        """
        ones = list(singletons(scope))
        nodes, sets = range(len(ones)), subsets(sum(ones[:first]))
        # A family of conditioning sets is an integer, with one bit for each subset of the scope.
        everything = (1 << (1 << len(ones))) - 1
        lacking = [int(("0" * 2**k + "1" * 2**k) * 2 ** (len(ones) - k - 1), 2) for k in nodes]
        zero = [[0] * len(ones) for _ in nodes]
        for i, one in enumerate(ones):
            allowed = everything
            for k, other in enumerate(ones):
                if other & self.parents[one]:
                    allowed &= ~lacking[k]
                elif not other & self._screened[one]:
                    allowed &= lacking[k]
            for j, other in enumerate(ones):
                if other & self._screened[one]:
                    zero[i][j] = zero[j][i] = zero[i][j] | allowed & lacking[j]
        changed = True
        while changed:
            changed = False
            # I(i:j|K) + I(i:k|j,K) = I(i:k|K) + I(i:j|k,K), and no term is negative.
            for i, j, k in permutations(nodes, 3):
                if both := zero[i][j] & zero[i][k] >> (1 << j) & lacking[k]:
                    grown = zero[i][k] | both, zero[i][j] | both << (1 << k)
                    changed = changed or grown != (zero[i][k], zero[i][j])
                    zero[i][k], zero[i][j] = zero[k][i], zero[j][i] = grown
        return {
            (ones[i], ones[j], given)
            for i, j in combinations(nodes[:first], 2)
            for given, bit in zip(sets, f"{zero[i][j]:b}"[::-1], strict=False)
            if bit == "1"
        }


def generators(independences: set[Triple]) -> list[Triple]:
    """Return statements, each of one node and a set, that imply the rest by weak union."""
    apart: defaultdict[tuple[int, int], int] = defaultdict(int)
    for x, y, given in independences:
        apart[x, given] |= y
        apart[y, given] |= x
    return sorted(
        (x, others, given)
        for (x, given), others in apart.items()
        if not any(apart.get((x, given ^ z), 0) & z for z in singletons(given))
    )


def _by_node(pairs: list[list[int]]) -> defaultdict[int, int]:
    found: defaultdict[int, int] = defaultdict(int)
    for u, v in pairs:
        found[1 << v] |= 1 << u
    return found


def observed_independences(dag: GDAG, deadline: Deadline) -> set[Triple]:
    """Return each separation of two observed nodes by others, in a graph of any size."""
    if len(dag.names) <= MAX_ANCESTORS:
        markov = Markov(dag, deadline)
        if markov.kept.bit_count() <= _MAX_SPREAD:
            return markov.independences(markov.kept, dag.n_observed)
    everything, found = (1 << dag.n_observed) - 1, set[Triple]()
    listing = cache(members)
    for x, y in combinations(dag.observed, 2):
        sets = subsets(everything ^ 1 << x ^ 1 << y)
        queries = [NumberedQuery([x], [y], listing(given)) for given in sets]
        apart = compress(sets, answer_queries(dag, queries, deadline))
        found.update((1 << x, 1 << y, given) for given in apart)
    return found
