"""The certificate of a larger graph, which serves those inside it with its independences."""

from collections.abc import Iterator

from gdag.dsl.dag import GDAG
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.kind import Certificate, Kind, kind_named
from gdag.reasoner.display.blocks import Block, Highlight
from gdag.reasoner.structure.graph import Graph


class Inclusion(Certificate):
    graph: Json
    certificate: Certificate


def inherited(larger: GDAG, certificate: Certificate) -> Inclusion:
    """Return a graph's certificate in the form that serves the graphs inside it."""
    return Inclusion(
        kind="inclusion",
        criterion=certificate["criterion"],
        graph=Graph.from_dag(larger).to_json(),
        certificate=certificate,
    )


def explain(body: Inclusion) -> Iterator[Block]:
    yield "The graph lies inside an interesting one with the same independences. On that graph:"
    yield from kind_named(body["certificate"]["kind"]).explain(body["certificate"])


def highlight(body: Inclusion) -> Highlight:
    return kind_named(body["certificate"]["kind"]).highlight(body["certificate"])


KIND = Kind("interesting", explain, highlight)
