"""The answer to "is this graph moral?", as data and in words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.diagram import Edge
from gdag.dsl.names import spell
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture
from gdag.reasoner.morality.conditions import Conditions
from gdag.reasoner.morality.decision import Method
from gdag.reasoner.morality.question import Arrow, CaseStep, MoralQuestion, as_lists
from gdag.reasoner.morality.reasons import MOST_LINES, refutation
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.structure.projection import Undirected

_TESTS_SECONDS = 2.0


@dataclass(frozen=True)
class Morality(Result):
    """`moral` is True with a `dag`, False with the `steps` of a proof, or None for unknown.

    A False without steps rests on the solver alone. `origin` is the result that the graph
    came from, if any.
    """

    moral: bool | None
    dag: tuple[Arrow, ...] | None
    question: MoralQuestion = field(repr=False)
    method: Method | None
    steps: tuple[CaseStep, ...] = field(repr=False, hash=False)
    origin: Undirected | None = field(repr=False)
    _spare_seconds: float = field(repr=False, compare=False)

    @property
    def verified(self) -> bool:
        """Whether the independent checker confirmed the answer."""
        return bool(self.moral or self.steps)

    @property
    def graph(self) -> Graph | None:
        """The DAG as a graph."""
        if self.dag is None:
            return None
        return Graph(self.question.graph.nodes, [(a, "->", b) for a, b in self.dag])

    @cached_property
    def obstacle(self) -> tuple[Arrow, ...]:
        """Edges that no DAG can explain together without adding one that the graph lacks."""
        return self.question.edges_in(self.steps)

    @cached_property
    def tests(self) -> dict[str, str]:
        """The paper's quick tests that apply, each in words. They run when first asked for."""
        found: dict[str, str] = {}
        if self.moral is None or self.question.required or self.question.forbidden:
            return found
        with suppress(OutOfTime):
            for name, words in self._applying(Deadline(min(self._spare_seconds, _TESTS_SECONDS))):
                found[name] = words
        return dict(sorted(found.items(), key=lambda test: test[1]))

    def _applying(self, deadline: Deadline) -> Iterator[tuple[str, str]]:
        graph = Conditions(self.question.numbered(), deadline)
        by_solver = self.moral and self.method == "solver"
        if self.method == "elimination" or (by_solver and graph.marked_elimination()):
            yield "marked-elimination", "5.1: marked elimination removes every edge"
        if self.moral and graph.chordal:
            yield "chordal", "3.1: the graph is chordal"
        if graph.cycles_meet_exterior_cliques():
            caveat = "" if self.moral else " (which, against the paper, is not enough)"
            words = f"3.2: every chordless cycle has an edge in an exterior clique{caveat}"
            yield "exterior-cliques", words
        if self.moral:
            if graph.web():
                yield "web", "3.3: the maximal cliques form a web"
            return
        if cycle := graph.cycle_without_triangle():
            names = [spell(self.question.graph.nodes[v]) for v in [*cycle, cycle[0]]]
            path = " -- ".join(
                names if len(names) <= MOST_LINES else [*names[:5], "…", *names[-5:]]
            )
            yield "cycle-without-triangle", f"4.1: no edge of the cycle {path} is in a triangle"
        if not graph.exterior_cliques:
            yield "no-exterior-clique", "4.2: the graph has no exterior clique"

    def to_json(self) -> Json:
        found = self.question.claim(None if self.dag is None else as_lists(self.dag), self.steps)
        found |= {"moral": self.moral, "method": self.method, "tests": list(self.tests)}
        if self.origin is not None:
            found["origin"] = self.origin.title
        return found

    def blocks(self) -> Iterator[Block]:
        constrained = self.question.required or self.question.forbidden
        given = " with the required and forbidden arrows" if constrained else ""
        if self.moral is None:
            cause = (
                "the memory ran out" if self._spare_seconds else "the time ran out; raise --timeout"
            )
            yield Heading(f"unknown: {cause}")
        elif dag := self.graph:
            yield Heading(f"moral{given}: it is the moral graph of this DAG")
            yield Lines(dag.to_dsl().splitlines())
            yield Picture(dag)
        else:
            yield Heading(f"not moral{given}: no DAG has this moral graph")
            yield from refutation(self.question, self.steps)
        if self.tests:
            lines = [f"  {words}" for words in self.tests.values()]
            yield Lines(["Tests of Verma and Pearl that apply:", *lines])
        if self.verified:
            yield "The independent checker confirmed this answer."
        if self.origin is not None:
            yield f"The graph: {self.origin.title}."


@dataclass(frozen=True)
class Orientations(Result):
    """`count` is None if time ran out; there are `at_least` so many. `dags` are the first few."""

    count: int | None
    at_least: int
    dags: tuple[tuple[Arrow, ...], ...]
    morality: Morality

    def to_json(self) -> Json:
        dags = [as_lists(dag) for dag in self.dags]
        counted = {"count": self.count, "at_least": self.at_least, "dags": dags}
        return self.morality.to_json() | {"orientations": counted}

    def blocks(self) -> Iterator[Block]:
        if not self.morality.moral:
            yield from self.morality.blocks()
            return
        amount = f"{self.at_least:,} DAG" + (" has" if self.at_least == 1 else "s have")
        if self.count is None:
            yield Heading(f"moral: at least {amount} this moral graph; the count ran out of time")
        else:
            yield Heading(f"moral: {amount} this moral graph")
        lines = [
            "; ".join(str(Edge(a, "->", b)) for a, b in dag) or "no arrows" for dag in self.dags
        ]
        yield Lines([*lines, "…"] if lines and len(lines) != self.count else lines)
