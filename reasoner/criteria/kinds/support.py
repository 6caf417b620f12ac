"""The support certificate: a distribution in I, and outcomes of it that cannot all occur."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.reasoner.criteria.evidence import Evidence, derived_witness, varying_nodes
from gdag.reasoner.criteria.kind import Kind, SearchOptions
from gdag.reasoner.display.blocks import Block, Highlight, Table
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
    argument = (
        "The witness obeys the graph's independences, but no classical model has its outcomes."
    )
    if len(conflict) == len(rows):
        yield f"{argument} Any model that gives all {len(rows)} of them also gives another."
        return
    yield f"{argument} Any model that gives the following also gives one that the witness lacks:"
    live = varying_nodes(body["witness"])
    columns = [i for i, name in enumerate(body["conflict"]["nodes"]) if name in live]
    header = [spell(body["conflict"]["nodes"][i]) for i in columns]
    yield Table(header, [[row[i] for i in columns] for row in conflict])


def highlight(body: ImpossibleSupport) -> Highlight:
    return Highlight(varying_nodes(body["witness"]))


KIND = Kind("interesting", explain, highlight, certify, search, proposes=True)
