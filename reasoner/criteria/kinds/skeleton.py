"""The skeleton method's certificate: a latent-free DAG K, and a pair that only K joins."""

from collections.abc import Iterator
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Edge
from gdag.dsl.names import listed
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable, edge_list, one, shared_bit
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight


class OtherSkeleton(TypedDict):
    dag: list[list[str]]
    x: str
    y: str
    witness: WitnessTable


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> OtherSkeleton:
    x, y = one(evidence, "x"), one(evidence, "y")
    return {"dag": evidence["dag"], "x": x, "y": y, "witness": shared_bit(dag, [x, y])}


def explain(body: OtherSkeleton) -> Iterator[Block]:
    yield "This DAG without hidden nodes produces all that obeys the graph's independences:"
    yield edge_list(body["dag"])
    yield (
        f"It joins {listed([body['x'], body['y']])}, which no edge or hidden common "
        "cause joins in the graph. So only the DAG can make them equal while the rest is constant."
    )


def highlight(body: OtherSkeleton) -> Highlight:
    pair = body["x"], body["y"]
    return Highlight(pair, edges=[Edge(a, "->", b) for a, b in body["dag"]])


KIND = Kind("interesting", explain, highlight, certify)
