"""The support certificate: a distribution in I, and outcomes of it that cannot all occur."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.reasoner.criteria.equation import as_equation
from gdag.reasoner.criteria.evidence import Evidence, derived_witness, varying_nodes
from gdag.reasoner.criteria.kind import Kind, SearchOptions
from gdag.reasoner.data.weights import Outcome
from gdag.reasoner.display.blocks import Block, Highlight, Table
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.forced import forced_outcome
from gdag.reasoner.supports.problem import OutcomeTable
from gdag.reasoner.supports.search import Size, find_witness, search_sizes
from gdag.reasoner.supports.witness import ImpossibleSupport, certificate, distribution_in_i

# Larger supports are searched only where that takes a second or two.
_SIZES = (Size(2), Size(4), Size(5))
_SIZES_ON_FOUR_NODES = (*_SIZES, Size(6), Size(7, spare=1), Size(8, spare=0))


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> ImpossibleSupport | None:
    table = derived_witness(dag, evidence)
    if table is None:
        return None
    weights: dict[tuple[int | str, ...], Fraction] = {
        tuple(row): Fraction(p) for row, p in zip(table["rows"], table["p"], strict=True)
    }
    witness = distribution_in_i(dag, weights, deadline)
    return certificate(dag, witness, deadline) if witness else None


def search(dag: GDAG, deadline: Deadline, options: SearchOptions) -> ImpossibleSupport | None:
    if options.outcomes is None:
        return search_sizes(dag, _SIZES_ON_FOUR_NODES if dag.n_observed <= 4 else _SIZES, deadline)
    hints = cast(Sequence[ImpossibleSupport], options.hints)
    return find_witness(dag, deadline, options.outcomes, hints)


def explain(body: ImpossibleSupport) -> Iterator[Block]:
    rows, conflict = body["witness"]["rows"], body["conflict"]["rows"]
    if equation := as_equation(body["witness"]):
        yield f"In this witness, {equation}, where ⊕ is addition modulo 2."
    if len(conflict) == len(rows):
        yield f"Suppose that a classical model gives all {len(rows)} of the witness's outcomes."
        return
    yield f"Suppose that a classical model gives these {len(conflict)} of the witness's outcomes:"
    live = varying_nodes(body["witness"])
    yield Table([spell(name) for name in live], _columns(body["conflict"], live))


def conclude(body: ImpossibleSupport, dag: GDAG) -> Iterator[Block]:
    graph = mdag(dag.part([dag.index[name] for name in varying_nodes(body["witness"])]))
    tables = (_columns(table, graph.names) for table in (body["witness"], body["conflict"]))
    if forced := forced_outcome(graph, *tables):
        values = ", ".join(f"{spell(name)} = {value}" for name, value in forced.items())
        end = f"Keeping the others within the witness forces one to give {values}, which"
    else:
        end = "However the nodes respond, one of them gives an outcome that"
    yield (
        "Its hidden causes and its nodes' own noises are independent, so the values that they take "
        f"behind those outcomes also occur in every combination. {end} the witness never has."
    )


def _columns(table: OutcomeTable, names: Sequence[str]) -> list[Outcome]:
    columns = [table["nodes"].index(name) for name in names]
    return [tuple(row[i] for i in columns) for row in table["rows"]]


def highlight(body: ImpossibleSupport) -> Highlight:
    return Highlight(varying_nodes(body["witness"]))


KIND = Kind("interesting", explain, highlight, certify, search, conclude, proposes=True)
