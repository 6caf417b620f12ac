"""Say in words why arrows are forced, and why they cannot all be there."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from gdag.dsl.diagram import Edge
from gdag.dsl.names import listed, spell
from gdag.reasoner.morality.question import Arrow, Question

_SHOWN = 3


def why_stuck(question: Question, edges: Sequence[Arrow]) -> list[tuple[str, str]]:
    """Return two non-adjacent nodes that the edges join to each node, if each has such a pair."""
    near = _neighbours(question, edges)
    ends: dict[str, list[str]] = {v: [] for v in question.graph.nodes if v in near}
    for a, b in edges:
        ends[a].append(b)
        ends[b].append(a)
    rows = []
    for v, others in ends.items():
        apart = (pair for pair in combinations(others, 2) if pair[1] not in near[pair[0]])
        if not (pair := next(apart, None)):
            return []
        rows.append((spell(v), listed(pair)))
    return rows


def why_forced(question: Question, forced: Sequence[Arrow]) -> Iterator[tuple[str, str]]:
    """Yield each arrow with the faults of the other ways to explain its edge."""
    near = _neighbours(question, forced)
    for u, v in forced:
        faults = ["it is required"]
        if (u, v) not in question.required:
            children = [] if (v, u) in question.required else sorted(near[u] & near[v])
            faults = [_fault(question, near, w, forced, [v, u]) for w in [u, *children][:_SHOWN]]
            faults += [f"and so for {len(children) + 1 - _SHOWN} more"] * (len(children) >= _SHOWN)
        yield str(Edge(u, "->", v)), "; ".join(faults)


def contradiction(question: Question, node: str, forced: Sequence[Arrow]) -> str:
    """Return why a node cannot have its forced parents."""
    own = [arrow for arrow in forced if arrow[1] == node]
    return _fault(question, _neighbours(question, own), node, own, [])


def _neighbours(question: Question, arrows: Sequence[Arrow]) -> dict[str, set[str]]:
    near: dict[str, set[str]] = {name: set() for arrow in arrows for name in arrow}
    for a, _, b in question.graph.edges:
        near.get(a, set()).add(b)
        near.get(b, set()).add(a)
    return near


def _fault(
    question: Question, near: dict[str, set[str]], w: str, forced: Sequence[Arrow], extra: list[str]
) -> str:
    parents = dict.fromkeys(u for u in [*extra, *(u for u, v in forced if v == w)] if u != w)
    for a, b in combinations(parents, 2):
        if b not in near[a]:
            return f"{spell(w)} has the non-adjacent parents {spell(a)} and {spell(b)}"
    u = next(u for u in parents if (u, w) in question.forbidden or (w, u) in question.required)
    fault = "is forbidden" if (u, w) in question.forbidden else "reverses a required arrow"
    return f"{Edge(u, '->', w)} {fault}"
