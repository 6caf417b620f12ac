"""Small parts of a large graph that may already be interesting.

Deleting observed nodes keeps an uninteresting graph uninteresting. So a graph is interesting
if a part of it is, and the parts worth trying are the smallest that fail the HLP condition.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from gdag.asp.children import bounded
from gdag.asp.criterion import criterion_named
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import Undecided
from gdag.reasoner.criteria.apply import grounding_steps

SMALL = 6
"""On more observed nodes than this, a part is tried before the whole graph."""

MAX_PARTS = 12
_BEGINNING = 30


def early_part(dag: GDAG, deadline: Deadline) -> Iterator[GDAG]:
    """Yield a failing part among a large graph's first nodes, if any, which spares it the rest."""
    order = _order(dag)
    size = _BEGINNING
    with suppress(Undecided):
        while 2 * size <= len(order):
            if _fails(start := dag.part(order[:size]), deadline):
                yield next(failing_parts(start, deadline), start)
                return
            size *= 2


def failing_parts(dag: GDAG, deadline: Deadline) -> Iterator[GDAG]:
    """Yield different minimal failing parts of a graph that fails, while the time lasts."""

    @cache
    def fails(kept: frozenset[int]) -> bool:
        return len(kept) > 2 and _fails(dag.part(kept), deadline)

    def needed(kept: frozenset[int], candidates: Sequence[int]) -> frozenset[int]:
        """Return a minimal subset of the candidates that fails together with `kept`."""
        if fails(kept):
            return frozenset()
        if len(candidates) == 1:
            return frozenset(candidates)
        early, late = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        from_late = needed(kept.union(early), late)
        return from_late | needed(kept | from_late, early)

    everything = frozenset(dag.observed)
    order = _order(dag)
    seen = {everything}
    pending = [everything]
    with suppress(Undecided):
        for allowed in pending:
            if len(seen) <= MAX_PARTS and (allowed == everything or fails(allowed)):
                part = needed(frozenset(), [v for v in order if v in allowed])
                if part not in seen:
                    seen.add(part)
                    yield dag.part(part)
                    pending += [allowed - {v} for v in sorted(part)]


def _order(dag: GDAG) -> list[int]:
    """Return the observed nodes, roughly parents first, so that the early ones show structure.

    A root waits for its first child, and a copy of two earlier nodes goes last.
    """
    place = {v: i for i, v in enumerate(dag.order)}
    seen: Counter[object] = Counter()
    key = {}
    for v in dag.order:
        parents, children = tuple(dag.parents[v]), tuple(dag.children[v])
        due = place[v] if parents else min(map(place.__getitem__, children), default=place[v])
        key[v] = seen[parents, children] > 1, due, place[v]
        seen[parents, children] += 1
    return sorted(dag.observed, key=key.__getitem__)


def _fails(part: GDAG, deadline: Deadline) -> bool:
    return not bounded(_meets_hlp, part, deadline=deadline, steps=grounding_steps(part))


def _meets_hlp(dag: GDAG, deadline: Deadline) -> bool:
    rules = criterion_named("hlp").program()
    return Solver(rules, numbered_facts(dag), deadline=deadline).satisfiable()
