import pytest

from gdag.asp.solver import Solver
from gdag.deadline import Deadline, OutOfTime

PIGEONS = "{ on }. 1 { at(P, 1..13) } 1 :- P = 1..14, on. :- at(P, H), at(Q, H), P < Q."


def after_an_easy_search():
    solver = Solver(PIGEONS, deadline=Deadline(30))
    on = solver.literal("on")
    assert solver.satisfiable([-on])
    return solver, on


def test_the_bound_holds_after_another_search():
    solver, on = after_an_easy_search()
    assert solver.first_within([on], 400) is None


@pytest.mark.parametrize("conflicts", [10, 400])
def test_the_next_search_keeps_its_deadline_and_has_no_bound(conflicts):
    solver, on = after_an_easy_search()
    solver.first_within([on], conflicts)
    solver.deadline = Deadline(0.2)
    with pytest.raises(OutOfTime):
        solver.first([on])
