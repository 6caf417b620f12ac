"""The skeleton method's certificate: a latent-free DAG K, and a pair that only K joins."""

from collections.abc import Iterator

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Edge
from gdag.dsl.names import listed
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    edge_list,
    one,
    shared_bit,
)
from gdag.reasoner.display.blocks import Block, Highlight


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json:
    x, y = one(evidence, "x"), one(evidence, "y")
    return {"dag": evidence["dag"], "x": x, "y": y, "witness": shared_bit(dag, [x, y])}


def explain(certificate: Json) -> Iterator[Block]:
    yield "This latent-free DAG has the graph's independences, and so produces all of I:"
    yield edge_list(certificate["dag"])
    yield (
        f"It joins {listed([certificate['x'], certificate['y']])}, which no edge or hidden common "
        "cause joins in the graph. Graphs with different skeletons produce different distributions."
    )


def highlight(certificate: Json) -> Highlight:
    pair = certificate["x"], certificate["y"]
    return Highlight(pair, edges=[Edge(a, "->", b) for a, b in certificate["dag"]])
