"""The mDAG: observed nodes, arrows between them, and facets that share a hidden cause."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from gdag.dsl.dag import GDAG, topological_order


@dataclass(frozen=True)
class MDAG:
    """A canonical projection, on the numbers of its nodes. Arrows and facets are sorted."""

    names: tuple[str, ...]
    arrows: tuple[tuple[int, int], ...]
    facets: tuple[tuple[int, ...], ...]

    @classmethod
    def of(
        cls,
        names: Iterable[str],
        arrows: Iterable[Iterable[int]],
        facets: Iterable[Iterable[int]],
    ) -> "MDAG":
        """Return the mDAG with these arrows and facets, in any order."""
        sets = sorted(tuple(sorted(facet)) for facet in facets)
        return cls(tuple(names), tuple(sorted((u, v) for u, v in arrows)), tuple(sets))

    @cached_property
    def dag(self) -> GDAG:
        """The same graph, with a parentless latent node for each facet."""
        return GDAG.canonical(self.names, self.arrows, self.facets)

    def upward(self) -> "MDAG":
        """Return the same graph, numbered so that each parent comes before its children."""
        new = {v: i for i, v in enumerate(topological_order(len(self.names), self.arrows))}
        arrows = [(new[u], new[v]) for u, v in self.arrows]
        facets = [[new[v] for v in facet] for facet in self.facets]
        return MDAG.of([self.names[v] for v in new], arrows, facets)
