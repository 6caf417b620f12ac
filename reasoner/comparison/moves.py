"""Search for moves that turn two mDAGs into the same one without changing their distributions."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Literal, TypedDict

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import listed, spell
from gdag.reasoner.comparison.differences import Settled
from gdag.reasoner.comparison.result import SIDES
from gdag.reasoner.structure.mdag import MDAG

MAX_EXPANDED = 2_000

Move = dict[str, list[str]]


class Moves(TypedDict):
    """Moves for each graph: an "edge" to add, or "senders" and "receivers" to join in a facet."""

    kind: Literal["moves"]
    first: list[Move]
    second: list[Move]


def common_enlargement(a: MDAG, b: MDAG, deadline: Deadline) -> Settled | None:
    """Return moves that take both graphs to a common one, if any are found."""
    if a == b:
        same = Moves(kind="moves", first=[], second=[])
        return Settled(True, "The graphs have the same canonical projection.", same)
    routes: tuple[dict[MDAG, list[Move]], ...] = ({a: []}, {b: []})
    wanted = {*a.arrows, *b.arrows}, {*a.facets, *b.facets}
    pending = [((0, 0), 0, 0, a), ((0, 0), 1, 0, b)]
    for _ in range(MAX_EXPANDED):
        if not pending:
            break
        _, side, _, graph = heappop(pending)
        for move, larger in _moves(graph, deadline):
            if larger not in routes[side]:
                routes[side][larger] = [*routes[side][graph], move]
                if larger in routes[1 - side]:
                    return _settled(routes[0][larger], routes[1][larger])
                # Prefer graphs that have what one of the two has, and little else.
                strange = len({*larger.arrows} - wanted[0]) + len({*larger.facets} - wanted[1])
                rank = (strange, -len(routes[side][larger]))
                heappush(pending, (rank, side, len(routes[side]), larger))
    return None


def _settled(first: list[Move], second: list[Move]) -> Settled:
    steps = [
        f"  {side}: add {' -> '.join(map(spell, move['edge']))}"
        if "edge" in move
        else f"  {side}: give {listed(move['senders'] + move['receivers'])} a hidden common cause"
        for side, moves in zip(SIDES, (first, second), strict=True)
        for move in moves
    ]
    reason = "Moves that keep the distributions give both the same projection."
    return Settled(True, reason, Moves(kind="moves", first=first, second=second), steps)


def _moves(graph: MDAG, deadline: Deadline) -> Iterator[tuple[Move, MDAG]]:
    names, facts = graph.names, numbered_facts(graph.dag)
    for atoms in Solver(program("comparison/moves"), facts, deadline=deadline).models():
        for x, y in atoms["add"]:
            arrows = tuple(sorted([*graph.arrows, (x, y)]))
            yield {"edge": [names[x], names[y]]}, MDAG(names, arrows, graph.facets)
        if not atoms["add"]:
            parts = {key: sorted(v for (v,) in atoms[key]) for key in ("senders", "receivers")}
            merged = {*parts["senders"], *parts["receivers"]}
            facets = [facet for facet in graph.facets if not merged.issuperset(facet)]
            move = {key: [names[v] for v in nodes] for key, nodes in parts.items()}
            yield move, MDAG(names, graph.arrows, tuple(sorted([*facets, tuple(sorted(merged))])))
