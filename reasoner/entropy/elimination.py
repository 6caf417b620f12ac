"""Constraints on observed entropies: sums of Shannon inequalities in which the rest cancel."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import product

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import Inequality, Sum
from gdag.dsl.values import Setting
from gdag.errors import BugError, Inexact
from gdag.reasoner.core.linear import Column, Program, Target, lowest_terms, total
from gdag.reasoner.core.nodes import singletons, subsets
from gdag.reasoner.entropy import proofs
from gdag.reasoner.entropy.cone import Cone
from gdag.reasoner.entropy.markov import Triple, entropies
from gdag.reasoner.entropy.scopes import Scopes
from gdag.reasoner.entropy.worlds import Vector, unfold

_TOLERANCE = 1e-9
_FULL_VOCABULARY = 6


class Elimination:
    """Some observed nodes in some worlds, and the cone of those and the hidden nodes."""

    def __init__(
        self, dag: GDAG, nodes: Collection[str], settings: Sequence[Setting], deadline: Deadline
    ) -> None:
        asked = {setting: set(nodes) - dict(setting).keys() for setting in settings}
        self.worlds = unfold(dag, asked, deadline)
        self.scopes, self.deadline = Scopes(self.worlds, deadline), deadline
        self._vocabularies: dict[int, tuple[list[Triple], Program]] = {}

    def is_observed(self, nodes: int) -> bool:
        """Return whether some copies can be seen together."""
        return any(not nodes & ~scope for scope in self.scopes.mentioned)

    @cached_property
    def observed_cone(self) -> Cone:
        """What Shannon's inequalities and the observed independences say by themselves."""
        return Cone(self.scopes.mentioned, self.scopes.independences, self.deadline)

    def readable(self, constraint: Target, cone: Cone) -> tuple[Inequality, proofs.Steps]:
        """Return a valid constraint in the fewest and simplest terms, and its proof."""
        terms = lowest_terms(self._simplest(lowest_terms(constraint)))
        weights = cone.derive(total((w, entropies(*triple)) for triple, w in terms.items()))
        if weights is None:
            raise BugError("a sum of Shannon inequalities has no proof")
        inequality = Inequality(self._side(terms, -1), "<=", self._side(terms, 1))
        return inequality, proofs.written(self.worlds, weights, cone.independences)

    def _side(self, terms: Mapping[Triple, int], sign: int) -> Sum:
        side = [
            (Fraction(sign * w), self.worlds.term(*t)) for t, w in terms.items() if sign * w > 0
        ]
        return tuple(sorted(side, key=lambda p: (bool(p[1].y), str(p[1].setting), p[1][:3])))

    def _simplest(self, constraint: Target) -> dict[Triple, Fraction]:
        involved = 0
        for nodes in constraint:
            involved |= nodes
        if involved not in self._vocabularies:
            self._vocabularies[involved] = self._vocabulary(involved)
        triples, program = self._vocabularies[involved]
        for k, column in enumerate(program.columns[: len(triples)]):
            if column == constraint:
                return {triples[k]: Fraction(1)}
        solution = None
        with suppress(Inexact):
            solution = program.solve(constraint)
        if solution is None:
            return {(nodes, 0, 0): Fraction(weight) for nodes, weight in constraint.items()}
        count = len(triples)
        return {
            triples[k % count]: w if k < count else -w for k, w in solution.items() if k < 2 * count
        }

    def _vocabulary(self, involved: int) -> tuple[list[Triple], Program]:
        """Return the distinct terms on some copies, and the search for the cheapest sum of them."""
        cone = self.observed_cone
        words = {t for scope in self.scopes.mentioned for t in _terms(scope & involved)}
        distinct: dict[frozenset[tuple[int, int]], Triple] = {}
        for triple in sorted(words, key=lambda t: (_cost(t), t)):
            self.deadline.check()
            distinct.setdefault(frozenset(cone.column(triple).items()), triple)
        triples = [triple for column, triple in distinct.items() if column]
        columns = [cone.column(triple, sign) for sign in (1, -1) for triple in triples]
        costs = 2 * list(map(_cost, triples)) + [0.0] * len(cone.equations)
        return triples, Program([*columns, *cone.equations], costs, self.deadline)


def _terms(nodes: int) -> Iterator[Triple]:
    if nodes.bit_count() > _FULL_VOCABULARY:
        for whole in subsets(nodes)[1:]:
            yield whole, 0, 0
            yield from ((x, whole ^ x, 0) for x in singletons(whole) if x != whole)
        return
    ones = list(singletons(nodes))
    for roles in product(range(4), repeat=len(ones)):
        parts = [0] * 4
        for one, role in zip(ones, roles, strict=True):
            parts[role] |= one
        x, y, given, _ = parts
        if x and (not y or (x.bit_count(), x) < (y.bit_count(), y)):
            yield x, y, given


def _cost(triple: Triple) -> float:
    """Prefer what papers write: I(A:B) + I(A:C) <= H(A), and not I(A:B) <= H(A|C)."""
    x, y, given = triple
    conditional = (0.5 if y else 1.1) * bool(given)
    return 1 + conditional + 0.02 * (x | y | given).bit_count() + 0.001 * x.bit_count()


class Separator:
    """Finds constraints that observed entropies break, with the most violation for each step."""

    def __init__(self, elimination: Elimination, cone: Cone, deadline: Deadline) -> None:
        self.free = [nodes for nodes in cone.free if elimination.is_observed(nodes)]
        seen = set(self.free)
        self._shown = [{s: c for s, c in column.items() if s in seen} for column in cone.columns]
        # The hidden entropies must cancel, and the weights, in row 0, sum to 1.
        hidden = [{s: c for s, c in column.items() if s not in seen} for column in cone.columns]
        columns: list[Column] = [column | {0: 1} for column in hidden]
        self._program = Program(columns, [0.0] * len(columns), deadline)

    def broken_by(self, point: Mapping[int, float]) -> Iterator[Vector]:
        """Yield sums of free observed entropies that are never negative, but are at the point.

        Each after the first does without one step of every earlier one.
        """
        costs = [sum([c * point[s] for s, c in column.items()]) for column in self._shown]
        self._program.reprice(costs)
        while solution := self._program.solve({0: 1}, below=-_TOLERANCE):
            if found := total((weight, self._shown[k]) for k, weight in solution.items()):
                yield found
            self._program.forbid(max(solution))
