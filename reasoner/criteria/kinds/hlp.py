"""The HLP condition's certificate: a latent-free DAG H, and the facets that simulate it."""

from collections.abc import Iterator
from typing import TypedDict

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Edge
from gdag.dsl.names import in_order, spell
from gdag.reasoner.criteria.evidence import SHOWN, Evidence, edge_list, some
from gdag.reasoner.criteria.kind import Kind
from gdag.reasoner.display.blocks import Block, Highlight, Table


class Simulation(TypedDict):
    dag: list[list[str]]
    copies: list[list[str]]
    facets: dict[str, list[str]]


def certify(dag: GDAG, evidence: Evidence, deadline: Deadline) -> Simulation:
    facets: dict[str, list[str]] = {}
    for v, member in evidence["facet"]:
        facets.setdefault(v, []).append(member)
    return {"dag": evidence["dag"], "copies": evidence["copies"], "facets": facets}


def explain(body: Simulation) -> Iterator[Block]:
    yield "Each such distribution arises from this DAG without hidden nodes:"
    yield edge_list(body["dag"])
    if not body["copies"]:
        yield "The graph has each of those edges, directly or through hidden nodes."
        return
    yield (
        "The graph can simulate that DAG. Where it lacks one of the edges, the "
        "parent's noise goes into a hidden common cause, and the child works out the parent's "
        "value by itself:"
    )
    copiers: dict[str, list[str]] = {}
    for child, parent in body["copies"]:
        copiers.setdefault(parent, []).append(child)
    rows = [
        (spell(v), some(copiers[v], ", "), some(body["facets"][v], ", "))
        for v in in_order(copiers)[:SHOWN]
    ]
    yield Table(("parent", "worked out by", "from the common cause of"), rows)
    if len(copiers) > SHOWN:
        yield "--json gives the other parents."


def highlight(body: Simulation) -> Highlight:
    return Highlight(edges=[Edge(a, "->", b) for a, b in body["dag"]])


KIND = Kind("uninteresting", explain, highlight, certify, gives_witness=False)
