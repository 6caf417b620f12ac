"""Search for a witness among supports, guided by counterexamples.

One solver proposes a support, with its alphabets. Another looks for a classical model of it.
Each model that it finds fits many other supports too, and all of those are then ruled out.

>>> from gdag import load
>>> from gdag.deadline import NEVER
>>> len(find_witness(load("triangle").dag, NEVER, outcomes=2)["witness"]["rows"])
2
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from math import factorial
from typing import NamedTuple

from gdag.asp.criterion import criterion_named
from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import LimitError
from gdag.reasoner.data.independences import in_i
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.counterexamples import Counterexamples, Triple, triples
from gdag.reasoner.supports.witness import ImpossibleSupport, certificate, distribution_in_i

MAX_OBSERVED = 8
MAX_OUTCOMES = 8

# Up to this many orders of the outcomes, a counterexample is applied in each. Past that,
# the outcomes are proposed sorted, and it is applied in a sample of the sorted orders.
_ALL_ORDERS = 120
_SOME_ORDERS = 30


class Size(NamedTuple):
    """Supports of up to this many outcomes. `spare` bounds alphabets as `sorted.lp` says."""

    outcomes: int
    spare: int | None = None


def find_witness(
    dag: GDAG, deadline: Deadline, outcomes: int = 4, hints: Sequence[ImpossibleSupport] = ()
) -> ImpossibleSupport | None:
    """Return a witness with up to this many outcomes, unconfirmed, or None if none was found.

    Up to four outcomes, None means that there is none. `hints` are the certificates of other
    graphs on the same nodes, whose witnesses are tried first.
    """
    if hints:
        from gdag.reasoner.supports.labelling import plainly_infeasible

        projection = mdag(dag)
        for hint in hints:
            rows, seeds = (list(map(tuple, t["rows"])) for t in (hint["witness"], hint["conflict"]))
            weights = dict(zip(rows, map(Fraction, hint["witness"]["p"]), strict=True))
            refuted = plainly_infeasible(projection, rows, seeds, deadline)
            if refuted and (all_adjacent(projection) or in_i(dag, weights, deadline)):
                return hint
    return search_sizes(dag, [Size(outcomes)], deadline)


def search_sizes(dag: GDAG, sizes: Sequence[Size], deadline: Deadline) -> ImpossibleSupport | None:
    """Return the witness and the conflict from the first size that has them."""
    if dag.n_observed > MAX_OBSERVED or not all(0 < s.outcomes <= MAX_OUTCOMES for s in sizes):
        raise LimitError(
            f"the witness search takes up to {MAX_OBSERVED} observed nodes "
            f"and 1 to {MAX_OUTCOMES} outcomes"
        )
    projection = mdag(dag)
    if not projection.facets:
        return None  # Without hidden common causes, C = I.
    feasible = 1
    for size in sizes:
        proposer = Proposer(dag, size, feasible + 1 == size.outcomes, deadline)
        models = Counterexamples(dag.observed, projection, size.outcomes, deadline)
        if found := _refine(dag, proposer, models, deadline):
            return found
        # With no independences every support is proposed, so a failed search shows all feasible.
        if all_adjacent(projection) and size.spare is None:
            feasible = size.outcomes
    return None


def all_adjacent(graph: MDAG) -> bool:
    """Return whether an arrow or a facet joins every two nodes, which puts every table in I."""
    joined = [{*nodes} for nodes in (*graph.arrows, *graph.facets)]
    pairs = combinations(range(len(graph.names)), 2)
    return all(any({u, v} <= nodes for nodes in joined) for u, v in pairs)


class Proposer:
    """The supports of one size that have not been ruled out, by `more` rules either."""

    def __init__(
        self, dag: GDAG, size: Size, smaller_are_feasible: bool, deadline: Deadline, *more: str
    ):
        self.nodes, self.rows = dag.observed, range(size.outcomes)
        self.order = [v for v in dag.order if v in dag.observed]
        self.is_sorted = size.spare is not None or factorial(size.outcomes) > _ALL_ORDERS
        spare = size.outcomes * dag.n_observed if size.spare is None else size.spare
        self.solver = Solver(
            criterion_named("support").program(),
            program("supports/sorted", without=["supports/propose"]) if self.is_sorted else "",
            numbered_facts(dag),
            "".join(f"position({v},{n})." for n, v in enumerate(self.order)),
            "smaller_are_feasible." if smaller_are_feasible else "",
            *more,
            options=["--heuristic=Domain", f"--const=k={size.outcomes}", f"--const=spare={spare}"],
            deadline=deadline,
        )
        self.triples = triples(self.nodes, size.outcomes)
        self._root = {t: self.solver.literal("root", *t) or 0 for t in self.triples}
        self._root |= {(v, j, i): literal for (v, i, j), literal in self._root.items()}
        self._random = random.Random(0)

    def outcomes(self, same: set[Triple]) -> list[Outcome]:
        """Return the outcomes, with each node's values numbered as they first appear."""
        columns = []
        for v in self.nodes:
            firsts = [next(i for i in self.rows if (v, i, j) in same) for j in self.rows]
            columns.append([sorted(set(firsts)).index(first) for first in firsts])
        return list(zip(*columns, strict=True))

    def require_some_root(self, among: Iterable[Triple], outcomes: Sequence[Outcome]) -> None:
        """Rule out the supports in which none of these is a root, as in these outcomes."""
        orders: Iterable[Sequence[int]] = permutations(self.rows)
        if self.is_sorted:
            orders = {tuple(self.rows), *(self._resorted(outcomes) for _ in range(_SOME_ORDERS))}
        wanted = list(among)
        bodies = {frozenset([-self._root[v, p[i], p[j]] for v, i, j in wanted]) for p in orders}
        self._forbid(bodies)

    def _resorted(self, outcomes: Sequence[Outcome]) -> tuple[int, ...]:
        """Return each outcome's place in a random one of the orders that `sorted.lp` allows."""

        def arranged(block: list[int], nodes: Sequence[int]) -> list[int]:
            if len(block) == 1 or not nodes:
                return block
            parts = defaultdict(list)
            for row in block:
                parts[outcomes[row][nodes[0]]].append(row)
            ranked = sorted(parts.values(), key=lambda part: self._random.random() - len(part))
            return [row for part in ranked for row in arranged(part, nodes[1:])]

        return tuple(map(arranged(list(self.rows), self.order).index, self.rows))

    def exclude(self, same: set[Triple]) -> None:
        """Rule out one support."""
        signs = {t: 1 if t in same else -1 for t in self.triples}
        self._forbid([[sign * (self.solver.literal("same", *t) or 0) for t, sign in signs.items()]])

    def _forbid(self, bodies: Iterable[Iterable[int]]) -> None:
        with self.solver.control.backend() as backend:
            for body in bodies:
                backend.add_rule([], [literal for literal in body if literal])


def _refine(
    dag: GDAG, proposer: Proposer, models: Counterexamples, deadline: Deadline
) -> ImpossibleSupport | None:
    while (proposal := proposer.solver.first()) is not None:
        roots = [(v, i, j) for v, i, j in proposal["root"]]
        same = {(v, i, j) for v, i, j in proposal["same"]}
        outcomes = proposer.outcomes(same)
        if (confused := models.against(roots)) is not None:
            proposer.require_some_root(confused, outcomes)
            continue
        witness = distribution_in_i(dag, Counter(outcomes), deadline)
        if witness is None:
            proposer.exclude(same)
        elif found := certificate(dag, witness, deadline):
            return found
        else:
            proposer.require_some_root(set(proposer.triples).difference(roots), outcomes)
    return None
