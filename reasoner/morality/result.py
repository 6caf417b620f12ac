"""The answer to "is this graph moral?", as data and in words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.diagram import Edge
from gdag.dsl.names import listed, spell
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Highlight, Lines, Picture, Table
from gdag.reasoner.morality.conditions import Conditions
from gdag.reasoner.morality.decision import Method
from gdag.reasoner.morality.question import Arrow, Question
from gdag.reasoner.morality.reasons import contradiction, why_forced, why_stuck
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.structure.projection import Undirected

_TESTS_SECONDS = 2.0
_SHOWN = 30


class Fork(NamedTuple):
    """Two cases follow: `node` has none of these `parents`, or it has at least one."""

    node: str
    parents: tuple[str, ...]


class Case(NamedTuple):
    """Arrows that are all forced, though `node` cannot have all of them."""

    node: str
    forced: tuple[Arrow, ...]


@dataclass(frozen=True)
class Morality(Result):
    """`moral` is True with a `dag`, False with the `steps` of a proof, or None for unknown.

    A False without steps rests on the solver alone. `origin` is the result that the graph
    came from, if any.
    """

    moral: bool | None
    dag: tuple[Arrow, ...] | None
    question: Question = field(repr=False)
    method: Method | None
    steps: tuple[Fork | Case, ...] = field(repr=False)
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
        used = {arrow for step in self.steps if isinstance(step, Case) for arrow in step.forced}
        edges = self.question.graph.edges if used else ()
        return tuple((a, b) for a, _, b in edges if (a, b) in used or (b, a) in used)

    @cached_property
    def tests(self) -> dict[str, str]:
        """The paper's quick tests that apply, each in words. They run when first asked for."""
        found: dict[str, str] = {}
        if self.moral is None or self.question.required or self.question.forbidden:
            return found
        with suppress(OutOfTime):
            for name, words in self._applying(Deadline(min(self._spare_seconds, _TESTS_SECONDS))):
                found[name] = words
        if self.method == "elimination":
            found["marked-elimination"] = "5.1: marked elimination removes every edge"
        return found

    def _applying(self, deadline: Deadline) -> Iterator[tuple[str, str]]:
        graph = Conditions(self.question.numbered(), deadline)
        if self.moral and graph.chordal:
            yield "chordal", "3.1: the graph is chordal"
        if graph.cycles_meet_exterior_cliques():
            words = "3.2: every chordless cycle has an edge in an exterior clique"
            yield (
                "exterior-cliques",
                words + " (which, against the paper, is not enough)" * (not self.moral),
            )
        if self.moral:
            if graph.web():
                yield "web", "3.3: the maximal cliques form a web"
            return
        if cycle := graph.cycle_without_triangle():
            names = [spell(self.question.graph.nodes[v]) for v in [*cycle, cycle[0]]]
            path = " -- ".join(names if len(names) <= _SHOWN else [*names[:5], "…", *names[-5:]])
            yield "cycle-without-triangle", f"4.1: no edge of the cycle {path} is in a triangle"
        if not graph.exterior_cliques:
            yield "no-exterior-clique", "4.2: the graph has no exterior clique"

    def steps_json(self) -> Iterator[Json]:
        """Yield the steps as the certificate holds them."""
        for step in self.steps:
            if isinstance(step, Case):
                yield {"node": step.node, "forced": [list(arrow) for arrow in step.forced]}
            else:
                yield {"node": step.node, "parents": list(step.parents)}

    def to_json(self) -> Json:
        certificate: Json | None = {"kind": "dag"} if self.moral else None
        if self.steps:
            certificate = {"kind": "cases", "steps": list(self.steps_json())}
        found = {
            "moral": self.moral,
            "dag": None if self.dag is None else [list(arrow) for arrow in self.dag],
            "obstacle": [list(edge) for edge in self.obstacle],
            "verified": self.verified,
            "method": self.method,
            "tests": list(self.tests),
            "format": FORMAT,
            "question": "moral",
            **self.question.to_json(),
            "certificate": certificate,
        }
        if self.origin is not None:
            found["origin"] = self.origin.title
        return found

    def blocks(self) -> Iterator[Block]:
        question = self.question
        given = " with the required and forbidden arrows" * bool(
            question.required or question.forbidden
        )
        if self.moral is None:
            yield Heading("unknown: the time ran out; raise --timeout")
        elif dag := self.graph:
            yield Heading(f"moral{given}: it is the moral graph of this DAG")
            yield Lines(dag.to_dsl().splitlines())
            yield Picture(dag)
        else:
            yield Heading(f"not moral{given}: no DAG has this moral graph")
            yield from self._refutation()
        if self.tests:
            yield Lines(
                ["Tests of Verma and Pearl that apply:", *map("  ".__add__, self.tests.values())]
            )
        if self.verified:
            yield "The independent checker confirmed this answer."
        if self.origin is not None:
            yield f"The graph: {self.origin.title}."

    def _refutation(self) -> Iterator[Block]:
        if not self.steps:
            yield (
                "This rests on the solver alone: the rules have no model, and there is no proof "
                "for the independent checker to confirm."
            )
            return
        edges = [Edge(a, "--", b) for a, b in self.obstacle]
        nodes = sorted({name for edge in self.obstacle for name in edge})
        yield f"No DAG can explain all of these edges ({len(edges):,}, among {len(nodes):,} nodes):"
        shown = [*map(str, edges[:_SHOWN])] + ["… (--json has them all)"] * (len(edges) > _SHOWN)
        yield Lines([f"  {line}" for line in shown])
        yield Picture(self.question.graph, Highlight(nodes=nodes, edges=edges))
        first = self.steps[0]
        if isinstance(first, Fork):
            cases = sum(isinstance(step, Case) for step in self.steps)
            yield (
                f"The proof has {cases:,} cases, starting with whether {spell(first.node)} is a "
                f"child of {listed(first.parents, ' or ')}. In each, some node is forced to have "
                "parents that it cannot have together. --json gives them all."
            )
            return
        alone = len(nodes) <= _SHOWN and not (self.question.required or self.question.forbidden)
        if rows := why_stuck(self.question, self.obstacle) if alone else []:
            yield (
                "The lowest node of a DAG that explains one of them, as an arrow or a marriage, "
                "would have all its neighbours along them as parents, and so marry those. But "
                "every node that could be it has two that are not adjacent:"
            )
            yield Table(("node", "neighbours"), rows)
            return
        if len(first.forced) <= _SHOWN:
            yield (
                "An edge that is not an arrow into one of its ends is explained further down the "
                "DAG: by the opposite arrow, or by a common child. The lowest such explanation "
                "fails for each of these arrows, so all of them are forced:"
            )
            yield Table(("arrow", "otherwise"), list(why_forced(self.question, first.forced)))
        else:
            yield f"They force {len(first.forced):,} arrows, which --json lists."
        yield f"But then {contradiction(self.question, first.node, first.forced)}."
