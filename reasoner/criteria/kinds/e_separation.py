"""The certificate of e-separation: a pair, and the nodes that are given and deleted."""

from collections.abc import Iterator
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable, one, shared_bit
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight


class ESeparation(TypedDict):
    x: str
    y: str
    given: list[str]
    deleted: list[str]
    witness: WitnessTable


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> ESeparation:
    x, y = one(evidence, "x"), one(evidence, "y")
    given, deleted = evidence["given"], evidence["deleted"]
    return {"x": x, "y": y, "given": given, "deleted": deleted, "witness": shared_bit(dag, [x, y])}


def explain(body: ESeparation) -> Iterator[Block]:
    pair, deleted = listed([body["x"], body["y"]]), listed(body["deleted"])
    given = f" given {listed(body['given'])}" if body["given"] else ""
    yield (
        f"No set of observed nodes d-separates {pair}, so the independences allow them to be "
        "equal while everything else stays constant. But a constant node passes nothing on, and "
        f"deleting {deleted} d-separates them{given}. So no classical model can correlate them "
        f"while it holds {deleted} constant."
    )


def highlight(body: ESeparation) -> Highlight:
    pair = body["x"], body["y"]
    return Highlight(pair, body["given"], body["deleted"])


KIND = Kind("interesting", explain, highlight, certify)
