"""The certificate of a part of the graph, which serves the whole graph."""

from collections.abc import Iterator
from typing import cast

from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed
from gdag.reasoner.criteria.kind import Certificate, Kind, kind_named
from gdag.reasoner.display.blocks import Block, Highlight


class PartCertificate(Certificate):
    nodes: list[str]
    certificate: Certificate


def lifted(dag: GDAG, part: GDAG, certificate: Certificate) -> PartCertificate:
    """Return a part's certificate as one for the whole graph, with the other nodes constant."""
    whole = PartCertificate(
        kind="part",
        criterion=certificate["criterion"],
        nodes=list(part.named(part.observed)),
        certificate=certificate,
    )
    if witness := certificate.get("witness"):
        names = list(dag.named(dag.observed))
        rows = [dict(zip(witness["nodes"], row, strict=True)) for row in witness["rows"]]
        table = [[row.get(name, 0) for name in names] for row in rows]
        whole["witness"] = {"nodes": names, "rows": table, "p": witness["p"]}
    return whole


def part_nodes(certificate: Certificate) -> tuple[str, ...] | None:
    """Return the observed nodes of the part, if the certificate is a part's."""
    return (
        tuple(cast(PartCertificate, certificate)["nodes"])
        if certificate["kind"] == "part"
        else None
    )


def explain(body: PartCertificate) -> Iterator[Block]:
    yield (
        f"The part on {listed(body['nodes'])} is interesting by itself, and so the whole "
        "graph is. The other observed nodes stay constant."
    )
    yield from kind_named(body["certificate"]["kind"]).explain(body["certificate"])


def conclude(body: PartCertificate, dag: GDAG) -> Iterator[Block]:
    yield from kind_named(body["certificate"]["kind"]).conclude(body["certificate"], dag)


def highlight(body: PartCertificate) -> Highlight:
    return kind_named(body["certificate"]["kind"]).highlight(body["certificate"])


KIND = Kind("interesting", explain, highlight, conclude=conclude)
