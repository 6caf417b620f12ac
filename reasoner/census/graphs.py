"""The graphs of one shard, and the forms in which they are stored."""

from functools import lru_cache
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.reasoner.census.sampling import random_edges, random_mdag
from gdag.reasoner.census.settings import Settings, Shard
from gdag.reasoner.core.nodes import members
from gdag.reasoner.core.result import Json
from gdag.reasoner.enumeration.gdags import GdagRules, projection_of
from gdag.reasoner.enumeration.graphs import facet_sets, gdag_of, latent_sets
from gdag.reasoner.enumeration.packed import edges_of, pack, unpack


class CensusGraph(NamedTuple):
    """One graph: its packed projection, and for a GDAG its size, edges and latent nodes.

    An mDAG is written from its arrows and its facets apart, since each recurs in many graphs.
    """

    packed: int
    gdag: tuple[int, int, int] | None = None

    @property
    def dag(self) -> GDAG:
        """The graph itself."""
        return gdag_of(*self.gdag) if self.gdag else _mdag(*unpack(self.packed))

    @property
    def spec(self) -> str:
        """The graph as a one-line spec."""
        if self.gdag:
            return "; ".join(_statements(self.dag))
        n, arrows, facets = unpack(self.packed)
        return "; ".join(_written(n, arrows, 0)[0] + _written(n, 0, facets)[0][n:])

    def to_json(self) -> Json:
        """Return the graph as certificates hold it."""
        if self.gdag:
            return Diagram.from_dag(self.dag).to_json()
        n, arrows, facets = unpack(self.packed)
        seen, hidden = _written(n, arrows, 0)[1], _written(n, 0, facets)[1]
        return hidden | {"edges": seen["edges"] + hidden["edges"]}


def graphs_of(
    settings: Settings, shard: Shard, rules: GdagRules, deadline: Deadline
) -> list[CensusGraph]:
    """Return a shard's graphs, in the order of its rows."""
    n, mdags = settings.n, settings.family == "observed"
    rng, graphs = Random(f"{settings.seed}/{shard.number}"), []
    for _ in range(0 if shard.dags else shard.size):
        deadline.check()
        if mdags:
            graphs.append(CensusGraph(random_mdag(rng, n)))
        else:
            drawn = n, random_edges(rng, n), rng.getrandbits(n)
            graphs.append(CensusGraph(projection_of(*drawn), drawn))
    for edges in shard.dags:
        deadline.check()
        if mdags:
            graphs += [CensusGraph(pack(n, edges, code)) for code in facet_sets(n, edges)]
        else:
            packed = rules.projections(edges)
            graphs += [CensusGraph(packed[c], (n, edges, c)) for c in latent_sets(n, edges)]
    return graphs


def _mdag(n: int, arrows: int, facets: int) -> GDAG:
    return GDAG.canonical(ascii_uppercase[:n], edges_of(n, arrows), map(members, members(facets)))


@lru_cache(maxsize=10_000)
def _written(n: int, arrows: int, facets: int) -> tuple[list[str], Json]:
    dag = _mdag(n, arrows, facets)
    return _statements(dag), Diagram.from_dag(dag).to_json()


def _statements(dag: GDAG) -> list[str]:
    names = dag.names
    declared = [f"{name} [latent]" if v in dag.latent else name for v, name in enumerate(names)]
    return declared + [f"{names[u]} -> {names[v]}" for u, v in dag.edges]
