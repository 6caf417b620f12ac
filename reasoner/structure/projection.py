"""The canonical projection and its skeleton (Pienaar 2017, Definitions 5 and 6).

The projection keeps the observed nodes. It has an edge for each directed path with only
latent nodes inside, and a facet for each maximal set with a hidden common cause.

>>> from gdag import parse
>>> project(parse("latent L, M; A -> L -> B; L -> M -> C")).facets
(('B', 'C'),)
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb

from gdag.asp.rules import program
from gdag.asp.solver import derive
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import MAX_EDGES
from gdag.dsl.facts import numbered_facts
from gdag.errors import LimitError
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Lines, Picture
from gdag.reasoner.structure.effort import cheapest_direction
from gdag.reasoner.structure.graph import Graph, GraphLike, as_graph
from gdag.reasoner.structure.mdag import MDAG


@dataclass(frozen=True)
class Projection(Result):
    """A view of an mDAG in the user's names."""

    mdag: MDAG

    @property
    def observed(self) -> tuple[str, ...]:
        """The nodes."""
        return self.mdag.names

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """The arrows, each from its parent to its child."""
        return tuple((self.observed[u], self.observed[v]) for u, v in self.mdag.arrows)

    @cached_property
    def facets(self) -> tuple[tuple[str, ...], ...]:
        """The maximal sets with a hidden common cause."""
        return tuple(tuple(self.observed[v] for v in facet) for facet in self.mdag.facets)

    @property
    def graph(self) -> Graph:
        """The projection as a graph, with a latent node for each facet."""
        return Graph.from_dag(self.mdag.dag)

    def to_json(self) -> Json:
        return {
            "observed": list(self.observed),
            "edges": [list(edge) for edge in self.edges],
            "facets": [list(facet) for facet in self.facets],
        }

    def blocks(self) -> Iterator[Block]:
        counts = f"edges: {len(self.edges)}, facets: {len(self.facets)}"
        return _as_spec(self.graph, f"canonical projection; {counts}")


@dataclass(frozen=True)
class Undirected(Result):
    """An undirected graph that was derived from another, such as a skeleton."""

    title: str
    nodes: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]

    @property
    def graph(self) -> Graph:
        """The same as a graph."""
        return Graph(self.nodes, [(a, "--", b) for a, b in self.edges])

    def to_json(self) -> Json:
        return {"nodes": list(self.nodes), "edges": [list(edge) for edge in self.edges]}

    def blocks(self) -> Iterator[Block]:
        counts = f"nodes: {len(self.nodes)}, edges: {len(self.edges)}"
        return _as_spec(self.graph, f"{self.title}; {counts}")


def _as_spec(graph: Graph, title: str) -> Iterator[Block]:
    yield Lines([f"# {title}", *graph.to_dsl().splitlines()])
    yield Picture(graph)


def mdag(dag: GDAG) -> MDAG:
    """Return the projection of a numbered graph, sorted."""
    dag.refuse_selection("the canonical projection")
    atoms = derive(program("queries/projection"), numbered_facts(dag), cheapest_direction(dag))
    members: dict[int, list[int]] = {}
    for v, facet in sorted(atoms["member"]):
        members.setdefault(facet, []).append(v)
    arrows = tuple(sorted((u, v) for u, v in atoms["arrow"]))
    return MDAG(dag.names[: dag.n_observed], arrows, tuple(sorted(map(tuple, members.values()))))


def project(graph: GraphLike) -> Projection:
    """Return the canonical projection."""
    graph = as_graph(graph)
    return Projection(mdag(graph.dag))


def skeleton(graph: GraphLike) -> Undirected:
    """Return the observed pairs that an edge or a facet of the projection joins.

    >>> from gdag import parse
    >>> skeleton(parse("latent U; U -> A; U -> B; B -> C")).edges
    (('A', 'B'), ('B', 'C'))
    """
    graph = as_graph(graph)
    dag = graph.dag
    projection = mdag(dag)
    arrows, facets = projection.arrows, projection.facets
    if sum(comb(len(facet), 2) for facet in facets) > MAX_EDGES:
        raise LimitError(
            f"facets of up to {max(map(len, facets)):,} nodes put the skeleton past the limit of "
            f"{MAX_EDGES:,} edges; `project` gives the facets themselves"
        )
    facts = [f"arrow({u},{v})." for u, v in arrows]
    facts += [f"member({v},{f})." for f, facet in enumerate(facets) for v in facet]
    rules = program("queries/skeleton", without=["projection"])
    pairs = sorted(derive(rules, "#defined arrow/2. #defined member/2. #show.", *facts)["joined"])
    edges = tuple((dag.names[u], dag.names[v]) for u, v in pairs)
    return Undirected("skeleton", graph.observed, edges)
