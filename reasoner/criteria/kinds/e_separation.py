"""The certificate of e-separation: a pair, and the nodes that are given and deleted."""

from collections.abc import Iterator

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    one,
    shared_bit,
)
from gdag.reasoner.display.blocks import Block, Highlight


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json:
    x, y = one(evidence, "x"), one(evidence, "y")
    sets = {key: evidence[key] for key in ("given", "deleted")}
    return {"x": x, "y": y, **sets, "witness": shared_bit(dag, [x, y])}


def explain(certificate: Json) -> Iterator[Block]:
    pair, deleted = listed([certificate["x"], certificate["y"]]), listed(certificate["deleted"])
    given = f" given {listed(certificate['given'])}" if certificate["given"] else ""
    yield (
        f"No set of observed nodes separates {pair}, so the independences allow them to be "
        f"equal while everything else stays constant. But deleting {deleted} separates "
        f"them{given}, so no classical model can correlate them while it holds {deleted} constant."
    )


def highlight(certificate: Json) -> Highlight:
    pair = certificate["x"], certificate["y"]
    return Highlight(pair, certificate["given"], certificate["deleted"])
