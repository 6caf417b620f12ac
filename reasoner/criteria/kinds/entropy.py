"""The certificate of an entropic argument: a witness, and a proved inequality that it breaks."""

from collections.abc import Iterator
from typing import TypedDict, cast

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed, spell
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.witness import read_witness, require_in_i, varying
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    WitnessTable,
    constant_nodes,
    derived_witness,
    varying_nodes,
)
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight


class BrokenInequality(TypedDict):
    witness: WitnessTable
    latent: dict[str, list[str]]
    inequality: str
    lhs: float
    rhs: float
    violated: bool | None
    margin: float
    p: float | None
    noise: float | None
    proofs: list[list[Json]]


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> BrokenInequality | None:
    from gdag.reasoner.checker.observations import Observations
    from gdag.reasoner.data.distribution import Distribution
    from gdag.reasoner.entropy.violation import Search
    from gdag.reasoner.structure.projection import mdag

    table = derived_witness(dag, evidence)
    if table is None:
        return None
    graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline)
    witness = read_witness(graph, table)
    live = list(bits(varying(witness)))
    if not live:
        return None
    try:
        require_in_i(graph, witness)
    except Invalid:
        return None
    # Deleting the constant nodes leaves the same question on a smaller graph.
    names = dag.named(live)
    projection = mdag(dag.part(live))
    arrows, facets = projection.arrows, projection.facets
    part = GDAG.canonical(names, arrows, facets)
    chances = {tuple(outcome[v] for v in live): p for outcome, p in witness.items()}
    distribution = Distribution.from_probabilities(names, chances)
    graph = CausalGraph(part.names, part.n_observed, part.edges, deadline)
    search = Search(part, distribution, Observations(graph, distribution.to_json()), deadline)
    violation = search.quickly() or search.thoroughly()
    if violation is None:
        return None
    latent = dict(zip(part.named(part.latent), map(list, map(part.named, facets)), strict=True))
    return cast(BrokenInequality, {"witness": table, "latent": latent, **violation.to_json()})


def explain(body: BrokenInequality) -> Iterator[Block]:
    from gdag.reasoner.checker.violations import Comparison
    from gdag.reasoner.entropy import proofs
    from gdag.reasoner.entropy.comparisons import describe

    constant = constant_nodes(body["witness"])
    scope = f"in which {listed(constant)} never changes" if constant else "of the graph"
    yield f"The witness has every observed independence, yet each classical model {scope} obeys:"
    yield from describe(Comparison(*map(cast(Json, body).__getitem__, Comparison._fields)))
    latent = body["latent"].items()
    causes = [f"{spell(name)} is the hidden cause of {listed(nodes)}" for name, nodes in latent]
    if causes:
        yield f"In the proof, {'; '.join(causes)}."
    yield from proofs.explain(proofs.from_json(body["proofs"][0]))


def highlight(body: BrokenInequality) -> Highlight:
    return Highlight(varying_nodes(body["witness"]), deleted=constant_nodes(body["witness"]))


KIND = Kind("interesting", explain, highlight, certify, proposes=True)
