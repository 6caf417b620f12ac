"""The certificate of perfect correlation: the nodes that agree."""

from collections.abc import Iterator
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable, constant_nodes, shared_bit
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight


class PerfectCorrelation(TypedDict):
    nodes: list[str]
    witness: WitnessTable


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> PerfectCorrelation:
    return {"nodes": evidence["nodes"], "witness": shared_bit(dag, evidence["nodes"])}


def explain(body: PerfectCorrelation) -> Iterator[Block]:
    others = bool(constant_nodes(body["witness"]))
    meanwhile = " while the other nodes stay constant" if others else ""
    route = " without passing a constant node" if others else ""
    yield (
        f"No independence of the graph stops {listed(body['nodes'])} from all showing one "
        f"fair bit{meanwhile}. Classically that needs one common cause that reaches all of "
        f"them{route}, and there is none."
    )


def highlight(body: PerfectCorrelation) -> Highlight:
    return Highlight(body["nodes"], deleted=constant_nodes(body["witness"]))


KIND = Kind("interesting", explain, highlight, certify)
