"""Run a method on what the tests found, and put its answer in the user's names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gdag.deadline import Deadline
from gdag.dsl.names import listed
from gdag.dsl.spec import Independence
from gdag.reasoner.discovery import exact
from gdag.reasoner.discovery.knowledge import Knowledge, Stated
from gdag.reasoner.discovery.orientation import Marks, orient
from gdag.reasoner.discovery.reasons import conflicts, explained
from gdag.reasoner.discovery.result import Discovery, Separator
from gdag.reasoner.discovery.skeleton import Given, Pair, Skeleton, pair, unshielded
from gdag.reasoner.structure.graph import Graph


@dataclass(frozen=True)
class Plan:
    """What the user chose, whatever the source of the independences."""

    method: str
    colliders: str
    stated: Stated
    deadline: Deadline


def oriented(skeleton: Skeleton, knowledge: Knowledge, plan: Plan) -> Discovery:
    """Return the answer of "fci" or "ic-star" on a skeleton."""
    names = skeleton.names
    restored = {pair(*arrow) for arrow in knowledge.required} - skeleton.edges
    notes = [
        f"An arrow between {listed(names[v] for v in ends)} is required, and stays, although "
        f"{_statement(names, ends, skeleton.separators[ends][0])}."
        for ends in sorted(restored)
    ]
    skeleton = replace(
        skeleton, edges=skeleton.edges | restored, untested=skeleton.untested | restored
    )
    marks = orient(skeleton, plan.method, plan.colliders, knowledge, plan.deadline)
    notes += conflicts(skeleton, marks, plan.colliders)
    return _discovery(skeleton, marks, notes, knowledge, plan)


def fitted(
    names: Sequence[str],
    weights: exact.Weights,
    p: dict[tuple[Pair, Given], float],
    knowledge: Knowledge,
    plan: Plan,
) -> Discovery:
    """Return the answer of "exact" on weighted tests, whose p-values are `p` if known."""
    skeleton, marks, overruled, ties = exact.best_fit(names, weights, knowledge, plan.deadline)
    notes = []
    if ties > 1:
        notes.append(f"{ties} patterns fit equally well; the marks are those they share.")
    for test in overruled:
        claim = "denies" if weights[test] > 0 else "implies"
        evidence = f"its p-value of {p[test]:.3g}" if p else "the statements"
        notes.append(f"A best fit {claim} {_statement(names, *test)}, against {evidence}.")
    separators = {
        ends: (given, p.get((ends, given))) for ends, (given, _) in skeleton.separators.items()
    }
    return _discovery(replace(skeleton, separators=separators), marks, notes, knowledge, plan)


def _statement(names: Sequence[str], ends: Pair, given: Given) -> Independence:
    return Independence((names[ends[0]],), (names[ends[1]],), tuple(names[v] for v in given))


def _discovery(
    skeleton: Skeleton, marks: Marks, notes: Sequence[str], knowledge: Knowledge, plan: Plan
) -> Discovery:
    names, edges = skeleton.names, []
    for a, b in skeleton.edges:
        if (b, a) in marks.arrowheads:
            a, b = b, a
        start = "<" if (b, a) in marks.arrowheads else "" if (b, a) in marks.tails else "o"
        edges.append((names[a], start + ("->" if (a, b) in marks.arrowheads else "-o"), names[b]))
    separators = [
        Separator(names[x], names[y], tuple([names[v] for v in given]), p)
        for (x, y), (given, p) in sorted(skeleton.separators.items())
        if (x, y) not in skeleton.edges
    ]
    ambiguous = [
        (names[a], names[b], names[c])
        for a, b, c in sorted(unshielded(skeleton.edges, frozenset(), plan.deadline))
        if (a, b, c) not in marks.votes or not marks.votes[a, b, c].side(plan.colliders)
    ]
    return Discovery(
        plan.method,
        Graph(names, edges),
        tuple(explained(names, marks)),
        tuple(separators),
        tuple(notes),
        tuple(ambiguous),
        cut=tuple((names[x], names[y]) for x, y in sorted(skeleton.cut)),
        knowledge=knowledge,
    )
