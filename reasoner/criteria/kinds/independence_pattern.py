"""The certificate that no latent-free DAG has the graph's independences."""

from collections.abc import Iterator

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed, spell
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import (
    Evidence,
    one,
)
from gdag.reasoner.display.blocks import Block, Highlight


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Json:
    return {"path": one(evidence, "path")} if evidence["path"] else {"stuck": evidence["stuck"]}


def explain(certificate: Json) -> Iterator[Block]:
    if "path" in certificate:
        x, q, v, y = map(spell, certificate["path"])
        reason = (
            f"They force {x} -> {q} <- {v} and {q} -> {y}, and so {v} -> {y}. Separating {x} from "
            f"{y} would then need {v}, but in the graph it does not."
        )
    else:
        reason = (
            f"Whichever of {listed(certificate['stuck'], ' or ')} came last in it, the "
            "independences would force an edge from that node to another of them."
        )
    yield (
        f"No latent-free DAG has the graph's independences. {reason} By Evans's theorem, every "
        "graph with C = I has the independences of such a DAG. This argument gives no witness."
    )


def highlight(certificate: Json) -> Highlight:
    return Highlight(certificate.get("path") or certificate["stuck"])
