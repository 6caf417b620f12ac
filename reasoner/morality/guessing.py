"""Choose the parents of an undecided node, and say how risky the choice is.

Nothing here affects a verdict, only how soon it is reached.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gdag.reasoner.morality.elimination import MarkedElimination

STRATEGIES = 3
"""The number of ways to measure risk. Each fails on graphs that another gets through."""

_STARTS = 6


class Guess(NamedTuple):
    """The parents that a node gives up, and the risk in doing so."""

    denied: set[int]
    risk: float


def guess(state: MarkedElimination, v: int, missed: Mapping[int, int], strategy: int) -> Guess:
    """Choose a clique that explains many edges. `missed` counts dead ends by denied parent."""
    families, unexplained = state.families, state.unexplained
    families.deadline.check()
    around, own = families.problem.around, unexplained[v]
    useful, pool = state.useful(v), families.pool(v, own)
    base = own.union(families.completion(v, pool) or ())
    pool = pool.intersection(useful, *[around[a] for a in base - own])
    # An edge matters more at a node that has few others, since that node may go next.
    weight = {a: (1 + missed.get(a, 0)) / len(unexplained[a]) for a in useful}

    def worth(nodes: set[int]) -> float:
        return sum(weight[a] * len(unexplained[a] & nodes) for a in nodes & useful)

    order = sorted(pool - base, key=lambda a: -weight[a] * len(unexplained[a] & pool))
    cliques = [base]
    for start in order[:_STARTS]:
        if all(start not in clique for clique in cliques):
            clique, left = base | {start}, pool & around[start]
            for a in order:
                if a in left:
                    clique.add(a)
                    left &= around[a]
            cliques.append(clique)
    gain, family = max(((worth(c), c) for c in reversed(cliques)), key=lambda pair: pair[0])
    loss = worth(useful) - gain
    rivals = len(pool - family) + loss / (1 + loss)
    return Guess(useful - family, (rivals, loss, -len(own) / len(useful))[strategy])
