"""Check that a DAG has a given moral graph, or that no DAG has.

A refutation splits into cases on whether a node has one of some parents. Each case lists
arrows u -> v and shows them to be forced. If one were absent, its edge would be explained
at a child w of v: either w is u, or u is another parent of w. Take the absent arrow whose w
is last in the DAG's order. The listed arrows into w are then all present, so it is enough to
check that no w can have its listed parents along with u and v.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker.reading import Invalid, field, items, pairs, require

NamedEnds = tuple[str, str]


class UndirectedGraph:
    """A graph, with the arrows that its DAG must have or lack. `closed[v]` includes v."""

    def __init__(
        self,
        nodes: Sequence[str],
        edges: Iterable[NamedEnds],
        deadline: Deadline,
        required: Iterable[NamedEnds] = (),
        forbidden: Iterable[NamedEnds] = (),
    ) -> None:
        self.closed, self.deadline = {v: {v} for v in nodes}, deadline
        require(len(self.closed) == len(nodes), "two nodes have the same name")
        for a, b in edges:
            if a == b or a not in self.closed or b not in self.closed:
                raise Invalid(f"{a} -- {b} is not an edge between two of the nodes")
            self.closed[a].add(b)
            self.closed[b].add(a)
        self.required, self.forbidden = set(required), set(forbidden)
        for a, b in self.required:
            require(self.adjacent(a, b), f"the required arrow {a} -> {b} lies on no edge")

    def adjacent(self, a: str, b: str) -> bool:
        """Return whether there is an edge between two names."""
        return a != b and b in self.closed.get(a, ())

    def is_clique(self, nodes: set[str]) -> bool:
        """Return whether the nodes are all adjacent to each other."""
        self.deadline.check()
        return all(nodes <= self.closed[v] for v in nodes)

    def confirm_dag(self, arrows: Sequence[NamedEnds]) -> None:
        """Require that the arrows form a DAG whose moral graph this is."""
        family = {v: {v} for v in self.closed}
        children: dict[str, list[str]] = {v: [] for v in self.closed}
        for a, b in arrows:
            if not self.adjacent(a, b) or a in family[b]:
                raise Invalid(f"the arrow {a} -> {b} is repeated, or lies on no edge")
            family[b].add(a)
            children[a].append(b)
        for a, b in self.required:
            require(a in family[b], f"the required arrow {a} -> {b} is missing")
        for a, b in self.forbidden:
            require(a == b or a not in family.get(b, ()), f"the arrow {a} -> {b} is forbidden")
        waiting = {v: len(family[v]) - 1 for v in family}
        order = [v for v in family if not waiting[v]]
        for v in order:
            self.deadline.check()
            joined = family[v].union(*[family[child] for child in children[v]])
            if joined != self.closed[v]:
                other = min(joined ^ self.closed[v])
                fault = "gains" if other in joined else "lacks"
                raise Invalid(f"the DAG's moral graph {fault} the edge {v} -- {other}")
            for child in children[v]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        require(len(order) == len(family), "the arrows form a cycle")


class Refutation:
    """The cases that are assumed at one point of a proof that a graph has no DAG."""

    def __init__(self, graph: UndirectedGraph) -> None:
        self.graph = graph
        self.never: defaultdict[str, list[set[str]]] = defaultdict(list)
        self.some: defaultdict[str, list[set[str]]] = defaultdict(list)
        self.banned = graph.forbidden | {(b, a) for a, b in graph.required}

    def confirm(self, steps: Iterable[Mapping[str, Any]]) -> None:
        """Require that the steps, a tree in prefix order, refute every case."""
        path: list[tuple[str, bool]] = []
        complete = False
        for step in steps:
            require(not complete, "there are steps after the last case")
            node = field(step, "node", str)
            require(node in self.graph.closed, f"the graph has no node {node}")
            if "forced" not in step:
                self.never[node].append(set(items(step, "parents", str)))
                path.append((node, False))
                continue
            self._confirm_case(node, pairs(step, "forced"))
            while path and path[-1][1]:
                self.some[path.pop()[0]].pop()
            complete = not path
            if path:
                node, _ = path.pop()
                self.some[node].append(self.never[node].pop())
                path.append((node, True))
        require(complete, "a case is not refuted")

    def _confirm_case(self, node: str, arrows: list[NamedEnds]) -> None:
        graph = self.graph
        forced: dict[str, set[str]] = {node: set()}
        for u, v in arrows:
            require(graph.adjacent(u, v), f"the arrow {u} -> {v} lies on no edge")
            forced.setdefault(v, set()).add(u)
        stuck = {w for w, parents in forced.items() if not self._may_have(w, parents)}
        require(node in stuck, f"nothing stops {node} from having its forced parents")
        for u, v in arrows:
            graph.deadline.check()
            fixed = (u, v) in graph.required or (v, u) in graph.required
            for w in ({u} if fixed else (graph.closed[u] & graph.closed[v]) - {v}) - stuck:
                if self._may_have(w, {u, v, *forced.get(w, ())} - {w}):
                    raise Invalid(f"{u} -> {v} is not forced, since {w} could explain the edge")

    def _may_have(self, w: str, parents: set[str]) -> bool:
        """Return whether some set of parents that holds these fits the assumed cases."""
        pending = [parents]
        while pending:
            chosen = pending.pop()
            if (
                self.graph.is_clique(chosen)
                and not any((u, w) in self.banned for u in chosen)
                and all(chosen.isdisjoint(group) for group in self.never[w])
            ):
                closed = self.graph.closed
                fitting = closed[w].intersection(*[closed[u] for u in chosen])
                unmet = [group & fitting for group in self.some[w] if chosen.isdisjoint(group)]
                if not unmet:
                    return True
                pending += [chosen | {u} for u in min(unmet, key=len) if u != w]
        return False
