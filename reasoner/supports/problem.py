"""A support on an mDAG, numbered for `asp/supports/worlds.lp`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.structure.mdag import MDAG


class OutcomeTable(TypedDict):
    """Outcomes as certificates hold them, with a column for each observed node."""

    nodes: list[str]
    rows: list[list[int | str]]


class WitnessTable(OutcomeTable):
    """A distribution: outcomes, and their probabilities as fractions."""

    p: list[str]


class Option(NamedTuple):
    """A value that a node shows somewhere in the support, with its parents' values there."""

    node: int
    context: Outcome
    value: int | str


class Problem:
    """The outcomes as a tree of prefixes, and the sources that can matter to them.

    A node that is a function of its parents throughout the support needs no source. The
    others are `free`, and only they are in the tree. Prefix 0 is the empty one.
    """

    def __init__(
        self, dag: GDAG, projection: MDAG, outcomes: Iterable[Outcome], deadline: Deadline
    ) -> None:
        self.names = dag.names[: dag.n_observed]
        self.order = [v for v in dag.order if v in dag.observed]
        self.outcomes = list(dict.fromkeys(outcomes))
        self.parents: list[list[int]] = [[] for _ in dag.observed]
        for u, v in projection.arrows:
            self.parents[v].append(u)

        self.free: list[int] = []
        self.forced: list[Option] = []
        self.options: list[Option] = []
        self.rivals: defaultdict[tuple[int, Outcome], list[int]] = defaultdict(list)
        self.follows: list[dict[int, int]] = [{}]
        self.leaves = [0] * len(self.outcomes)
        for v in self.order:
            deadline.check()
            self._add(v)
        self.sources = shared_sources(projection.facets, self.free)

    def _add(self, v: int) -> None:
        parents = self.parents[v]
        taken = [Option(v, tuple([row[u] for u in parents]), row[v]) for row in self.outcomes]
        distinct = dict.fromkeys(taken)
        if len(distinct) == len({option.context for option in distinct}):
            self.forced += distinct
            return
        self.free.append(v)
        number = {option: o for o, option in enumerate(distinct, len(self.options))}
        self.options += distinct
        for option, o in number.items():
            self.rivals[v, option.context].append(o)
        for row, option in enumerate(taken):
            onward = self.follows[self.leaves[row]]
            self.leaves[row] = onward.setdefault(number[option], len(self.follows))
            if self.leaves[row] == len(self.follows):
                self.follows.append({})

    def faced(self, prefix: int) -> list[int]:
        """Return the options open to the node after a prefix, in the support or not."""
        for o in self.follows[prefix]:
            return self.rivals[self.options[o][:2]]
        return []

    def exits(self) -> int:
        """Count the ways to leave the support."""
        return sum(len(self.faced(x)) - len(onward) for x, onward in enumerate(self.follows))

    def responses(self, values: int) -> int:
        """Count the entries of the response tables when each source has this many values."""
        fed = Counter(v for source in self.sources for v in source)
        return sum(values ** fed[option.node] for option in self.options)

    def facts(self) -> str:
        """Return the options and the tree."""
        facts = [
            f"option({o},{v},{rivals[0]})."
            for (v, _), rivals in self.rivals.items()
            for o in rivals
        ]
        for x, onward in enumerate(self.follows):
            facts += [f"follows({x},{o},{y})." for o, y in onward.items()]
        return "".join(facts)

    def table(self, rows: Iterable[int]) -> OutcomeTable:
        """Return some of the outcomes."""
        return {"nodes": list(self.names), "rows": [list(self.outcomes[row]) for row in rows]}


def shared_sources(facets: Iterable[Sequence[int]], kept: Collection[int]) -> list[tuple[int, ...]]:
    """Return the facets that remain maximal, with two or more nodes, among the kept nodes."""
    nodes = set(kept)
    parts = {frozenset(nodes.intersection(facet)) for facet in facets}
    parts = {part for part in parts if len(part) > 1}
    return sorted(tuple(sorted(part)) for part in parts if not any(part < more for more in parts))
