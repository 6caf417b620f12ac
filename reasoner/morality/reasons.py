"""Say in words why arrows are forced, and why they cannot all be there."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from gdag.dsl.diagram import Edge
from gdag.dsl.names import listed, spell
from gdag.reasoner.display.blocks import Block, Highlight, Lines, Picture, Table
from gdag.reasoner.morality.question import Arrow, CaseStep, MoralQuestion

MOST_LINES = 30
_SHOWN = 3


def refutation(question: MoralQuestion, steps: Sequence[CaseStep]) -> Iterator[Block]:
    """Explain a "no": the edges at fault, and as much of the proof as a reader can follow."""
    if not steps:
        yield (
            "This rests on the solver alone: the rules have no model, and there is no proof "
            "for the independent checker to confirm."
        )
        return
    obstacle = question.edges_in(steps)
    edges = [Edge(a, "--", b) for a, b in obstacle]
    nodes = sorted({name for edge in obstacle for name in edge})
    yield f"No DAG can explain all of these edges ({len(edges):,}, among {len(nodes):,} nodes):"
    shown = [f"  {edge}" for edge in edges[:MOST_LINES]]
    yield Lines([*shown, "  … (--json has them all)"] if len(edges) > MOST_LINES else shown)
    yield Picture(question.graph, Highlight(nodes=nodes, edges=edges))
    first = steps[0]
    if "parents" in first:
        cases = sum("forced" in step for step in steps)
        yield (
            f"The proof has {cases:,} cases, starting with whether {spell(first['node'])} is a "
            f"child of {listed(first['parents'], ' or ')}. In each, some node is forced to have "
            "parents that it cannot have together. --json gives them all."
        )
        return
    alone = len(nodes) <= MOST_LINES and not (question.required or question.forbidden)
    if rows := _why_stuck(question, obstacle) if alone else []:
        yield (
            "The lowest node of a DAG that explains one of them, as an arrow or a marriage, "
            "would have all its neighbours along them as parents, and so marry those. But "
            "every node that could be it has two that are not adjacent:"
        )
        yield Table(("node", "neighbours"), rows)
        return
    forced = [(u, v) for u, v in first["forced"]]
    if len(forced) <= MOST_LINES:
        yield (
            "An edge that is not an arrow into one of its ends is explained further down the "
            "DAG: by the opposite arrow, or by a common child. The lowest such explanation "
            "fails for each of these arrows, so all of them are forced:"
        )
        yield Table(("arrow", "otherwise"), list(_why_forced(question, forced)))
    else:
        yield f"They force {len(forced):,} arrows, which --json lists."
    own = [arrow for arrow in forced if arrow[1] == first["node"]]
    fault = _fault(question, _neighbours(question, own), first["node"], own, [])
    yield f"But then {fault}."


def _why_stuck(question: MoralQuestion, edges: Sequence[Arrow]) -> list[tuple[str, str]]:
    """Return two non-adjacent nodes that the edges join to each node, if each has such a pair."""
    near = _neighbours(question, edges)
    rows = []
    for v in filter(near.__contains__, question.graph.nodes):
        others = [a if b == v else b for a, b in edges if v in (a, b)]
        apart = (pair for pair in combinations(others, 2) if pair[1] not in near[pair[0]])
        if not (pair := next(apart, None)):
            return []
        rows.append((spell(v), listed(pair)))
    return rows


def _why_forced(question: MoralQuestion, forced: Sequence[Arrow]) -> Iterator[tuple[str, str]]:
    """Yield each arrow with the faults of the other ways to explain its edge."""
    near = _neighbours(question, forced)
    for u, v in forced:
        faults = ["it is required"]
        if (u, v) not in question.required:
            children = [] if (v, u) in question.required else sorted(near[u] & near[v])
            faults = [_fault(question, near, w, forced, [v, u]) for w in [u, *children][:_SHOWN]]
            if len(children) >= _SHOWN:
                faults.append(f"and so for {len(children) + 1 - _SHOWN} more")
        yield str(Edge(u, "->", v)), "; ".join(faults)


def _neighbours(question: MoralQuestion, arrows: Sequence[Arrow]) -> dict[str, set[str]]:
    near: dict[str, set[str]] = {name: set() for arrow in arrows for name in arrow}
    for a, _, b in question.graph.edges:
        near.get(a, set()).add(b)
        near.get(b, set()).add(a)
    return near


def _fault(
    question: MoralQuestion,
    near: dict[str, set[str]],
    w: str,
    forced: Sequence[Arrow],
    extra: list[str],
) -> str:
    parents = dict.fromkeys(u for u in [*extra, *(u for u, v in forced if v == w)] if u != w)
    for a, b in combinations(parents, 2):
        if b not in near[a]:
            return f"{spell(w)} has the non-adjacent parents {spell(a)} and {spell(b)}"
    u = next(u for u in parents if (u, w) in question.forbidden or (w, u) in question.required)
    fault = "is forbidden" if (u, w) in question.forbidden else "reverses a required arrow"
    return f"{Edge(u, '->', w)} {fault}"
