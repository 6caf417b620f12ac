"""Decide whether two graphs are observationally equivalent, that is, have the same C.

>>> from gdag import parse
>>> compare(parse("A -> B"), parse("A <-> B")).equivalent
True
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from gdag.asp.sandbox import Crashed, Sandbox
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.dsl.names import in_order, listed, spell
from gdag.reasoner.classification.classify import MAX_NODES, MAX_OBSERVED, classify
from gdag.reasoner.comparison.differences import (
    SIDES,
    agreement_difference,
    independence_difference,
    skeleton_difference,
)
from gdag.reasoner.comparison.moves import common_enlargement
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines
from gdag.reasoner.structure.independencies import Statement
from gdag.reasoner.structure.projection import mdag

_QUICK_OBSERVED = 20
_EQUIVALENT = ("moves", "both-uninteresting")


@dataclass(frozen=True)
class Comparison(Result):
    """Each answer is True, False, or None for unknown. `equivalent` rests on the certificate."""

    first: Diagram
    second: Diagram
    same_skeleton: bool | None = None
    same_independencies: bool | None = None
    certificate: Json | None = None

    @property
    def equivalent(self) -> bool | None:
        """Whether classical models on the two graphs produce the same observed distributions."""
        return self.certificate["kind"] in _EQUIVALENT if self.certificate else None

    @property
    def reason(self) -> str:
        """Why, in a sentence."""
        found = self.certificate or {}
        match found.get("kind"):
            case "nodes":
                odd = listed(in_order({*self.first.observed} ^ {*self.second.observed}))
                return f"Nodes are matched by name, and only one of the graphs observes {odd}."
            case "independence":
                statement = Statement(found["x"], found["y"], tuple(found["given"]))
                return f"Only the {found['side']} graph implies {statement}."
            case "agreement":
                return (
                    f"Only the {found['side']} graph can make {listed(found['nodes'])} agree on a "
                    "random bit while any other nodes stay constant."
                )
            case "verdicts":
                return f"The {found['side']} graph is uninteresting, and the other is interesting."
            case "both-uninteresting":
                return "Both graphs are uninteresting, and they have the same independences."
            case "moves" if found["first"] or found["second"]:
                return "Moves that keep the distributions give both the same projection."
            case "moves":
                return "The graphs have the same canonical projection."
        return "No proof was found either way."

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "question": "compare",
            "same_skeleton": self.same_skeleton,
            "same_independencies": self.same_independencies,
            "equivalent": self.equivalent,
            "reason": self.reason,
            "graph": self.first.to_json(),
            "second_graph": self.second.to_json(),
            "certificate": self.certificate,
        }

    def blocks(self) -> Iterator[Block]:
        yield Heading(
            {True: "equivalent", False: "not equivalent", None: "unknown"}[self.equivalent]
        )
        yield self.reason
        if self.certificate and self.certificate["kind"] == "moves":
            yield Lines([f"  {side}: {_move(m)}" for side in SIDES for m in self.certificate[side]])
        words = {True: "yes", False: "no", None: "unknown"}
        yield Lines(
            [
                f"Same skeleton: {words[self.same_skeleton]}",
                f"Same independences: {words[self.same_independencies]}",
            ]
        )


def compare(first: Diagram, second: Diagram, *, timeout: float = DEFAULT_TIMEOUT) -> Comparison:
    """Compare two graphs on the same observed nodes, with a checked reason for the answer."""
    deadline = Deadline(timeout)
    names, a, b = first.observed, mdag(first.dag), mdag(second.dag)
    same: dict[str, bool] = {}
    certificate: Json | None = None
    with Sandbox() as sandbox, suppress(OutOfTime, MemoryError, Crashed):

        def look(search: Callable[..., Json | None]) -> Json | None:
            if len(names) <= _QUICK_OBSERVED:
                return search(names, a, b, deadline)
            return sandbox.call(search, names, a, b, deadline=deadline)

        if names != second.observed:
            same = {"same_skeleton": False, "same_independencies": False}
            certificate = {"kind": "nodes"}
        elif a == b:
            same = {"same_skeleton": True, "same_independencies": True}
            certificate = {"kind": "moves", "first": [], "second": []}
        else:
            certificate = look(skeleton_difference)
            same["same_skeleton"] = not certificate
            statement = look(independence_difference)
            same["same_independencies"] = not statement
            certificate = (
                statement
                or certificate
                or _by_verdicts(first, second, deadline)
                or look(agreement_difference)
                or look(common_enlargement)
            )
    result = Comparison(first, second, certificate=certificate, **same)
    try:
        if certificate:
            confirm(result.to_json(), Deadline(max(1.0, deadline.remaining)))
    except OutOfTime:
        return Comparison(first, second, certificate=None, **same)
    return result


def _by_verdicts(first: Diagram, second: Diagram, deadline: Deadline) -> Json | None:
    """Settle two graphs with the same independences, if at least one is uninteresting."""
    if (
        len(first.observed) > MAX_OBSERVED
        or max(len(g.dag.names) for g in (first, second)) > MAX_NODES
    ):
        return None
    graphs = dict(zip(SIDES, (first, second), strict=True))
    proofs = {
        side: classify(graph, only="hlp", timeout=deadline.remaining / 2).certificate
        for side, graph in graphs.items()
    }
    if all(proofs.values()):
        return {"kind": "both-uninteresting", **proofs}
    for side, other in (SIDES, SIDES[::-1]):
        if proofs[side]:
            result = classify(graphs[other], timeout=deadline.remaining / 2)
            if result.verdict == "interesting":
                return {"kind": "verdicts", "side": side, **proofs, other: result.certificate}
    return None


def _move(move: Json) -> str:
    if "edge" in move:
        return "add " + " -> ".join(map(spell, move["edge"]))
    return f"give {listed(move['senders'] + move['receivers'])} a hidden common cause"
