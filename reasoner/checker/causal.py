"""The checker's own causal graph, with d-separation by moralisation.

A set of nodes is an integer, with one bit for each node.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from gdag.deadline import NEVER, Deadline
from gdag.reasoner.checker.reading import Invalid, items, pairs, require, typed

MAX_NODES = 50_000


def bits(nodes: int) -> Iterator[int]:
    """Yield the nodes of a set."""
    while nodes:
        lowest = nodes & -nodes
        yield lowest.bit_length() - 1
        nodes ^= lowest


def subsets(nodes: int) -> Iterator[int]:
    """Yield every subset of a set."""
    subset = 0
    yield subset
    while subset := (subset - nodes) & nodes:
        yield subset


def closure(start: int, step: Sequence[int], within: int = -1) -> int:
    """Return `start` and all that repeated steps reach from it without leaving `within`."""
    found = fresh = start
    while fresh:
        reached = 0
        while fresh:
            lowest = fresh & -fresh
            reached |= step[lowest.bit_length() - 1]
            fresh ^= lowest
        fresh = reached & within & ~found
        found |= fresh
    return found


class CausalGraph:
    """A DAG with the observed nodes numbered first. Long checks consult its `deadline`."""

    def __init__(
        self,
        names: Sequence[str],
        n_observed: int,
        edges: Iterable[tuple[int, int]],
        deadline: Deadline = NEVER,
    ) -> None:
        self.names, self.n_observed, self.deadline = names, n_observed, deadline
        self.edges = list(edges)
        self.index = {name: v for v, name in enumerate(names)}
        require(len(self.index) == len(names), "two nodes have the same name")
        require(len(names) <= MAX_NODES, f"the graph has more than {MAX_NODES:,} nodes")
        self.everything = (1 << len(names)) - 1
        self.observed = (1 << n_observed) - 1
        self.latent = self.everything & ~self.observed
        self.parents, self.children = [0] * len(names), [0] * len(names)
        for u, v in self.edges:
            self.parents[v] |= 1 << u
            self.children[u] |= 1 << v
        self.order = [v for v in range(len(names)) if not self.parents[v]]
        waiting = [parents.bit_count() for parents in self.parents]
        for u in self.order:
            for v in bits(self.children[u]):
                waiting[v] -= 1
                if not waiting[v]:
                    self.order.append(v)
        require(len(self.order) == len(names), "the graph has a directed cycle")

    @classmethod
    def from_json(cls, graph: Mapping[str, Any], deadline: Deadline = NEVER) -> "CausalGraph":
        """Read the "graph" of a certificate. The latent node of `A <-> B` is "A<->B"."""
        extra = graph.keys() - {"observed", "latent", "edges", "bidirected"}
        require(not extra, f"the graph must be a DAG without selection, but has {sorted(extra)}")
        observed = items(graph, "observed", str)
        names = observed + items(graph, "latent", str)
        index = {name: v for v, name in enumerate(names)}
        arrows = pairs(graph, "edges")
        bidirected = pairs(graph, "bidirected") if "bidirected" in graph else []
        listed = all(a in index and b in index for a, b in arrows + bidirected)
        require(listed, "an edge ends at a node that the graph does not list")
        edges = [(index[a], index[b]) for a, b in arrows]
        for a, b in bidirected:
            name = f"{a}<->{b}"
            while name in index:
                deadline.check()
                name += "'"
            index[name] = len(names)
            edges += [(len(names), index[a]), (len(names), index[b])]
            names.append(name)
        return cls(names, len(observed), edges, deadline)

    def node(self, name: Any, among: int | None = None) -> int:
        """Return the number of a node, which must be observed unless `among` says otherwise."""
        v = self.index.get(typed(name, str, "a node's name"))
        if v is None or not (self.observed if among is None else among) >> v & 1:
            raise Invalid(f"{name!r} is not a node of the graph that can stand here")
        return v

    def nodes(self, names: Any, among: int | None = None) -> int:
        """Return the set that a list of distinct names stands for."""
        require(isinstance(names, list), "a set of nodes must be a list")
        found = sum({1 << self.node(name, among) for name in names})
        require(found.bit_count() == len(names), "a set lists a node twice")
        return found

    def show(self, nodes: int) -> str:
        """Return a set as text."""
        return "{" + ", ".join(self.names[v] for v in bits(nodes)) + "}"

    def part(self, kept: int) -> "CausalGraph":
        """Return the graph without the observed nodes outside `kept`."""
        new = {v: i for i, v in enumerate(bits(kept | self.latent))}
        edges = [(new[u], new[v]) for u, v in self.edges if u in new and v in new]
        return CausalGraph([self.names[v] for v in new], kept.bit_count(), edges, self.deadline)

    def ancestors(self, nodes: int, within: int = -1) -> int:
        """Return the nodes and their ancestors, along paths inside `within`."""
        return closure(nodes, self.parents, within)

    def descendants(self, nodes: int, within: int = -1) -> int:
        """Return the nodes and their descendants, along paths inside `within`."""
        return closure(nodes, self.children, within)

    def separated(self, x: int, y: int, given: int = 0, deleted: int = 0) -> bool:
        """Return whether `given` cuts x from y in the moral graph of their ancestors."""
        self.deadline.check()
        kept = self.ancestors(x | y | given, ~deleted)
        found = fresh = x
        families = 0
        while fresh and not found & y:
            # The moral graph is the union of the cliques on each node with its parents.
            touched = fresh
            for v in bits(fresh):
                touched |= self.children[v]
            touched &= kept & ~families
            families |= touched
            reached = touched
            for v in bits(touched):
                reached |= self.parents[v]
            fresh = reached & kept & ~given & ~found
            found |= fresh
        return not found & y

    def separable(self, x: int, y: int, optional: int, given: int = 0) -> bool:
        """Return whether `given`, with some of `optional`, separates nodes x and y.

        If any such set does, the one made of ancestors does (Tian, Paz and Pearl 1998).
        """
        ends = 1 << x | 1 << y
        helpful = self.ancestors(ends | given) & optional & ~ends
        return self.separated(1 << x, 1 << y, given | helpful)

    @cached_property
    def arrows_into(self) -> list[int]:
        """Each observed node's parents in the canonical projection."""
        found = [0] * self.n_observed
        for v in range(self.n_observed):
            self.deadline.check()
            for u in bits(self.ancestors(1 << v, self.latent)):
                found[v] |= self.parents[u] & self.observed
        return found

    def caused_by(self, latent: int) -> int:
        """Return the observed nodes that a latent node reaches through latent nodes only."""
        self.deadline.check()
        found = 0
        for u in bits(self.descendants(1 << latent, self.latent)):
            found |= self.children[u]
        return found & self.observed

    @cached_property
    def facets(self) -> list[int]:
        """The maximal sets of two or more observed nodes with a hidden common cause."""
        tops = (u for u in bits(self.latent) if not self.parents[u] & self.latent)
        maximal: list[int] = []
        for caused in sorted({self.caused_by(u) for u in tops}, key=int.bit_count, reverse=True):
            self.deadline.check()
            if caused.bit_count() > 1 and all(caused & ~facet for facet in maximal):
                maximal.append(caused)
        return sorted(maximal)

    @cached_property
    def sources(self) -> list[int]:
        """What each source feeds: the facets, then every observed node's private noise."""
        return self.facets + [1 << v for v in range(self.n_observed)]

    def adjacent(self, x: int, y: int) -> bool:
        """Return whether an edge or a facet of the projection joins two observed nodes."""
        ends = 1 << x | 1 << y
        joined = (self.arrows_into[x] | self.arrows_into[y]) & ends
        return bool(joined) or any(facet & ends == ends for facet in self.facets)
