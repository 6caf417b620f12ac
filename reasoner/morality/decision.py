"""Decide morality: a small graph by the rule file, a large one by reductions and guesses.

Guessing gets through large graphs, and its failures add up to a proof that can be checked.
The solver learns from its failures, so it also takes turns on graphs that encode hard problems.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import comb
from time import perf_counter
from typing import Literal

from gdag.asp.children import QUICK
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import BugError, LimitError, Undecided
from gdag.reasoner.morality.elimination import MarkedElimination
from gdag.reasoner.morality.families import Families
from gdag.reasoner.morality.obstacles import find_obstacle, smallest, stuck_arrows
from gdag.reasoner.morality.problem import Ends, NumberedGraph
from gdag.reasoner.morality.search import CaseTree, ParentSearch
from gdag.reasoner.morality.solving import MAX_PAIRS, Remainder

Method = Literal["elimination", "forced arrows", "search", "solver"]

SMALL = 1_200
"""The rule file takes about 10 ms for so many pairs in all the nodes' closed neighbourhoods."""

_FIRST_CONFLICTS = 1_000
"""A few small graphs take the solver seconds to refute, and the search a moment."""

_FIRST_RESTARTS = 4
_FIRST_SECONDS = 3.0

_TURN = 1.0
"""The seconds of the solver's first turn. It doubles in each round."""

_LONG_TURN = 3.0
"""The same for a graph that has to be grounded anew in each turn."""

_DISAGREEMENT = "the morality rules have no model for a graph that has a DAG"


@dataclass(frozen=True)
class DagOrCases:
    """A DAG's `arrows`, or none; then `proof` is empty if only the solver says so."""

    method: Method
    arrows: list[Ends] | None
    proof: CaseTree


def decide(problem: NumberedGraph, deadline: Deadline) -> DagOrCases:
    """Return a DAG or a refutation, or raise `Undecided`."""
    if sum(comb(len(nodes), 2) for nodes in problem.around) > SMALL:
        return _decide_by_search(problem, deadline)
    whole = Remainder(MarkedElimination(Families(problem, deadline)), "morality/stuck")
    moral = whole.solve_within(_FIRST_CONFLICTS, deadline)
    if moral:
        return _found("solver", whole.state)
    searched = _decide_by_search(problem, deadline)
    if moral is None:
        return searched
    if searched.arrows is not None:
        raise BugError(_DISAGREEMENT)
    return DagOrCases("solver", None, searched.proof)


def _decide_by_search(problem: NumberedGraph, deadline: Deadline) -> DagOrCases:
    state = MarkedElimination.reduced(Families(problem, deadline))
    if state.finished:
        return _found("elimination", state)
    if (forced := stuck_arrows(state)) is not None:
        obstacle, _ = find_obstacle(state, forced)
        with suppress(OutOfTime):
            obstacle = smallest(
                Families(problem, deadline.within(deadline.remaining / 2)), obstacle
            )
        return DagOrCases("forced arrows", None, [obstacle])
    search, turn = ParentSearch(state), deadline.within(_FIRST_SECONDS)
    while not search.ended and search.restarts < _FIRST_RESTARTS:
        if search.dead_ends and not turn.remaining:
            break
        search.step()
    return _outcome(search) if search.ended else _take_turns(problem, search, deadline)


def decide_by_rules(problem: NumberedGraph, deadline: Deadline) -> DagOrCases:
    """Give the whole graph to the rule file, with no reductions."""
    remainder = Remainder(MarkedElimination(Families(problem, deadline)))
    if remainder.pairs > MAX_PAIRS:
        raise LimitError(
            f"without reductions the graph is past the limit of {MAX_PAIRS:,} pairs of candidate "
            "parents; leave the reductions on"
        )
    if remainder.solve(deadline):
        return _found("solver", remainder.state)
    return DagOrCases("solver", None, [])


def _take_turns(problem: NumberedGraph, finder: ParentSearch, deadline: Deadline) -> DagOrCases:
    """Share the time among the solver, the search so far, and a search that aims to refute."""
    remainder = Remainder(MarkedElimination.reduced(Families(problem, deadline)))
    refuter = finder.refuter(MarkedElimination.reduced(Families(problem, deadline)))
    turn, ended = _TURN, None
    if remainder.pairs > QUICK:
        turn = _LONG_TURN
        ended = _alternate(
            [refuter, finder], deadline.within(max(3 * turn, deadline.remaining / 2))
        )
    while ended is None:
        deadline.check()
        moral = None
        if remainder.pairs <= MAX_PAIRS:
            with suppress(Undecided, MemoryError):
                moral = remainder.solve(deadline.within(turn * max(1, remainder.pairs / QUICK)))
        if moral:
            return _found("solver", remainder.state)
        if moral is False:
            with suppress(OutOfTime):
                _alternate([refuter], deadline.within(deadline.remaining / 2))
            if refuter.state.finished:
                raise BugError(_DISAGREEMENT)
            return DagOrCases("solver", None, refuter.proof or [])
        turn *= 2
        ended = _alternate([refuter, finder], deadline.within(turn))
    return _outcome(ended)


def _alternate(searches: list[ParentSearch], pause: Deadline) -> ParentSearch | None:
    """Give the searches equal time, and return the first that ends before the pause."""
    spent = dict.fromkeys(searches, 0.0)
    while pause.remaining:
        search, started = min(spent, key=spent.__getitem__), perf_counter()
        search.step()
        if search.ended:
            return search
        spent[search] += perf_counter() - started
    return None


def _outcome(search: ParentSearch) -> DagOrCases:
    if search.proof:
        return DagOrCases("search", None, search.proof)
    return _found("search" if search.dead_ends else "elimination", search.state)


def _found(method: Method, state: MarkedElimination) -> DagOrCases:
    return DagOrCases(method, [(u, v) for v, parents in state.parents.items() for u in parents], [])
