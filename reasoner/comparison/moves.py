"""Search for moves that turn two mDAGs into the same one without changing their distributions."""

from collections.abc import Iterator
from heapq import heappop, heappush

from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.comparison.differences import SIDES, Names
from gdag.reasoner.core.result import Json
from gdag.reasoner.structure.mdag import MDAG

MAX_EXPANDED = 2_000


def common_enlargement(names: Names, a: MDAG, b: MDAG, deadline: Deadline) -> Json | None:
    """Return the certificate of moves that take both graphs to a common one, if any is found."""
    routes: tuple[dict[MDAG, list[Json]], ...] = ({a: []}, {b: []})
    wanted = {*a.arrows, *b.arrows}, {*a.facets, *b.facets}
    pending = [((0, 0), 0, a), ((0, 0), 1, b)]
    for _ in range(MAX_EXPANDED):
        if not pending:
            break
        _, side, graph = heappop(pending)
        for move, larger in _moves(names, graph, deadline):
            if larger not in routes[side]:
                routes[side][larger] = [*routes[side][graph], move]
                if larger in routes[1 - side]:
                    return {"kind": "moves"} | {
                        s: r[larger] for s, r in zip(SIDES, routes, strict=True)
                    }
                # Prefer graphs that have what one of the two has, and little else.
                strange = len({*larger.arrows} - wanted[0]) + len({*larger.facets} - wanted[1])
                heappush(pending, ((strange, -len(routes[side][larger])), side, larger))
    return None


def _moves(names: Names, graph: MDAG, deadline: Deadline) -> Iterator[tuple[Json, MDAG]]:
    facts = numbered_facts(graph.dag)
    for atoms in Solver(program("comparison/moves"), facts, deadline=deadline).models():
        for x, y in atoms["add"]:
            arrows = tuple(sorted([*graph.arrows, (x, y)]))
            yield {"edge": [names[x], names[y]]}, MDAG(graph.names, arrows, graph.facets)
        if not atoms["add"]:
            parts = {key: sorted(v for (v,) in atoms[key]) for key in ("senders", "receivers")}
            merged = {*parts["senders"], *parts["receivers"]}
            facets = [facet for facet in graph.facets if not merged.issuperset(facet)]
            move = {key: [names[v] for v in nodes] for key, nodes in parts.items()}
            yield (
                move,
                MDAG(graph.names, graph.arrows, tuple(sorted([*facets, tuple(sorted(merged))]))),
            )
