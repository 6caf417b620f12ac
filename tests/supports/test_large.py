"""Supports whose conflict hides among many rows, or whose model needs many values."""

from itertools import product
from random import Random

import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.structure.projection import mdag as projected
from gdag.reasoner.supports.growth import Growth
from gdag.reasoner.supports.problem import Problem
from gdag.reasoner.supports.suspects import Suspects
from helpers.graphs import mdag, powerset


def test_a_conflict_of_many_rows_is_found():
    # A separate SAT encoding also finds that this support is infeasible.
    graph = mdag(4, [(0, 2), (0, 3), (1, 2), (1, 3)], [(0, 1), (0, 3), (1, 2)])
    words = ["0122", "0202", "0012", "1100", "1202", "0000", "1022", "1111", "0111", "1211"]
    rows = [tuple(map(int, word)) for word in [*words, "1220", "1221", "1222"]]
    assert gdag.support(graph, rows).feasible is False


@pytest.mark.parametrize("seed", range(4))
def test_the_local_search_never_leaves_the_support(seed):
    dag = mdag(4, [(0, 1), (1, 2), (2, 3), (0, 3)], [(0, 1), (1, 2, 3)][: 1 + seed % 2]).dag
    rows = Random(seed).sample(list(product(range(3), repeat=4)), 50)
    growth = Growth(Problem(dag, projected(dag), rows, NEVER), NEVER)
    for _ in range(8):
        if growth.missing():
            growth.step()
        if len(growth.missing()) < len(rows):
            model = growth.model()
            assert (model.leaving, model.missing()) == (0, growth.missing())
    assert len(growth.missing()) < len(rows) or seed % 2 == 0


def test_the_support_of_a_model_with_many_values_is_feasible():
    rng, rows = Random(1), set()
    tables = [{} for _ in range(4)]

    def respond(v, *seen):
        return tables[v].setdefault(seen, rng.randrange(4))

    for s, t, u in product(range(5), repeat=3):
        a = respond(0, s, t)
        b = respond(1, a, t, u)
        rows.add((a, b, c := respond(2, b, s, u), respond(3, a, c, u)))
    graph = mdag(4, [(0, 1), (1, 2), (0, 3), (2, 3)], [(0, 2), (0, 1), (1, 2, 3)])
    assert len(rows) > 50
    assert gdag.support(graph, sorted(rows)).feasible is True


def test_suspects_are_rows_that_no_model_gives_together():
    rng = Random(2)
    for _ in range(50):
        suspects, missing = Suspects(7), [rng.sample(range(7), 2) for _ in range(4)]
        for rows in missing:
            suspects.add(rows)
        for size in (2, 3):
            meeting = [
                s for s in powerset(range(7)) if len(s) == size and all(s & {*m} for m in missing)
            ]
            found = suspects.untried(size)
            assert set(found) in meeting if meeting else found is None
