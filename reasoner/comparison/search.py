"""Search for a small support that H produces and G does not, guided by counterexamples.

This is the search of `supports/search.py`, with proposals that must have a model in H.
"""

from gdag.asp.rules import program
from gdag.deadline import Deadline
from gdag.reasoner.comparison.direction import (
    Direction,
    DirectionAnswer,
    other_facts,
    parts,
    with_constants,
)
from gdag.reasoner.comparison.supports import by_support
from gdag.reasoner.supports.counterexamples import Counterexamples
from gdag.reasoner.supports.search import Proposer, Size

# The stored tables hold all that a search could find on four nodes with up to five outcomes.
_FEWEST_NODES = 5
_MOST_NODES = 6
_MOST_OUTCOMES = 4


def by_small_support(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by a support of three or four outcomes, on five or six of the nodes."""
    for outcomes in range(3, _MOST_OUTCOMES + 1):
        for part in parts(direction, _MOST_NODES, deadline):
            if len(part.names) >= _FEWEST_NODES and (found := search(part, outcomes, deadline)):
                return with_constants(direction, part, found)
    return None


def search(direction: Direction, outcomes: int, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by a support on all the nodes, with up to this many outcomes."""
    g, h = direction.g, direction.h
    in_g, in_h = (Counterexamples(g.dag.observed, graph, outcomes, deadline) for graph in (g, h))
    if not in_h.sizes:
        return None
    in_h_too = program("comparison/produced"), other_facts(h), in_h.facts(in_h.sizes[-1])
    proposer = Proposer(g.dag, Size(outcomes), False, deadline, *in_h_too)
    while (proposal := proposer.solver.first()) is not None:
        roots = [(v, i, j) for v, i, j in proposal["root"]]
        rows = proposer.outcomes({(v, i, j) for v, i, j in proposal["same"]})
        confused = in_g.against(roots)
        if confused is None:
            if found := by_support(direction, sorted(set(rows)), deadline):
                return found
            confused = set(proposer.triples).difference(roots)
        proposer.require_some_root(confused, rows)
    return None
