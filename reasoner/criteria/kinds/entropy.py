"""The certificate of an entropic argument: a witness, and a proved inequality that it breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed, spell
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    WitnessTable,
    constant_nodes,
    derived_witness,
    varying_nodes,
)
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.data.independences import in_i
from gdag.reasoner.display.blocks import Block, Highlight
from gdag.reasoner.entropy import proofs
from gdag.reasoner.entropy.comparisons import Sides, ViolationJson, describe
from gdag.reasoner.structure.projection import mdag


class BrokenInequality(ViolationJson):
    witness: WitnessTable
    latent: dict[str, list[str]]


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> BrokenInequality | None:
    from gdag.reasoner.data.distribution import Distribution
    from gdag.reasoner.entropy.violation import Search

    table = derived_witness(dag, evidence)
    if table is None:
        return None
    weights = dict(zip(map(tuple, table["rows"]), map(Fraction, table["p"]), strict=True))
    names = varying_nodes(table)
    if not names or not in_i(dag, weights, deadline):
        return None
    # Deleting the constant nodes leaves the same question on a smaller graph.
    rest = dag.part([dag.index[name] for name in names])
    projection = mdag(rest)
    facets = projection.facets
    part = replace(projection.dag, names=projection.names + _causes(rest, facets))
    distribution = Distribution.from_probabilities(table["nodes"], weights).marginal(names)
    search = Search(part, distribution, deadline)
    violation = search.quickly() or search.thoroughly()
    if violation is None:
        return None
    latent = dict(zip(part.named(part.latent), map(list, map(part.named, facets)), strict=True))
    return cast(BrokenInequality, {"witness": table, "latent": latent, **violation.to_json()})


def _causes(dag: GDAG, facets: Sequence[tuple[int, ...]]) -> tuple[str, ...]:
    """Name each facet after the highest latent node that reaches just its members."""
    reach: dict[int, frozenset[int]] = {}
    for v in reversed(dag.order):
        if v in dag.latent:
            reach[v] = frozenset().union(*(reach.get(w, {w}) for w in dag.children[v]))
    cause = {nodes: dag.names[v] for v, nodes in reach.items()}
    return tuple(cause[frozenset(facet)] for facet in facets)


def explain(body: BrokenInequality) -> Iterator[Block]:
    constant = constant_nodes(body["witness"])
    scope = f"in which {listed(constant)} never changes" if constant else "of the graph"
    yield f"The witness has every observed independence, yet each classical model {scope} obeys:"
    yield from describe(Sides(*map(cast(Json, body).__getitem__, Sides._fields)))
    latent = body["latent"].items()
    causes = [f"{spell(name)} is the hidden cause of {listed(nodes)}" for name, nodes in latent]
    if causes:
        yield f"In the proof, {'; '.join(causes)}."
    yield from proofs.explain(proofs.from_json(body["proofs"][0]))


def highlight(body: BrokenInequality) -> Highlight:
    return Highlight(varying_nodes(body["witness"]), deleted=constant_nodes(body["witness"]))


KIND = Kind("interesting", explain, highlight, certify, proposes=True)
