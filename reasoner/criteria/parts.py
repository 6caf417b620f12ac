"""Small parts of a large graph that may already be interesting.

Deleting observed nodes keeps an uninteresting graph uninteresting. So a graph is interesting
if a part of it is, and the parts worth trying are the smallest that fail the HLP condition.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from gdag.dsl.dag import GDAG

MAX_PARTS = 12


def beginnings(dag: GDAG, size: int) -> Iterator[GDAG]:
    """Yield the parts on the first `size` observed nodes, then on twice as many, up to half."""
    order = [v for v in dag.order if v < dag.n_observed]
    while 2 * size <= len(order):
        yield dag.part(order[:size])
        size *= 2


def failing_parts(dag: GDAG, passes: Callable[[GDAG], bool]) -> Iterator[GDAG]:
    """Yield different minimal parts that do not pass, of a graph that does not pass."""

    @cache
    def fails(kept: frozenset[int]) -> bool:
        return len(kept) > 2 and not passes(dag.part(kept))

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
    for allowed in pending:
        if len(seen) > MAX_PARTS:
            return
        if allowed == everything or fails(allowed):
            part = needed(frozenset(), [v for v in order if v in allowed])
            if part not in seen:
                seen.add(part)
                yield dag.part(part)
                pending += [allowed - {v} for v in sorted(part)]
