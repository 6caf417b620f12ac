"""The support certificate: a distribution in I, and outcomes of it that cannot all occur."""

from collections.abc import Iterator
from fractions import Fraction

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import spell
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import Evidence, derived_witness
from gdag.reasoner.display.blocks import Block, Highlight, Table
from gdag.reasoner.supports.search import Size, search_sizes
from gdag.reasoner.supports.witness import certificate, distribution_in_i

# Larger supports are searched only where that takes a second or two.
_SIZES = (Size(2), Size(4), Size(5))
_SIZES_ON_FOUR_NODES = (*_SIZES, Size(6), Size(7, spare=1), Size(8, spare=0))


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json | None:
    table = derived_witness(dag, evidence)
    if table is None:
        return None
    weights = {tuple(row): Fraction(p) for row, p in zip(table["rows"], table["p"], strict=True)}
    witness = distribution_in_i(dag, weights, deadline)
    return certificate(dag, witness, deadline) if witness else None


def search(dag: GDAG, deadline: Deadline) -> Json | None:
    return search_sizes(dag, _SIZES_ON_FOUR_NODES if dag.n_observed <= 4 else _SIZES, deadline)


def explain(certificate: Json) -> Iterator[Block]:
    rows, conflict = certificate["witness"]["rows"], certificate["conflict"]["rows"]
    argument = (
        "The witness obeys the graph's independences, but no classical model has its outcomes."
    )
    if len(conflict) == len(rows):
        yield f"{argument} Any model that gives all {len(rows)} of them also gives another."
        return
    yield f"{argument} Any model that gives the following also gives one that the witness lacks:"
    live = _live(certificate)
    columns = [i for i, name in enumerate(certificate["conflict"]["nodes"]) if name in live]
    header = [spell(certificate["conflict"]["nodes"][i]) for i in columns]
    yield Table(header, [[row[i] for i in columns] for row in conflict])


def highlight(certificate: Json) -> Highlight:
    return Highlight(_live(certificate))


def _live(certificate: Json) -> list[str]:
    witness = certificate["witness"]
    columns = zip(witness["nodes"], zip(*witness["rows"], strict=True), strict=True)
    return [name for name, column in columns if len(set(column)) > 1]
