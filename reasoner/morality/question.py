"""What a user asks about: an undirected graph by name, and the JSON that answers it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, final

from gdag.dsl.diagram import Diagram, Edge
from gdag.dsl.names import spell
from gdag.errors import InputError, suggestion
from gdag.reasoner.core.result import FORMAT, Json
from gdag.reasoner.morality.problem import NumberedGraph

Arrow = tuple[str, str]


@final
class SplitStep(TypedDict):
    """Two cases follow: `node` has none of these `parents`, or it has at least one."""

    node: str
    parents: list[str]


@final
class ForcedStep(TypedDict):
    """Arrows that are all forced, though `node` cannot have all of them."""

    node: str
    forced: list[list[str]]


CaseStep = SplitStep | ForcedStep


class DagCertificate(TypedDict):
    """The answer's own DAG is the proof."""

    kind: Literal["dag"]


class CasesCertificate(TypedDict):
    """A tree of cases in prefix order, none of which has a DAG."""

    kind: Literal["cases"]
    steps: list[CaseStep]


@dataclass(frozen=True)
class MoralQuestion:
    """Which DAGs, with these arrows and without those, have this moral graph?"""

    graph: Diagram
    required: tuple[Arrow, ...]
    forbidden: tuple[Arrow, ...]

    @classmethod
    def of(
        cls, graph: Diagram, required: Iterable[Arrow], forbidden: Iterable[Arrow]
    ) -> "MoralQuestion":
        """Check a user's arguments."""
        if not isinstance(graph, Diagram):
            raise InputError(
                f"a graph is needed, not {type(graph).__name__}; use gdag.parse or gdag.load"
            )
        for edge in graph.edges:
            if edge[1] != "--":
                raise InputError(
                    f"the edge {edge} is not undirected; write every edge with --, and require "
                    "arrows separately, or use `moralize` for the moral graph of a DAG",
                    graph.place(edge),
                )
        question = cls(graph, _arrows(graph, required), _arrows(graph, forbidden))
        edges = set(graph.edges) if question.required else set()
        for a, b in question.required:
            if Edge(a, "--", b) not in edges and Edge(b, "--", a) not in edges:
                raise InputError(
                    f"{Edge(a, '->', b)} is required, but the graph has no edge between them"
                )
        if both := set(question.required) & set(question.forbidden):
            a, b = min(both)
            raise InputError(f"{Edge(a, '->', b)} is both required and forbidden")
        return question

    def numbered(self) -> NumberedGraph:
        """Return the question on the nodes' positions."""
        index = {name: v for v, name in enumerate(self.graph.nodes)}
        return NumberedGraph.of(
            len(index),
            [(index[a], index[b]) for a, _, b in self.graph.edges],
            [(index[a], index[b]) for a, b in self.required],
            [(index[a], index[b]) for a, b in self.forbidden],
        )

    def named(self, arrows: Iterable[tuple[int, int]]) -> tuple[Arrow, ...]:
        """Return numbered arrows by name, in order."""
        names, size = self.graph.nodes, len(self.graph.nodes)
        codes = sorted([u * size + v for u, v in arrows])
        return tuple([(names[code // size], names[code % size]) for code in codes])

    def claim(self, dag: object, steps: Sequence[CaseStep] = ()) -> Json:
        """Return the answer that has this DAG, or else these steps, as the checker reads it."""
        certificate: DagCertificate | CasesCertificate | None = None
        if dag is not None:
            certificate = {"kind": "dag"}
        elif steps:
            certificate = {"kind": "cases", "steps": list(steps)}
        return {
            "moral": dag is not None,
            "dag": dag,
            "obstacle": as_lists(self.edges_in(steps)),
            "verified": certificate is not None,
            "tests": [],
            "format": FORMAT,
            "question": "moral",
            "graph": {
                "nodes": list(self.graph.nodes),
                "edges": [[a, b] for a, _, b in self.graph.edges],
            },
            "required": as_lists(self.required),
            "forbidden": as_lists(self.forbidden),
            "certificate": certificate,
        }

    def edges_in(self, steps: Sequence[CaseStep]) -> tuple[Arrow, ...]:
        """Return the edges on which the steps force an arrow."""
        used = {(a, b) for step in steps if "forced" in step for a, b in step["forced"]}
        edges = self.graph.edges if used else ()
        return tuple((a, b) for a, _, b in edges if (a, b) in used or (b, a) in used)


def as_lists(arrows: Iterable[Arrow]) -> list[list[str]]:
    """Return arrows as JSON holds them."""
    return [[a, b] for a, b in arrows]


def _arrows(graph: Diagram, arrows: Iterable[Arrow]) -> tuple[Arrow, ...]:
    found, names = set(), set(graph.nodes)
    for arrow in arrows:
        if not isinstance(arrow, tuple | list) or [type(end) for end in arrow] != [str, str]:
            raise InputError(f'arrows are pairs of names, as in [("A", "B")], not {arrow!r}')
        for name in arrow:
            if name not in names:
                raise InputError(f"the graph has no node {spell(name)}{suggestion(name, names)}")
        if arrow[0] == arrow[1]:
            raise InputError(f"an arrow joins two nodes, not {spell(arrow[0])} to itself")
        found.add((arrow[0], arrow[1]))
    return tuple(sorted(found))
