"""The moral graph of a DAG (Verma and Pearl 1993, Definition 2.1).

>>> from gdag import parse
>>> moralize(parse("A -> C <- B")).edges
(('A', 'B'), ('A', 'C'), ('B', 'C'))
"""

from collections.abc import Sequence
from dataclasses import dataclass

from gdag.dsl.diagram import MAX_EDGES
from gdag.errors import LimitError
from gdag.reasoner.structure.graph import Graph, GraphLike, as_graph
from gdag.reasoner.structure.projection import Undirected


@dataclass(frozen=True)
class MoralGraph(Undirected):
    """A moral graph, in which latent and selected nodes keep their marks."""

    latent: frozenset[str]
    selected: frozenset[str]

    @property
    def graph(self) -> Graph:
        edges = [(a, "--", b) for a, b in self.edges]
        return Graph(self.nodes, edges, latent=self.latent, selected=self.selected)


def moralize(graph: GraphLike) -> MoralGraph:
    """Join the parents of each node, and drop the arrowheads.

    Every named node stays. The unnamed cause behind a `<->` edge is summed out, which joins
    the nodes that `<->` edges connect, and all of their parents.
    """
    graph = as_graph(graph)
    dag, names = graph.dag, graph.nodes
    arrows: Sequence[tuple[int, int]] = dag.edges
    if dag.names != names:
        rank = {name: v for v, name in enumerate(names)}
        arrows = [(rank[a], rank[b]) for a, mark, b in graph.edges if mark == "->"]
    families = [[v] for v in range(len(names))]
    for u, v in arrows:
        families[v].append(u)
    if len(dag.names) > dag.n_written:
        import networkx as nx

        hidden = nx.Graph([(rank[a], rank[b]) for a, mark, b in graph.edges if mark == "<->"])
        districts = [{u for v in d for u in families[v]} for d in nx.connected_components(hidden)]
        families += map(list, districts)
    holding: list[list[list[int]]] = [[] for _ in names]
    for family in families:
        family.sort()
        for u in family[:-1]:
            holding[u].append(family)
    edges: list[tuple[str, str]] = []
    for u, name in enumerate(names):
        if holding[u]:
            near = holding[u][0] if len(holding[u]) == 1 else sorted(set().union(*holding[u]))
            edges += [(name, names[v]) for v in near if v > u]
            if len(edges) > MAX_EDGES:
                message = f"the moral graph is past the limit of {MAX_EDGES:,} edges"
                raise LimitError(message, graph.place())
    return MoralGraph("moral graph", names, tuple(edges), graph.latent, graph.selected)
