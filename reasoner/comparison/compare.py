"""Decide whether two graphs are observationally equivalent, that is, have the same C.

>>> from gdag import parse
>>> compare(parse("A -> B"), parse("A <-> B")).equivalent
True
"""

from collections.abc import Callable
from contextlib import suppress

from gdag.asp.children import bounded
from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.diagram import Diagram
from gdag.dsl.names import in_order, listed
from gdag.errors import Undecided
from gdag.reasoner.classification.classify import MAX_NODES, MAX_OBSERVED, classify
from gdag.reasoner.comparison.differences import (
    Settled,
    agreement_difference,
    independence_difference,
    skeleton_difference,
)
from gdag.reasoner.comparison.moves import common_enlargement
from gdag.reasoner.comparison.result import SIDES, Comparison
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag


def compare(first: GraphLike, second: GraphLike, *, timeout: float = DEFAULT_TIMEOUT) -> Comparison:
    """Compare two graphs on the same observed nodes, with a checked reason for the answer."""
    first = as_graph(first)
    second = as_graph(second)
    deadline = Deadline(timeout)
    a, b = mdag(first.dag), mdag(second.dag)
    same_skeleton = same_independencies = settled = None

    def look(search: Callable[[MDAG, MDAG, Deadline], Settled | None]) -> Settled | None:
        return bounded(search, a, b, deadline=deadline, steps=len(a.names) ** 4)

    with suppress(Undecided):
        if a.names != b.names:
            same_skeleton = same_independencies = False
            odd = listed(in_order({*a.names} ^ {*b.names}))
            reason = f"Nodes are matched by name, and only one of the graphs observes {odd}."
            settled = Settled(False, reason, {"kind": "nodes"})
        elif a == b:
            same_skeleton = same_independencies = True
            settled = common_enlargement(a, b, deadline)
        else:
            settled = look(skeleton_difference)
            same_skeleton = not settled
            statement = look(independence_difference)
            same_independencies = not statement
            settled = (
                statement
                or settled
                or _by_verdicts(first, second, deadline)
                or look(agreement_difference)
                or look(common_enlargement)
            )
    if settled:
        result = Comparison(first, second, same_skeleton, same_independencies, *settled)
        with suppress(Undecided):
            confirm(result.to_json(), Deadline(max(1.0, deadline.remaining)))
            return result
    return Comparison(first, second, same_skeleton, same_independencies)


def _by_verdicts(first: Diagram, second: Diagram, deadline: Deadline) -> Settled | None:
    """Settle two graphs with the same independences, if at least one is uninteresting."""
    nodes = max(len(graph.dag.names) for graph in (first, second))
    if len(first.observed) > MAX_OBSERVED or nodes > MAX_NODES:
        return None
    graphs = dict(zip(SIDES, (first, second), strict=True))
    proofs = {
        side: classify(graph, only="hlp", timeout=deadline.remaining / 2).certificate
        for side, graph in graphs.items()
    }
    if all(proofs.values()):
        reason = "Both graphs are uninteresting, and they have the same independences."
        return Settled(True, reason, {"kind": "both-uninteresting", **proofs})
    for side, other in (SIDES, SIDES[::-1]):
        if proofs[side]:
            result = classify(graphs[other], timeout=deadline.remaining / 2)
            if result.verdict == "interesting":
                reason = f"The {side} graph is uninteresting, and the other is interesting."
                proofs[other] = result.certificate
                return Settled(False, reason, {"kind": "verdicts", "side": side, **proofs})
    return None
