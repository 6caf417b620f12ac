"""Check the HLP condition: I is within what a DAG produces, and the graph can simulate it."""

from collections.abc import Mapping, Sequence
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import FacetTest, markov_dag
from gdag.reasoner.checker.reading import Invalid, field, pairs, require

PROVES = "uninteresting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    check_pairs(graph, certificate)(graph.facets)


def check_pairs(graph: CausalGraph, certificate: Mapping[str, Any]) -> FacetTest:
    require("witness" not in certificate, "an uninteresting graph has no witness")
    dag = markov_dag(graph, certificate)
    listed = field(certificate, "facets", dict)
    noise_in = {graph.node(name): graph.nodes(face) for name, face in listed.items()}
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

    def test(facets: Sequence[int]) -> None:
        for face in noise_in.values():
            if all(face & ~facet for facet in facets):
                raise Invalid(f"{graph.show(face)} is not a facet, nor inside one")

    return test
