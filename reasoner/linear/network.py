"""The graph's side of the problem: districts, and the parts whose factors a table gives.

A *source* is a facet of the canonical projection, and is known by its position.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import prod
from typing import NamedTuple

import numpy as np

from gdag.asp.rules import program
from gdag.asp.solver import Atoms, Solver, derive
from gdag.deadline import Deadline
from gdag.dsl.values import Value
from gdag.reasoner.linear.arrays import Integers
from gdag.reasoner.structure.mdag import MDAG

NodeTuple = tuple[int, ...]


class Part(NamedTuple):
    """A set whose factor the table gives, by way of ever smaller sets.

    The factor of `base` is a product of conditional probabilities. Each step then sums out
    all but its first set, and keeps of that the districts which make up its second.
    """

    base: NodeTuple
    steps: tuple[tuple[NodeTuple, NodeTuple], ...] = ()

    @property
    def nodes(self) -> NodeTuple:
        """The set itself."""
        return self.steps[-1][1] if self.steps else self.base


class Network:
    """An mDAG whose nodes have values. A `NodeTuple` is in increasing order unless it says not."""

    def __init__(self, mdag: MDAG, values: Sequence[Sequence[Value]], deadline: Deadline) -> None:
        self.names, self.facets, self.values = mdag.names, mdag.facets, values
        self.sizes, self.deadline, nodes = list(map(len, values)), deadline, range(len(values))
        self.parents = [tuple(u for u, w in mdag.arrows if w == v) for v in nodes]
        self._facts = [
            f"#defined arrow/2. #defined member/2. observed(0..{len(values) - 1}).",
            *(f"arrow({u},{v})." for u, v in mdag.arrows),
            *(f"member({v},{s})." for s, facet in enumerate(mdag.facets) for v in facet),
        ]
        atoms = derive(self._rules("linear/network"), "#show.", deadline=deadline)
        self.districts = _sets(atoms["district"])
        self.ancestors = [{u for u, w in atoms["precedes"] if w == v} for v in nodes]

    def _rules(self, name: str) -> str:
        return program(name, without=["projection"]) + "".join(self._facts)

    def models(self, name: str, facts: Iterable[str], limit: int | None = None) -> list[Atoms]:
        """Return the models of a rule file on this graph."""
        return Solver(self._rules(name), "".join(facts), deadline=self.deadline).models(limit)

    def parts(self, district: NodeTuple) -> list[Part]:
        """Return the connected parts of a district whose factors are identified, largest first."""
        found = []
        for atoms in self.models("linear/parts", (f"candidate({v})." for v in district)):
            above, kept = (_sets([v, i] for i, v in atoms[k]) for k in ("ancestors", "district"))
            found.append(Part(kept[0], tuple(zip(above[1:], kept[1:], strict=True))))
        return sorted(found, key=lambda part: (-len(part.nodes), part.nodes))

    def sources(self, nodes: Iterable[int]) -> NodeTuple:
        """Return the sources that feed any of some nodes."""
        wanted = set(nodes)
        return tuple(s for s, facet in enumerate(self.facets) if wanted.intersection(facet))

    def scope(self, nodes: NodeTuple) -> NodeTuple:
        """Return some nodes with their parents, which are all that their factor depends on."""
        return tuple(sorted({*nodes, *(u for v in nodes for u in self.parents[v])}))

    def shape(self, nodes: Iterable[int]) -> tuple[int, ...]:
        """Return how many values each node has."""
        return tuple(self.sizes[v] for v in nodes)

    def cells(self, nodes: Iterable[int]) -> int:
        """Return the number of combinations of values of some nodes."""
        return prod(self.shape(nodes))

    def position(self, nodes: NodeTuple, values: Mapping[int, Integers]) -> Integers:
        """Return where outcomes of some nodes stand among all their outcomes, in order."""
        found = np.zeros((), np.int64)
        for v in nodes:
            found = found * self.sizes[v] + values[v]
        return found

    def in_order(self, nodes: Iterable[int]) -> list[int]:
        """Return nodes with causes first, in the order that certificates rely on."""
        return sorted(nodes, key=lambda v: (len(self.ancestors[v]), v))

    def conditionals(self, base: NodeTuple) -> list[tuple[NodeTuple, NodeTuple]]:
        """Return the nodes and the condition of each probability in the factor of a base."""

        def affected(v: int) -> bool:
            return v in base or not self.ancestors[v].isdisjoint(base)

        found, earlier = [], list[int]()
        order = sorted(self.in_order(self.scope(base)), key=affected)
        for inside, group in groupby(order, key=base.__contains__):
            run = sorted(group)
            if inside:
                found.append((tuple(run), tuple(sorted(earlier))))
            earlier += run
        return found


def _sets(pairs: Iterable[list[int]]) -> list[NodeTuple]:
    """Return the nodes that have each label, in the order of the labels."""
    groups = defaultdict(list)
    for v, label in sorted(pairs):
        groups[label].append(v)
    return [tuple(groups[label]) for label in sorted(groups)]
