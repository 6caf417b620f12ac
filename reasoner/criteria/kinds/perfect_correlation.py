"""The certificate of perfect correlation: the nodes that agree."""

from collections.abc import Iterator

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    shared_bit,
)
from gdag.reasoner.display.blocks import Block, Highlight


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json:
    return {"nodes": evidence["nodes"], "witness": shared_bit(dag, evidence["nodes"])}


def explain(certificate: Json) -> Iterator[Block]:
    others = len(certificate["witness"]["nodes"]) > len(certificate["nodes"])
    yield (
        f"No independence of the graph stops {listed(certificate['nodes'])} from all showing one "
        f"fair bit{' while the other nodes stay constant' * others}. Classically that needs one "
        f"source that reaches all of them{' without passing a constant node' * others}, and there "
        "is none."
    )


def highlight(certificate: Json) -> Highlight:
    constant = [v for v in certificate["witness"]["nodes"] if v not in certificate["nodes"]]
    return Highlight(certificate["nodes"], deleted=constant)
