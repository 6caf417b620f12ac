"""Decide, in each direction, whether one graph produces every distribution that another does.

>>> from gdag import parse
>>> compare(parse("A -> B"), parse("A <-> B")).equivalent
True
>>> found = compare(parse("latent U; U -> {A B C}"), parse("A <-> B <-> C <-> A"))
>>> found.first_simulates_second, found.second_simulates_first
(True, False)
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from gdag.asp.children import bounded
from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.errors import Undecided
from gdag.reasoner.comparison.direction import Direction
from gdag.reasoner.comparison.methods import both_directions
from gdag.reasoner.comparison.result import Comparison
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.supports.result import hidden_causes

T = TypeVar("T")

_NO_RENAMING = (
    "The observed names differ, and there were too many ways to match them. Give the nodes that "
    "correspond the same names."
)


def compare(first: GraphLike, second: GraphLike, *, timeout: float = DEFAULT_TIMEOUT) -> Comparison:
    """Return whether each graph simulates the other, with a checked certificate for each answer.

    Observed nodes are matched by name. If the names differ, the answer is for the renaming
    that brings the graphs closest.
    """
    deadline = Deadline(timeout)
    first, second = as_graph(first), as_graph(second)
    a, b = mdag(first.dag), mdag(second.dag)
    if len(a.names) != len(b.names):
        result = Comparison(first, second, same_skeleton=False, same_independencies=False)
        confirm(result.to_json())
        return result
    if a.names == b.names:
        forward = Direction(a, b, hidden_causes(first), hidden_causes(second))
        return both_directions(Comparison(first, second), forward, deadline)
    return _closest(Comparison(first, second), a, b, deadline)


def _closest(blank: Comparison, a: MDAG, b: MDAG, deadline: Deadline) -> Comparison:
    """Compare under each promising renaming. "Not equivalent" then holds under all of them."""
    from gdag.reasoner.comparison import renaming

    def under(matching: renaming.Matching, deadline: Deadline) -> Comparison:
        names = {b.names[w]: a.names[v] for w, v in sorted((w, v) for v, w in enumerate(matching))}
        causes = {
            u: {names[v] for v in children if v in names}
            for u, children in hidden_causes(blank.second).items()
        }
        direction = Direction(
            a, renaming.matched(a, b, matching), hidden_causes(blank.first), causes
        )
        return both_directions(replace(blank, renaming=names), direction, deadline)

    def look(search: Callable[[MDAG, MDAG, Deadline], T]) -> T:
        share = deadline.within(deadline.remaining / 3)
        return bounded(search, a, b, deadline=share, steps=6 ** min(len(a.names), 20))

    try:
        if (matching := look(renaming.isomorphism)) is not None:
            return under(matching, deadline)
        may_be_equivalent = look(renaming.may_share_skeleton)
    except Undecided:
        return replace(blank, note=_NO_RENAMING)
    matchings: list[renaming.Matching] = []
    complete = False
    with suppress(Undecided):
        matchings, complete = look(renaming.nested_skeletons)
    results: list[Comparison] = []
    for matching in matchings or [renaming.by_names(a, b)]:
        if results and not deadline.remaining:
            complete = False
            break
        last = len(results) + 1 >= len(matchings)
        results.append(
            under(matching, deadline if last else deadline.within(deadline.remaining / 3))
        )
        simulated = results[-1].first_simulates_second or results[-1].second_simulates_first
        if results[-1].equivalent or (simulated and not may_be_equivalent):
            return results[-1]
    best = max(results, key=_closeness)
    if may_be_equivalent and not complete and best.equivalent is False:
        return replace(blank, note=_NO_RENAMING)
    return best


def _closeness(result: Comparison) -> tuple[bool, int, int]:
    both = [result.first_simulates_second, result.second_simulates_first]
    return result.equivalent is None, both.count(True), both.count(None)
