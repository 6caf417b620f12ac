"""The mDAG: observed nodes, arrows between them, and facets that share a hidden cause."""

from dataclasses import dataclass

from gdag.dsl.dag import GDAG


@dataclass(frozen=True)
class MDAG:
    """A canonical projection, on the numbers of its nodes. Arrows and facets are sorted."""

    names: tuple[str, ...]
    arrows: tuple[tuple[int, int], ...]
    facets: tuple[tuple[int, ...], ...]

    @property
    def dag(self) -> GDAG:
        """The same graph, with a parentless latent node for each facet."""
        return GDAG.canonical(self.names, self.arrows, self.facets)
