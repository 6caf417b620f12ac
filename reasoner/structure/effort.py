"""Count the work of a projection beforehand, since grounding cannot be interrupted."""

from collections.abc import Sequence

from gdag.dsl.dag import GDAG
from gdag.errors import LimitError

MAX_STEPS = 5_000_000


def cheapest_direction(dag: GDAG) -> str:
    """Return the facts under which `projection.lp` grounds in few steps, or refuse the graph.

    Many edges into a chain of latent nodes are cheap only backwards, and many out of it only
    forwards.
    """
    if len(dag.edges) ** 2 <= MAX_STEPS:
        return ""
    tops = {f for f in dag.latent if not any(u in dag.latent for u in dag.parents[f])}
    if _within_limit(dag, dag.order, dag.parents, tops):
        return ""
    if _within_limit(dag, dag.order[::-1], dag.children, set()):
        return "_backwards."
    raise LimitError(
        f"the canonical projection is past the limit of {MAX_STEPS:,} steps: too many pairs of "
        "nodes are joined through latent ones"
    )


def _within_limit(
    dag: GDAG, order: Sequence[int], before: Sequence[Sequence[int]], tops: set[int]
) -> bool:
    """Grow the hidden paths in one direction, keeping only their far ends."""
    ends: dict[int, set[int]] = {}
    latent, steps = dag.latent, 0
    for v in order:
        parts = [ends[u] if u in latent else {u} for u in before[v]]
        steps += sum(map(len, parts))
        if steps > MAX_STEPS:
            return False
        if v in tops:
            parts.append({v})
        if v in latent:
            ends[v] = parts[0] if len(parts) == 1 else set().union(*parts)
    return True
