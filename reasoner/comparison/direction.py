"""One direction of a comparison: the question whether G simulates H, and its answer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import listed, spell
from gdag.reasoner.display.blocks import Block, Table
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.ordered import sources_of
from gdag.reasoner.supports.problem import WitnessTable, shared_sources

SMALLEST = ("--heuristic=Domain", "--dom-mod=false,show")
"""The options under which a model shows as little as it can, so that its argument is short."""


class Direction(NamedTuple):
    """Two mDAGs on the same nodes, with what sentences call them and their hidden causes."""

    g: MDAG
    h: MDAG
    g_causes: Mapping[str, set[str]] = {}
    h_causes: Mapping[str, set[str]] = {}
    g_name: str = "the first graph"
    h_name: str = "the second graph"

    @property
    def names(self) -> tuple[str, ...]:
        """The nodes."""
        return self.g.names

    def reversed(self) -> "Direction":
        """Return the question whether H simulates G."""
        return Direction(self.h, self.g, self.h_causes, self.g_causes, self.h_name, self.g_name)

    def side_by_side(self) -> str:
        """Return facts for both graphs as one, with H on the nodes from n on."""
        n = len(self.names)
        arrows = [*self.g.arrows, *((u + n, v + n) for u, v in self.h.arrows)]
        facets = [*self.g.facets, *([v + n for v in facet] for facet in self.h.facets)]
        both = GDAG.canonical([str(v) for v in range(2 * n)], arrows, facets)
        twins = [f"twin({v},{v + n}).twin({v + n},{v}).in_h({v + n})." for v in range(n)]
        return numbered_facts(both) + "".join(twins)


class DirectionAnswer(NamedTuple):
    """Whether G simulates H, with the certificate and the argument for a reader."""

    simulates: bool
    certificate: Mapping[str, object]
    argument: Sequence[Block]


def other_facts(graph: MDAG) -> str:
    """Return the arrows and sources of a second graph, under names that no library reads."""
    facts = ["#defined other_arrow/2. #defined other_feeds/2."]
    facts += [f"other_arrow({u},{v})." for u, v in graph.arrows]
    facts += [
        f"other_feeds({s},{v})." for s, source in enumerate(sources_of(graph)) for v in source
    ]
    return "".join(facts)


def lacking(g: MDAG, h: MDAG) -> list[tuple[int, ...]]:
    """Return the arrows of H that G lacks, and the facets of H that lie in none of G's."""
    around: list[set[int]] = [set() for _ in g.names]
    for f, facet in enumerate(g.facets):
        for v in facet:
            around[v].add(f)
    facets = [facet for facet in h.facets if not set.intersection(*(around[v] for v in facet))]
    return [*sorted(set(h.arrows).difference(g.arrows)), *facets]


def neighbourhood(graph: MDAG, nodes: set[int]) -> set[int]:
    """Return these nodes and all that an arrow or a facet joins to one of them."""
    joined = (*graph.arrows, *graph.facets)
    return nodes.union(*(ends for ends in joined if not nodes.isdisjoint(ends)))


def restricted(graph: MDAG, kept: Sequence[int]) -> MDAG:
    """Return what deleting the other nodes leaves, numbered in the order of `kept`."""
    new = {v: i for i, v in enumerate(kept)}
    arrows = [(new[u], new[v]) for u, v in graph.arrows if u in new and v in new]
    faces = [[new[v] for v in facet if v in new] for facet in graph.facets]
    return MDAG.of([graph.names[v] for v in kept], arrows, shared_sources(faces, new.values()))


def parts(direction: Direction, size: int, deadline: Deadline) -> Iterator[Direction]:
    """Yield the question on a few nodes at a time, each shape once, unless H lies inside G there.

    G can simulate the components of H one by one, so only sets that H connects matter.
    """
    g, h = direction.g, direction.h
    whole = len(g.names) <= size
    starts = [range(len(g.names))] if whole else [[v] for nodes in lacking(g, h) for v in nodes]
    pending, met, shapes = [frozenset(start) for start in starts], set(), set()
    while pending:
        deadline.check()
        if (nodes := pending.pop()) in met:
            continue
        met.add(nodes)
        if len(nodes) < size and (more := neighbourhood(h, set(nodes)) - nodes):
            pending += [nodes | {v} for v in sorted(more)]
            continue
        part = direction._replace(g=restricted(g, sorted(nodes)), h=restricted(h, sorted(nodes)))
        shape = (part.g.arrows, part.g.facets, part.h.arrows, part.h.facets)
        if shape not in shapes and lacking(part.g, part.h):
            shapes.add(shape)
            yield part


def with_constants(
    direction: Direction, part: Direction, found: DirectionAnswer
) -> DirectionAnswer:
    """Return a refutation on a part as one on the whole."""
    if part.names == direction.names:
        return found
    note = f"Let all nodes but {listed(part.names)} stay constant."
    return found._replace(argument=[note, *found.argument])


def distribution_table(table: WitnessTable) -> Table:
    """Return a distribution as a reader sees it."""
    rows = [[*row, p] for row, p in zip(table["rows"], table["p"], strict=True)]
    return Table([*map(spell, table["nodes"]), "probability"], rows)
