"""The moral graph of a DAG (Verma and Pearl 1993, Definition 2.1).

>>> from gdag import parse
>>> moralize(parse("A -> C <- B")).edges
(('A', 'B'), ('A', 'C'), ('B', 'C'))
"""

from dataclasses import dataclass

from gdag.dsl.diagram import MAX_EDGES, Diagram
from gdag.errors import LimitError
from gdag.reasoner.graph import Graph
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


def moralize(graph: Diagram) -> MoralGraph:
    """Join the parents of each node, and drop the arrowheads.

    Every named node stays. The unnamed cause behind a `<->` edge is summed out, which joins
    the nodes that `<->` edges connect, and all of their parents.
    """
    dag, names = graph.dag, graph.nodes
    rank = {name: i for i, name in enumerate(names)}
    position = [rank[name] for name in dag.names[: dag.n_written]]
    families = [{v} for v in range(len(names))]
    for u, v in dag.edges:
        if u < dag.n_written:
            families[position[v]].add(position[u])
    if len(dag.names) > dag.n_written:
        import networkx as nx

        hidden = nx.Graph([(rank[a], rank[b]) for a, mark, b in graph.edges if mark == "<->"])
        districts = nx.connected_components(hidden)
        merged = [set().union(*[families[v] for v in district]) for district in districts]
        families = merged + [family for v, family in enumerate(families) if v not in hidden]
    around: list[set[int]] = [set() for _ in names]
    ends = -len(names)
    for family in families:
        for v in family:
            ends -= len(around[v])
            around[v] |= family
            ends += len(around[v])
            if ends > 2 * MAX_EDGES:
                message = f"the moral graph is past the limit of {MAX_EDGES:,} edges"
                raise LimitError(message, graph.place())
    edges = [(names[u], names[v]) for u, near in enumerate(around) for v in sorted(near) if u < v]
    return MoralGraph("moral graph", names, tuple(edges), graph.latent, graph.selected)
