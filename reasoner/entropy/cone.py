"""Shannon's elementary inequalities, in the few entropies that the independences leave free.

If I(x:y|K) = 0 then H(x,y,K) follows from three smaller entropies, and is substituted away.
Many elementary inequalities then coincide or become sums of others, and are left out.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from gdag.deadline import Deadline
from gdag.reasoner.core.linear import Column, Program, Solution, Target, total
from gdag.reasoner.core.nodes import singletons, subsets
from gdag.reasoner.entropy.markov import Triple, entropies
from gdag.reasoner.entropy.worlds import Vector


class Cone:
    """The entropies of the subsets of some scopes.

    `triples[k]` is a quantity that is not negative, or is zero if it is among the
    `independences`, and `columns[k]` is `signs[k]` times it, in the `free` entropies. The
    `equations` are the columns of the independences, each with both signs.
    """

    def __init__(
        self, scopes: Collection[int], independences: Collection[Triple], deadline: Deadline
    ) -> None:
        self.independences, self.deadline = independences, deadline
        self.free: list[int] = []
        self._defining: dict[int, Triple] = {}
        self._expanded: dict[int, Column] = {0: {}}
        # Equal sums are recognised by their value at one random point.
        self._point, rng = {0: 0}, random.Random(0)
        distinct: dict[int, Triple] = {}
        zeros: dict[int, Triple] = {}
        for nodes in sorted({s for scope in scopes for s in subsets(scope)[1:]}, key=_smallest):
            deadline.check()
            pairs = [(x, y, nodes ^ x ^ y) for x, y in combinations(singletons(nodes), 2)]
            apart = [triple for triple in pairs if triple in independences]
            if apart:
                x, y, given = self._defining[nodes] = apart[0]
                self._expanded[nodes] = self._sum([x | given, y | given], [given])
                self._point[nodes] = self._point[x | given] + self._point[y | given]
                self._point[nodes] -= self._point[given]
            else:
                self.free.append(nodes)
                self._expanded[nodes] = {nodes: 1}
                self._point[nodes] = rng.getrandbits(60)
            for triple in pairs:
                (zeros if triple in apart else distinct).setdefault(self._value(*triple), triple)
        for scope in scopes:
            for x in singletons(scope):
                distinct.setdefault(self._point[scope] - self._point[scope ^ x], (x, 0, scope ^ x))
        sums = set(self._sums(scopes))
        zeros.pop(0, None)
        kept = [triple for value, triple in distinct.items() if value and value not in sums]
        self.triples = [*kept, *zeros.values(), *zeros.values()]
        self.signs = [1] * (len(kept) + len(zeros)) + [-1] * len(zeros)
        self.columns = list(map(self.column, self.triples, self.signs))
        self.equations = self.columns[len(kept) :]

    def _value(self, x: int, y: int, given: int) -> int:
        point = self._point
        return point[x | given] + point[y | given] - point[x | y | given] - point[given]

    def _sums(self, scopes: Collection[int]) -> Iterator[int]:
        """Yield the values of elementary informations that are sums of two others.

        When I(x:z|K) = 0, I(x:y|z,K) is the sum of I(x:y|K) and I(x:z|y,K). When
        I(x:z|y,K) = 0, I(x:y|K) is the sum of I(x:z|K) and I(x:y|z,K).
        """
        zero = self.independences
        for scope in scopes:
            self.deadline.check()
            for a, b, given in zero:
                if (a | b | given) & ~scope:
                    continue
                for y in singletons(scope & ~a & ~b):
                    if (a, b, given ^ y) in zero:
                        continue
                    for x, z in ((a, b), (b, a)):
                        part, whole = (
                            (given ^ y | z, given ^ y) if given & y else (given, given | z)
                        )
                        if (min(x, y), max(x, y), part) not in zero:
                            yield self._value(x, y, whole)

    def _sum(self, plus: Sequence[int], minus: Sequence[int]) -> Column:
        found: dict[int, int] = {}
        for sign, sets in ((1, plus), (-1, minus)):
            for nodes in sets:
                for free, entry in self._expanded[nodes].items():
                    found[free] = found.get(free, 0) + sign * entry
        return {free: entry for free, entry in found.items() if entry}

    def column(self, triple: Triple, sign: int = 1) -> Column:
        """Return a term, or with `sign` -1 its negative, in the free entropies."""
        x, y, given = triple
        plus = [x | given, y | given] if y else [x | given]
        minus = [given, x | y | given] if y else [given]
        return self._sum(plus, minus) if sign > 0 else self._sum(minus, plus)

    def reduce(self, vector: Target) -> Vector:
        """Return a sum of joint entropies in the free ones."""
        return total((weight, self._expanded[nodes]) for nodes, weight in vector.items())

    @cached_property
    def program(self) -> Program:
        """The search for a proof with few steps."""
        return Program(self.columns, [1.0] * len(self.columns), self.deadline)

    def derive(self, vector: Target) -> dict[Triple, Fraction] | None:
        """Write a sum as terms that are not negative plus multiples of independences."""
        solution = self.program.solve(self.reduce(vector))
        return None if solution is None else self.account(vector, solution)

    def account(self, vector: Target, solution: Solution) -> dict[Triple, Fraction]:
        """Add to the weights of some columns the independences that the substitution used."""
        steps: dict[Triple, Fraction] = {}
        for k, weight in solution.items():
            steps[self.triples[k]] = steps.get(self.triples[k], 0) + self.signs[k] * weight
        rest = total([(1, vector), *((-w, entropies(*triple)) for triple, w in steps.items())])
        while rest:
            largest = max(rest)
            triple, weight = self._defining[largest], -rest[largest]
            steps[triple] = steps.get(triple, 0) + weight
            for nodes, sign in entropies(*triple).items():
                if left := rest.pop(nodes, 0) - sign * weight:
                    rest[nodes] = left
        return steps


def _smallest(nodes: int) -> tuple[int, int]:
    return nodes.bit_count(), nodes
