"""Decide morality: reductions first, then turns of guessing and of the rule file.

Guessing gets through large graphs, and its failures add up to a proof that can be checked.
The solver learns from its failures, and so gets through graphs that encode hard problems.
"""

from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Literal

from gdag.deadline import Deadline, OutOfTime
from gdag.errors import BugError, LimitError
from gdag.reasoner.morality.elimination import Elimination
from gdag.reasoner.morality.families import Families
from gdag.reasoner.morality.obstacles import deadlock, find_obstacle, smallest
from gdag.reasoner.morality.problem import Pair, Problem
from gdag.reasoner.morality.search import Proof, Search

Method = Literal["elimination", "forced arrows", "search", "solver"]

_FIRST_RESTARTS = 4
_FIRST_SECONDS = 3.0

_TURN = 1.0
"""The seconds of the solver's first turn. It doubles in each round."""

_HEAVY_TURN = 3.0
"""The same for a graph that has to be grounded anew in each turn."""


@dataclass(frozen=True)
class Decision:
    """A DAG's `arrows`, or none; then `proof` is empty if only the solver says so."""

    method: Method
    arrows: list[Pair] | None
    proof: Proof


def decide(problem: Problem, deadline: Deadline) -> Decision:
    """Return a DAG or a refutation, or raise `OutOfTime`."""
    state = Elimination.reduced(Families(problem, deadline))
    if state.finished:
        return _found("elimination", state)
    if (forced := deadlock(state)) is not None:
        obstacle, _ = find_obstacle(state, forced)
        with suppress(OutOfTime):
            obstacle = smallest(
                Families(problem, deadline.within(deadline.remaining / 2)), obstacle
            )
        return Decision("forced arrows", None, [obstacle])
    search, turn = Search(state), deadline.within(_FIRST_SECONDS)
    while not search.ended and search.restarts < _FIRST_RESTARTS:
        if search.dead_ends and not turn.remaining:
            break
        search.step()
    return _outcome(search) if search.ended else _take_turns(problem, search, deadline)


def decide_by_rules(problem: Problem, deadline: Deadline) -> Decision:
    """Give the whole graph to the rule file, with no reductions."""
    from gdag.reasoner.morality.solving import HEAVY, Remainder

    remainder = Remainder(Elimination(Families(problem, deadline)))
    if remainder.pairs > HEAVY:
        raise LimitError(
            f"without reductions the graph is past the limit of {HEAVY:,} pairs of candidate "
            "parents; leave the reductions on"
        )
    if remainder.solve(deadline):
        return _found("solver", remainder.state)
    return Decision("solver", None, [])


def _take_turns(problem: Problem, finder: Search, deadline: Deadline) -> Decision:
    """Share the time among the solver, the search so far, and a search that aims to refute."""
    from gdag.reasoner.morality.solving import HEAVY, LIGHT, Remainder

    remainder = Remainder(Elimination.reduced(Families(problem, deadline)))
    refuter = finder.refuter(Elimination.reduced(Families(problem, deadline)))
    turn, ended = _TURN, None
    if remainder.pairs > LIGHT:
        turn = _HEAVY_TURN
        ended = _race([refuter, finder], deadline.within(max(3 * turn, deadline.remaining / 2)))
    while ended is None:
        deadline.check()
        moral = None
        if remainder.pairs <= HEAVY:
            with suppress(OutOfTime, MemoryError):
                moral = remainder.solve(deadline.within(turn * max(1, remainder.pairs / LIGHT)))
        if moral:
            return _found("solver", remainder.state)
        if moral is False:
            with suppress(OutOfTime):
                _race([refuter], deadline.within(deadline.remaining / 2))
            if refuter.state.finished:
                raise BugError("the morality rules have no model for a graph that has a DAG")
            return Decision("solver", None, refuter.proof or [])
        turn *= 2
        ended = _race([refuter, finder], deadline.within(turn))
    return _outcome(ended)


def _race(searches: list[Search], pause: Deadline) -> Search | None:
    """Give the searches equal time, and return the first that ends before the pause."""
    spent = dict.fromkeys(searches, 0.0)
    while pause.remaining:
        search, started = min(spent, key=spent.__getitem__), perf_counter()
        search.step()
        if search.ended:
            return search
        spent[search] += perf_counter() - started
    return None


def _outcome(search: Search) -> Decision:
    if search.proof:
        return Decision("search", None, search.proof)
    return _found("search" if search.dead_ends else "elimination", search.state)


def _found(method: Method, state: Elimination) -> Decision:
    return Decision(method, [(u, v) for v, parents in state.parents.items() for u in parents], [])
