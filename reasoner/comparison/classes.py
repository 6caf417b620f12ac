"""Sort the temporally ordered mDAGs on a few nodes into classes of equivalent graphs.

Graphs that produce different stored supports are in different classes, which gives a lower bound
on their number. Plans join the graphs that remain together, which gives an upper bound.

>>> found = classes(observed=2)
>>> found.total, found.at_least, found.at_most
(4, 2, 2)
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

import networkx as nx

from gdag.deadline import CENSUS_TIMEOUT, Deadline, OutOfTime
from gdag.errors import InputError, LimitError
from gdag.reasoner.comparison.class_result import Classes, EquivalenceClass
from gdag.reasoner.comparison.direction import Direction
from gdag.reasoner.comparison.methods import both_directions
from gdag.reasoner.comparison.plans import by_any_plan, by_plan_in_order
from gdag.reasoner.comparison.result import Comparison
from gdag.reasoner.comparison.sorting import alike, sorted_by_tables
from gdag.reasoner.comparison.tables import NODES, ORDERS, features
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.enumeration.graphs import complexes
from gdag.reasoner.enumeration.inclusion import is_inside
from gdag.reasoner.enumeration.packed import decode, pack, upward_pairs
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.structure.mdag import MDAG

MAX_ORDERED = 3
"""Up to this many nodes, the classes are also compared with one another."""

_PER_PAIR = 300.0


def classes(observed: int, *, timeout: float = CENSUS_TIMEOUT, progress: bool = False) -> Classes:
    """Return bounds on the number of classes, with every certificate behind them checked.

    If time runs out the bounds still hold, and lie further apart.
    """
    from gdag.reasoner.core.progress import ProgressBar

    if type(observed) is not int or observed < 1:
        raise InputError(f"the number of observed nodes must be 1 or more, not {observed!r}")
    if observed > NODES:
        raise LimitError(f"classes are counted on up to {NODES} observed nodes, not {observed}")
    deadline, graphs = Deadline(timeout), ordered_mdags(observed)
    found: list[list[MDAG]] = []
    doubts: nx.Graph[int] = nx.Graph()
    order, plans = None, _Plans(deadline)
    with suppress(OutOfTime):
        for group in ProgressBar(
            alike(graphs, deadline), "plans", disable=not progress, leave=False
        ):
            found += plans.joined(group)
        rank = {graph: i for i, graph in enumerate(graphs)}
        found.sort(key=lambda members: rank[members[0]])
        simplest = {i: members[0] for i, members in enumerate(found, 1)}
        blocks = sorted_by_tables(simplest, deadline)
        for block in ProgressBar(blocks, "supports", len(found), disable=not progress, leave=False):
            doubts.add_nodes_from(block)
            for i, j in combinations(block, 2):
                if _compared(simplest[i], simplest[j], deadline).equivalent is not False:
                    doubts.add_edge(i, j)
        if observed <= MAX_ORDERED:
            order = _covers(simplest, deadline)
    return Classes(
        observed,
        total=len(graphs),
        at_least=max(1, nx.number_connected_components(doubts)),
        at_most=len(found) + len(graphs) - sum(map(len, found)),
        classes=tuple(EquivalenceClass(Graph.from_dag(part[0].dag), len(part)) for part in found),
        open_pairs=tuple(sorted((min(pair), max(pair)) for pair in doubts.edges)),
        order=order,
        complete=deadline.remaining > 0,
    )


def ordered_mdags(observed: int) -> list[MDAG]:
    """Return the mDAGs whose arrows follow the order of the nodes, simplest first."""
    arrow_sets, sets = range(2 ** len(upward_pairs(observed))), complexes(observed).tolist()
    graphs = [decode(pack(observed, arrows, facets)) for arrows in arrow_sets for facets in sets]
    return sorted(graphs, key=lambda g: (len(g.facets), len(g.dag.edges), features(g)))


class _Plans:
    """Checked plans, of which each serves under every relabelling of the nodes."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self._known: dict[tuple[int, int], bool] = {}

    def joined(self, graphs: Sequence[MDAG]) -> Iterator[list[MDAG]]:
        """Split graphs, given simplest first, into sets that are proved equivalent."""
        rest = list(graphs)
        while rest:
            part = self._equivalents(rest)
            yield part
            rest = [graph for graph in rest if graph not in part]

    def _equivalents(self, graphs: Sequence[MDAG]) -> list[MDAG]:
        """Return the graphs that are equivalent to the first. Only the extreme ones need plans."""
        first, rising = graphs[0], sorted(map(features, graphs), key=int.bit_count)
        graph = dict(zip(map(features, graphs), graphs, strict=True))
        above, below = [features(first)], [features(first)]
        for g in rising:
            if any(is_inside(known, g) for known in above) or self._simulates(graph[g], first):
                above.append(g)
        for h in reversed(above):
            if any(is_inside(h, known) for known in below) or self._simulates(first, graph[h]):
                below.append(h)
        return [member for present, member in graph.items() if present in below]

    def _simulates(self, g: MDAG, h: MDAG) -> bool:
        key = min((features(g, order), features(h, order)) for order in ORDERS)
        if key not in self._known:
            direction, deadline = Direction(g, h), self.deadline
            plan = by_plan_in_order(direction, deadline) or by_any_plan(direction, deadline)
            if plan:
                graphs = Graph.from_dag(g.dag), Graph.from_dag(h.dag)
                confirm(Comparison(*graphs, directions=(plan, None)).to_json(), deadline)
            self._known[key] = plan is not None
        return self._known[key]


def _compared(a: MDAG, b: MDAG, deadline: Deadline) -> Comparison:
    blank = Comparison(Graph.from_dag(a.dag), Graph.from_dag(b.dag))
    return both_directions(blank, Direction(a, b), deadline.within(_PER_PAIR))


def _covers(simplest: Mapping[int, MDAG], deadline: Deadline) -> tuple[tuple[int, int], ...] | None:
    """Return the pairs (stronger, weaker) with no class between, or None if some pair is open."""
    order: nx.DiGraph[int] = nx.DiGraph()
    for (i, a), (j, b) in combinations(simplest.items(), 2):
        result = _compared(a, b, deadline)
        if not all(result.directions):
            return None
        if result.first_simulates_second:
            order.add_edge(i, j)
        if result.second_simulates_first:
            order.add_edge(j, i)
    return tuple(sorted(nx.transitive_reduction(order).edges))
