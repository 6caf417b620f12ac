"""The certificate that no latent-free DAG has the graph's independences."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed, spell
from gdag.reasoner.criteria.evidence import Evidence, one
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight


class Pattern(TypedDict):
    path: NotRequired[list[str]]
    stuck: NotRequired[list[str]]


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Pattern:
    return {"path": one(evidence, "path")} if evidence["path"] else {"stuck": evidence["stuck"]}


def explain(body: Pattern) -> Iterator[Block]:
    if "path" in body:
        x, q, v, y = map(spell, body["path"])
        reason = (
            f"They force {x} -> {q} <- {v} and {q} -> {y}, and so {v} -> {y}. Separating {x} from "
            f"{y} would then need {v}, but in the graph it does not."
        )
    else:
        reason = (
            f"Whichever of {listed(body['stuck'], ' or ')} came last in it, the "
            "independences would force an edge from that node to another of them."
        )
    yield (
        f"No DAG without hidden nodes has the graph's independences. {reason} By Evans's "
        "theorem, every uninteresting graph has the independences of such a DAG. This argument "
        "shows that there is a witness, but gives none."
    )


def highlight(body: Pattern) -> Highlight:
    return Highlight(body.get("path") or body["stuck"])


KIND = Kind("interesting", explain, highlight, certify, gives_witness=False)
