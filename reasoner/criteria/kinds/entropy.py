"""The certificate of an entropic argument: a witness, and a proved inequality that it breaks."""

from collections.abc import Iterator

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed, spell
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.witness import read_witness, require_in_i, varying
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import Evidence, derived_witness
from gdag.reasoner.display.blocks import Block, Highlight


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json | None:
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
    return {"witness": table, "latent": latent, **violation.to_json()}


def explain(certificate: Json) -> Iterator[Block]:
    from gdag.reasoner.checker.violations import Comparison
    from gdag.reasoner.entropy import proofs
    from gdag.reasoner.entropy.comparisons import describe

    constant = highlight(certificate).deleted
    scope = f"in which {listed(constant)} never changes" if constant else "of the graph"
    yield f"The witness has every observed independence, yet each classical model {scope} obeys:"
    yield from describe(Comparison(*map(certificate.__getitem__, Comparison._fields)))
    latent = certificate["latent"].items()
    causes = [f"{spell(name)} is the hidden cause of {listed(nodes)}" for name, nodes in latent]
    if causes:
        yield f"In the proof, {'; '.join(causes)}."
    yield from proofs.explain(proofs.from_json(certificate["proofs"][0]))


def highlight(certificate: Json) -> Highlight:
    witness = certificate["witness"]
    columns = dict(zip(witness["nodes"], zip(*witness["rows"], strict=True), strict=True))
    live = [name for name, column in columns.items() if len(set(column)) > 1]
    return Highlight(live, deleted=[name for name in columns if name not in live])
