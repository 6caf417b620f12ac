"""A witness in I that violates a proved entropic inequality.

The inequality is proved for the canonical projection of what is left when the witness's
constant nodes are deleted. The certificate names that projection's facets under "latent".
"""

from collections.abc import Mapping
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.entropies import require_proofs
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.reading import field, require
from gdag.reasoner.checker.violations import require_comparison
from gdag.reasoner.checker.witness import read_witness, require_in_i, varying

PROVES = "interesting"


def check(graph: CausalGraph, certificate: Mapping[str, Any]) -> None:
    witness = read_witness(graph, field(certificate, "witness", dict))
    require_in_i(graph, witness)
    live = varying(witness)
    require(live, "the witness is constant")
    part = graph.part(live)
    latent = field(certificate, "latent", dict)
    facets = [part.nodes(members) for members in latent.values()]
    require(sorted(facets) == part.facets, "the latent nodes are not the projection's facets")
    count = part.n_observed
    edges = [(u, v) for v in range(count) for u in bits(part.arrows_into[v])]
    edges += [(count + i, v) for i, facet in enumerate(facets) for v in bits(facet)]
    projection = CausalGraph([*part.names[:count], *latent], count, edges, graph.deadline)
    table = {
        "nodes": list(part.names[:count]),
        "rows": [[outcome[v] for v in bits(live)] for outcome in witness],
        "p": list(map(str, witness.values())),
    }
    statement, violated = require_comparison(Observations(projection, table), certificate)
    require(violated, "the witness does not violate the inequality")
    require_proofs(projection, statement, field(certificate, "proofs", list))
