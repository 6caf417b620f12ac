"""What a user asks about: an undirected graph by name, with required and forbidden arrows."""

from collections.abc import Iterable
from dataclasses import dataclass

from gdag.deadline import Deadline
from gdag.dsl.diagram import Diagram, Edge
from gdag.dsl.names import spell
from gdag.errors import InputError, suggestion
from gdag.reasoner.checker.morality import UndirectedGraph
from gdag.reasoner.core.result import Json
from gdag.reasoner.morality.problem import Problem

Arrow = tuple[str, str]


@dataclass(frozen=True)
class Question:
    """Which DAGs, with these arrows and without those, have this moral graph?"""

    graph: Diagram
    required: tuple[Arrow, ...]
    forbidden: tuple[Arrow, ...]

    @classmethod
    def of(
        cls, graph: Diagram, required: Iterable[Arrow], forbidden: Iterable[Arrow]
    ) -> "Question":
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
        for a, b in sorted(set(question.required) & set(question.forbidden)):
            raise InputError(f"{Edge(a, '->', b)} is both required and forbidden")
        return question

    def numbered(self) -> Problem:
        """Return the question on the nodes' positions."""
        index = {name: v for v, name in enumerate(self.graph.nodes)}
        return Problem.of(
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

    def checker(self, deadline: Deadline) -> UndirectedGraph:
        """Return the checker's own copy of the question."""
        edges = [(a, b) for a, _, b in self.graph.edges]
        return UndirectedGraph(self.graph.nodes, edges, deadline, self.required, self.forbidden)

    def to_json(self) -> Json:
        """Return the keys under which an answer repeats the question."""
        edges = [[a, b] for a, _, b in self.graph.edges]
        return {
            "graph": {"nodes": list(self.graph.nodes), "edges": edges},
            "required": [list(arrow) for arrow in self.required],
            "forbidden": [list(arrow) for arrow in self.forbidden],
        }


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
