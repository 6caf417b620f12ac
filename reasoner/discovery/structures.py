"""List the causal structures that fit a small pattern, each with its verdict.

>>> from gdag import parse
>>> found = structures(parse("X o-> A; A <-> B; Y o-> B"))
>>> len(found.structures), {structure.verdict for structure in found.structures}
(9, {'interesting'})
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from gdag.asp.rules import program
from gdag.asp.solver import Atoms, Solver
from gdag.deadline import DEFAULT_TIMEOUT, NEVER, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.errors import InputError, LimitError
from gdag.reasoner.classification.classify import classify
from gdag.reasoner.classification.result import Classification
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.discovery.discover import discover
from gdag.reasoner.discovery.result import Discovery
from gdag.reasoner.discovery.skeleton import atoms, pair, unshielded
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table
from gdag.reasoner.structure.graph import Graph, GraphLike, as_graph

MAX_NODES = 10
LIMIT = 250


@dataclass(frozen=True)
class Structures(Result):
    """Classified structures, simplest first. `complete` is None if time ran out."""

    pattern: Graph | None
    structures: tuple[Classification, ...]
    complete: bool | None
    estimated: bool = False

    def to_json(self) -> Json:
        return {
            "edges": self.pattern and [list(edge) for edge in self.pattern.edges],
            "structures": [structure.to_json() for structure in self.structures],
            "complete": self.complete,
        }

    def blocks(self) -> Iterator[Block]:
        total = len(self.structures)
        verdicts = sorted(Counter(structure.verdict for structure in self.structures).items())
        tally = ", ".join(f"{number} {verdict}" for verdict, number in verdicts)
        if not total:
            yield Heading("No structure fits" if self.complete else "unknown: time ran out")
        elif self.complete:
            yield Heading(f"{total} structure{'s fit' if total > 1 else ' fits'}: {tally}")
        else:
            yield Heading(f"The {total} simplest structures that fit: {tally}")
        if self.pattern is not None:
            name = "Estimated pattern" if self.estimated else "Pattern"
            yield Lines([f"{name}: {self.pattern.one_line()}"])
            yield Picture(self.pattern)
        if total:
            rows = [
                (s.verdict, s.criterion or "", Graph.of(s.graph).one_line())
                for s in self.structures
            ]
            yield Table(["verdict", "criterion", "structure"], rows)
        if total and not self.complete:
            yield "Time ran out." if self.complete is None else "There are more; raise --limit."


def structures(
    pattern: GraphLike | Discovery, *, limit: int = LIMIT, timeout: float = DEFAULT_TIMEOUT
) -> Structures:
    """Return up to `limit` canonical projections that have the pattern's edges and marks.

    A graph with latent nodes stands for its own pattern. A `limit` of 0 is none.
    """
    deadline = Deadline(timeout)
    if not isinstance(limit, int) or limit < 0:
        raise InputError(f"the limit must be a whole number, or 0 for none, not {limit}")
    limit = limit or sys.maxsize
    if isinstance(pattern, Discovery):
        found = pattern
    elif (graph := as_graph(pattern)).nodes != graph.observed:
        found = discover(oracle=graph, timeout=timeout)
    else:
        found = Discovery("", graph)
    if found.pattern is None:
        return Structures(None, (), None)
    facts = _facts(found.pattern, found.ambiguous) + found.knowledge.facts()
    facts += atoms("forbidden", sorted(found.knowledge.forbidden))
    graphs: list[Graph] = []
    complete: bool | None
    try:
        # Listing comes first, and leaves at least half the time for verdicts.
        for model in _models(facts, limit + 1, deadline.within(timeout / 2)):
            graphs.append(_graph(found.pattern.nodes, model))
        complete = len(graphs) <= limit
    except OutOfTime:
        complete = None
    del graphs[limit:]
    verdicts = []
    for i, graph in enumerate(graphs):
        if i >= LIMIT and not deadline.remaining:  # Even "unknown" takes a while for thousands.
            complete = None
            break
        # Each may take the share of a few, so that one hard structure cannot starve the rest.
        verdicts.append(classify(graph, timeout=deadline.remaining * min(1, 4 / (len(graphs) - i))))
    return Structures(found.pattern, tuple(verdicts), complete, found.data is not None)


def _facts(pattern: Diagram, ambiguous: tuple[tuple[str, ...], ...]) -> str:
    if len(pattern.nodes) > MAX_NODES:
        raise LimitError(
            f"structures are listed for up to {MAX_NODES} variables, not {len(pattern.nodes)}",
            pattern.place(),
        )
    index = {name: v for v, name in enumerate(pattern.nodes)}
    links, heads, directed = set(), set(), set()
    for edge in pattern.edges:
        a, b = index[edge.a], index[edge.b]
        if edge.mark.endswith("--") or a == b or pair(a, b) in links:
            raise InputError(
                f"{edge} cannot be in a pattern, which joins a pair by one of ->, o->, <-> and o-o",
                pattern.place(edge),
            )
        links.add(pair(a, b))
        if edge.mark.endswith(">"):
            heads.add((a, b))
        if edge.mark.startswith("<"):
            heads.add((b, a))
        if edge.mark == "->":
            directed.add((a, b))
    unsure = {tuple(index[name] for name in triple) for triple in ambiguous}
    noncolliders = [
        (a, b, c)
        for a, b, c in unshielded(frozenset(links), frozenset(), NEVER)
        if not {(a, b), (c, b)} <= heads and (a, b, c) not in unsure
    ]
    return (
        atoms("observed", ([v] for v in index.values()))
        + atoms("link", sorted(links))
        + atoms("arrowhead", sorted(heads))
        + atoms("directed", sorted(directed))
        + atoms("noncollider", noncolliders)
    )


def _models(facts: str, limit: int, deadline: Deadline) -> Iterator[Atoms]:
    """Yield up to `limit` structures, those with the fewest arrows and facets first."""
    rules = program("discovery/structures", without=["projection"])
    solver = Solver(rules, facts, deadline=deadline)
    left, off = limit, list[int]()
    for size in count():
        solver.ground("sized", size)
        more = solver.literal("at_least", size)
        if not (left and more and solver.satisfiable([more])):
            return
        off.append(-more)
        if switch := solver.literal("size", size):
            models = solver.models(left, [switch, *off])
            yield from sorted(models, key=lambda m: (len(m["member"]), m["arrow"], m["member"]))
            left -= len(models)
            off.append(-switch)


def _graph(names: tuple[str, ...], model: Atoms) -> Graph:
    """Return a structure with <-> for each facet of two nodes."""
    members: dict[int, list[int]] = {}
    for v, facet in sorted(model["member"]):
        members.setdefault(facet, []).append(v)
    wide = [facet for facet in members.values() if len(facet) > 2]
    graph = Graph.from_dag(GDAG.canonical(names, map(tuple, model["arrow"]), wide))
    pairs = [(names[f[0]], "<->", names[f[1]]) for f in members.values() if len(f) == 2]
    return Graph(graph.nodes, [*graph.edges, *pairs], latent=graph.latent)
