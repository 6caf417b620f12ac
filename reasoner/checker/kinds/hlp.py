"""Check the HLP condition: I is within what a DAG produces, and the graph can simulate it."""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import markov_dag
from gdag.reasoner.checker.reading import field, pairs, require

PROVES = "uninteresting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    require("witness" not in certificate, "an uninteresting graph has no witness")
    dag = markov_dag(graph, certificate)
    facets = field(certificate, "facets", dict)
    noise_in = {graph.node(name): graph.nodes(facet) for name, facet in facets.items()}
    for facet in noise_in.values():
        require(facet in graph.facets, f"{graph.show(facet)} is not a facet")
    copies = set()
    for w in range(graph.n_observed):
        for v in bits(dag.parents[w] & ~graph.arrows_into[w]):
            both, names = 1 << v | 1 << w, (graph.names[w], graph.names[v])
            shared = noise_in.get(v, 0) & both == both
            require(shared, "{} does not share the noise of {}".format(*names))
            informed = not dag.parents[v] & ~dag.parents[w]
            require(informed, "{} does not know every parent of {}".format(*names))
            copies.add(names)
    require(set(pairs(certificate, "copies")) == copies, "the list of copies is wrong")
