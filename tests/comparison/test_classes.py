from itertools import permutations

import networkx as nx
import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.comparison import sorting, tables
from gdag.reasoner.structure.projection import mdag


@pytest.fixture(scope="module")
def three():
    return gdag.classes(3)


def test_three_nodes_have_the_fifteen_published_classes(three):
    # Ansanelli, Wolfe and Spekkens (2025) count 15 classes among these 72 graphs.
    assert (three.total, three.at_least, three.at_most, three.open_pairs) == (72, 15, 15, ())
    assert sum(found.size for found in three.classes) == 72


def test_the_order_runs_from_the_complete_graph_to_the_empty_one(three):
    order = nx.DiGraph(three.order)
    (top,), (bottom,) = (
        [v for v, d in degrees if not d] for degrees in (order.in_degree, order.out_degree)
    )
    assert [len(three.classes[i - 1].simplest.edges) for i in (top, bottom)] == [3, 0]
    assert sorted(nx.transitive_reduction(order).edges) == list(three.order)
    for (i, a), (j, b) in list(permutations(enumerate(three.classes, 1), 2))[::7]:
        assert gdag.compare(a.simplest, b.simplest).first_simulates_second is nx.has_path(
            order, i, j
        )


def test_the_command_draws_the_order(cli, tmp_path):
    found = cli(
        "census", "--observed", 2, "--classes", "--picture", tmp_path / "o.svg", "--json"
    ).json
    assert [found[key] for key in ("total", "at_least", "at_most", "order")] == [4, 2, 2, [[2, 1]]]
    assert "no edges" in (tmp_path / "o.svg").read_text(encoding="utf-8")


def test_the_bounds_hold_when_time_runs_out():
    found = gdag.classes(3, timeout=0)
    assert (found.at_least, found.at_most, found.complete, found.order) == (1, 72, False, None)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--observed", 5, "--classes"], "up to 4"),
        (["--observed", 0, "--classes"], "1 or more"),
        (["--nodes", 4, "--classes"], "--nodes"),
        (["--observed", 3, "--classes", "--out", "folder"], "--out"),
        (["--observed", 4, "--classes", "--picture", "o.svg"], "up to 3"),
        (["--observed", 3, "--picture", "o.svg"], "--classes"),
    ],
)
def test_what_cannot_be_done_is_refused(cli, arguments, named):
    run = cli("census", *arguments)
    assert run.status == 2
    assert named in run.err


def test_a_faulty_index_splits_no_class(monkeypatch):
    graphs = dict(enumerate(mdag(gdag.parse(f"A {mark} B").dag) for mark in ("->", "<-", "<->")))
    right = tables.produced
    monkeypatch.setattr(tables, "produced", lambda g: (right(g) ^ bool(g.facets))[:3])
    assert list(sorting.sorted_by_tables(graphs, NEVER)) == [[0, 1, 2]]
