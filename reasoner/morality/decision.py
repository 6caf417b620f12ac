"""Decide morality: reductions first, then turns of guessing and of the rule file.

Guessing gets through large graphs, and its failures add up to a proof that can be checked.
The solver learns from its failures, and so gets through graphs that encode hard problems.
"""

from contextlib import suppress
from dataclasses import dataclass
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
_TURN = 3.0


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
    search, turn = Search(state), deadline.within(_TURN)
    while not search.ended and search.restarts < _FIRST_RESTARTS:
        if search.dead_ends and not turn.remaining:
            break
        search.step()
    if not search.ended and (solved := _take_turns(problem, search, deadline)):
        return solved
    if search.proof:
        return Decision("search", None, search.proof)
    return _found("search" if search.dead_ends else "elimination", state)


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


def _take_turns(problem: Problem, search: Search, deadline: Deadline) -> Decision | None:
    """Return the solver's decision, or None once the search has ended."""
    from gdag.reasoner.morality.solving import HEAVY, LIGHT, Remainder

    remainder = Remainder(Elimination.reduced(Families(problem, deadline)))
    turn = _TURN
    if remainder.pairs > LIGHT:
        _run(search, deadline.within(max(3 * turn, deadline.remaining / 2)))
    while not search.ended:
        deadline.check()
        moral = None
        if remainder.pairs <= HEAVY:
            with suppress(OutOfTime, MemoryError):
                moral = remainder.solve(deadline.within(turn * max(1, remainder.pairs / LIGHT)))
        if moral:
            return _found("solver", remainder.state)
        if moral is False:
            search.refuting = True
            with suppress(OutOfTime):
                _run(search, deadline.within(deadline.remaining / 2))
            if search.state.finished:
                raise BugError("the morality rules have no model for a graph that has a DAG")
            return Decision("solver", None, search.proof or [])
        turn *= 2
        _run(search, deadline.within(turn))
    return None


def _run(search: Search, pause: Deadline) -> None:
    while not search.ended and pause.remaining:
        search.step()


def _found(method: Method, state: Elimination) -> Decision:
    return Decision(method, [(u, v) for v, parents in state.parents.items() for u in parents], [])
