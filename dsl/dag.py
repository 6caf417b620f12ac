"""The causal structure that the rules reason about: a DAG on numbered nodes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gdag.dsl.names import spell
from gdag.errors import InputError, suggestion


@dataclass(frozen=True)
class GDAG:
    """A DAG whose nodes are numbered: the observed ones, the selected ones, the latent ones.

    Nodes from `n_written` on stand for `<->` edges. `Diagram.dag` builds and validates one.
    """

    names: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]
    n_observed: int
    n_selected: int
    n_written: int

    @classmethod
    def canonical(
        cls,
        observed: Sequence[str],
        arrows: Iterable[tuple[int, int]],
        facets: Iterable[Iterable[int]],
    ) -> "GDAG":
        """Return an mDAG: the observed nodes, and one parentless latent node for each facet."""
        names, edges, taken = list(observed), list(arrows), set(observed)
        for number, facet in enumerate(facets, 1):
            name = f"U{number}"
            while name in taken:
                name += "_"
            edges += [(len(names), v) for v in facet]
            names.append(name)
        return cls(tuple(names), tuple(edges), len(observed), 0, len(names))

    @property
    def observed(self) -> range:
        """The observed nodes."""
        return range(self.n_observed)

    @property
    def selected(self) -> range:
        """The nodes that every query conditions on."""
        return range(self.n_observed, self.n_observed + self.n_selected)

    @property
    def latent(self) -> range:
        """The latent nodes."""
        return range(self.n_observed + self.n_selected, len(self.names))

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each node's number."""
        return {name: v for v, name in enumerate(self.names)}

    @cached_property
    def parents(self) -> Sequence[Sequence[int]]:
        """Each node's parents."""
        return _grouped(len(self.names), ((v, u) for u, v in self.edges))

    @cached_property
    def children(self) -> Sequence[Sequence[int]]:
        """Each node's children."""
        return _grouped(len(self.names), self.edges)

    @cached_property
    def order(self) -> Sequence[int]:
        """The nodes, with parents before their children."""
        return topological_order(len(self.names), self.edges)

    def number(self, name: str) -> int:
        """Return the number of a node that a user named."""
        if not isinstance(name, str):
            raise InputError(f"a node's name is text, not {name!r}")
        if name not in self.index:
            hint = suggestion(name, self.names[: self.n_written])
            raise InputError(f"the graph has no node {spell(name)}{hint}")
        return self.index[name]

    def named(self, nodes: Iterable[int]) -> tuple[str, ...]:
        """Return the names of these nodes, in the graph's order."""
        return tuple(self.names[v] for v in sorted(nodes))

    def part(self, kept: Collection[int]) -> "GDAG":
        """Return what deleting the other observed nodes leaves, less idle latent nodes."""
        needed, pending = set(kept), list(kept)
        while pending:
            for u in self.parents[pending.pop()]:
                if u in self.latent and u not in needed:
                    needed.add(u)
                    pending.append(u)
        new = {v: i for i, v in enumerate(sorted(needed))}
        edges = tuple((new[u], new[v]) for u, v in self.edges if u in new and v in new)
        return GDAG(self.named(new), edges, len(kept), 0, sum(v < self.n_written for v in new))

    def refuse_selection(self, operation: str) -> None:
        """Raise if the graph has a selection node, which `operation` would have to ignore."""
        if self.n_selected:
            name = spell(self.names[self.n_observed])
            raise InputError(f"{operation} does not handle selection, and {name} is selected")


def topological_order(count: int, edges: Collection[tuple[int, int]]) -> list[int]:
    """Order nodes 0 to `count` - 1, parents first. Nodes on or below a cycle are left out."""
    children = _grouped(count, edges)
    waiting = [0] * count
    for _, v in edges:
        waiting[v] += 1
    order = [v for v in range(count) if not waiting[v]]
    for u in order:
        for v in children[u]:
            waiting[v] -= 1
            if not waiting[v]:
                order.append(v)
    return order


def _grouped(count: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    groups: list[list[int]] = [[] for _ in range(count)]
    for key, value in pairs:
        groups[key].append(value)
    return groups
