"""Small parts of a large graph that may already be interesting.

Deleting observed nodes keeps an uninteresting graph uninteresting. So a graph is interesting
if a part of it is, and the parts worth trying are the smallest that fail the HLP condition.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from gdag.asp.criterion import criterion_named
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.errors import Undecided
from gdag.reasoner.criteria.apply import find_in_time

SMALL = 6
"""On more observed nodes than this, a part is tried before the whole graph."""

MAX_PARTS = 12
_BEGINNING = 30


def early_part(dag: GDAG, deadline: Deadline) -> Iterator[GDAG]:
    """Yield a failing part among a large graph's first nodes, if any, which spares it the rest."""
    order = [v for v in dag.order if v < dag.n_observed]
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
    order = [v for v in dag.order if v in everything]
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


def _fails(part: GDAG, deadline: Deadline) -> bool:
    return find_in_time(criterion_named("hlp"), part, deadline) is None
