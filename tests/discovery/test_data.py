"""Discovery from tables."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import gdag
from gdag.reasoner.discovery.falsify import falsify
from helpers.graphs import digraph, random_mdag
from helpers.shared import shared

Y_SHAPE = gdag.parse("A -> C <- B; C -> D")
Y_PATTERN = "A o-> C; B o-> C; C -> D"


def linear(graph, rows, seed=0):
    rng, dag, values = np.random.default_rng(seed), digraph(graph), {}
    for v in nx.topological_sort(dag):
        causes = (rng.uniform(0.5, 1) * values[u] for u in dag.predecessors(v))
        values[v] = sum(causes, rng.normal(size=rows))
    return {v: values[v] for v in graph.observed}


def words(rows=3000):
    rng = np.random.default_rng(1)
    a, b = rng.integers(2, size=(2, rows))
    c = (a | b) ^ (rng.random(rows) < 0.1)
    d = c ^ (rng.random(rows) < 0.2)
    return {v: np.array(["no", "yes"])[x] for v, x in zip("ABCD", (a, b, c, d), strict=True)}


def mixed():
    data = linear(gdag.parse("A -> C <- B"), 3000)
    noise = np.random.default_rng(2).logistic(size=3000)
    return data | {"D": np.where(2 * data["C"] + noise > 0, "high", "low")}


@pytest.mark.parametrize("method", ["fci", "ic-star", "exact"])
@pytest.mark.parametrize(
    ("data", "tests"),
    [
        (linear(Y_SHAPE, 2000), ["fisher-z"]),
        (words(), ["g2"]),
        (mixed(), ["fisher-z", "residual"]),
    ],
)
def test_each_kind_of_table_gives_the_true_pattern(data, tests, method):
    found = gdag.discover(data, method=method)
    assert found.pattern.one_line() == Y_PATTERN
    assert found.to_json()["data"]["tests"] == tests
    assert [s[:3] for s in found.separators] == [
        ("A", "B", ()),
        ("A", "D", ("C",)),
        ("B", "D", ("C",)),
    ]
    assert all(s.p >= 0.01 for s in found.separators)
    assert [mark.rule for mark in found.marks] == ["collider"] * 2 + ["noncollider"] * 2


def test_the_command_reads_a_file_and_calls_its_marks_estimates(cli, file):
    frame = pd.DataFrame(words()).assign(id=range(3000), site="north")
    frame.loc[:99, "B"] = None
    path = file(frame.to_csv(sep=";"), "data.csv")
    assert cli("discover", path, "--json").json["edges"] == [
        edge.split() for edge in Y_PATTERN.split("; ")
    ]
    text = " ".join(cli("discover", path).out.split())
    for phrase in ("estimate", "G²", "100 in B", "id is an identifier", "site is constant"):
        assert phrase in text


def test_counts_stand_for_rows():
    counts = pd.DataFrame(words()).value_counts().reset_index()
    assert gdag.discover(counts).separators == gdag.discover(words()).separators


@pytest.mark.parametrize("batch", [15, 1000])
@pytest.mark.parametrize("p", ["1/4", "0.25"])
def test_a_distribution_is_read_exactly(cli, file, monkeypatch, batch, p):
    monkeypatch.setattr("gdag.dsl.delimited._BATCH", batch)
    rows = "".join(f"{a},{b},{a | b},{p}\n" for a, b in product((0, 1), repeat=2))
    found = cli("discover", file("A,B,C,p\n" + rows), "--json").json
    assert (found["edges"], found["data"]) == ([["A", "o->", "C"], ["B", "o->", "C"]], None)


def test_a_separator_beyond_the_neighbours_is_found_in_data():
    graph = gdag.parse("X <-> U; U -> Y; Y <-> V; V -> X; Z -> U; Z -> V")
    found = gdag.discover(linear(graph, 200_000))
    assert ("X", "Y", ("U", "V", "Z")) in [s[:3] for s in found.separators]
    assert found.pattern == gdag.discover(oracle=graph).pattern


def noisy(seed, size=9):
    """A sample so small that its tests contradict each other."""
    data = linear(random_mdag(random.Random(seed), size, 0.35), 300, seed)
    if seed % 3 == 1:
        data = {v: np.digitize(x, np.quantile(x, [0.5])) for v, x in data.items()}
    return data | ({"twin": data["0"]} if seed % 4 == 3 else {})


@pytest.mark.parametrize(
    "options", [{}, {"method": "ic-star", "colliders": "conservative"}, {"method": "exact"}]
)
def test_neither_order_nor_names_matter_and_no_mark_closes_a_cycle(options):
    conflicts = 0
    for seed in range(12):
        data = noisy(seed, 4 if "exact" in options.values() else 9)
        names = random.Random(seed).sample(list(data), len(data))
        found = gdag.discover(data, **options)
        other = gdag.discover({f"v{i}": data[v][::-1] for i, v in enumerate(names)}, **options)
        back = [(names[int(a[1:])], mark, names[int(b[1:])]) for a, mark, b in other.edges]
        assert gdag.Graph(names, back) == found.pattern
        causes = nx.DiGraph([(a, b) for a, mark, b in found.edges if mark == "->"])
        causes.add_nodes_from(names)
        for mark in found.marks:
            assert mark.mark == "tail" or not nx.has_path(causes, mark.at, mark.other)
        conflicts += len(found.conflicts)
    assert conflicts


def test_marks_that_would_close_a_cycle_are_reported_and_left_out():
    edges = [{*pair} for pair in ("AB", "BC", "CA", "PA", "QB", "RC", "Ap", "Bq", "Cr")]
    after = dict(zip("ABC", "BCA", strict=True))
    parent = dict(zip("PQRpqr", "ABCABC", strict=True))
    lines = []
    for x, y in combinations("ABCPQRpqr", 2):
        if {x, y} not in edges:
            given = parent[y] if after[parent[y]] == x else ""
            lines.append(f"{x} _||_ {y} | {given}")
    found = gdag.discover(statements=lines)
    assert not [edge for edge in found.edges if edge.mark == "->"]
    assert any("cycle" in conflict for conflict in found.conflicts)


def test_disagreeing_separators_leave_a_triple_open():
    for method in ("fci", "exact"):
        found = gdag.discover(statements="A _||_ C; A _||_ C | B", method=method)
        assert found.pattern.one_line() == "A o-o B; B o-o C"
        assert found.ambiguous == (("A", "B", "C"),)
        assert found.conflicts


def test_too_little_data_is_no_answer():
    with pytest.raises(gdag.InputError, match="too few rows"):
        gdag.discover(linear(Y_SHAPE, 6))
    data = linear(Y_SHAPE, 2000) | {"E": [0.1, 0.7, 0.4] + [None] * 1997}
    found = gdag.discover(data)
    assert found.untested == tuple((v, "E") for v in "ABCD")
    assert all(mark == "o-o" for _, mark, b in found.edges if b == "E")


def test_an_edge_is_named_if_the_rows_are_too_few_to_condition():
    alike = np.repeat([0, 1, 2], 20)
    every = np.array([*product(range(3), repeat=3)]).T
    found = gdag.discover({v: np.r_[alike, every[i]] for i, v in enumerate("ABC")})
    assert found.cut == tuple(combinations("ABC", 2))
    assert "may be spurious" in str(found)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rare", [False, True])
def test_screening_on_part_of_the_rows_changes_no_answer(monkeypatch, rare):
    data = mixed() | ({"E": np.eye(1, 3000)[0] * 0.5} if rare else {})
    options = {"numeric": ["E"] * rare}
    monkeypatch.setattr("gdag.reasoner.data.statistics.additive._MOST_LINES", 3)
    whole = gdag.discover(data, **options)
    monkeypatch.setattr("gdag.reasoner.data.statistics.screening._SIZES", (100, 700))
    assert gdag.discover(data, **options).to_json() == whole.to_json()


def test_collinear_columns_are_named():
    data = linear(Y_SHAPE, 500)
    assert "A, B and S are collinear" in str(gdag.discover(data | {"S": data["A"] + data["B"]}))
    rounded = {v: x.round(2) for v, x in (data | {"S": data["A"] + data["B"]}).items()}
    assert gdag.discover(rounded).data.collinear == (("A", "B", "S"),)
    assert gdag.discover(words() | {"E": words()["A"] == "no"}).data.collinear == (("A", "E"),)


@pytest.mark.parametrize("make", [dict, pl.DataFrame])
def test_names_that_polars_takes_for_patterns_are_just_names(make):
    data = dict(zip(["*", "^B$", "^.*$", "D"], words().values(), strict=True))
    assert ("^.*$", "->", "D") in gdag.discover(make(data)).edges


def test_a_listing_of_independences_gives_its_graphs_pattern():
    found = gdag.discover(statements=gdag.independencies(Y_SHAPE))
    assert found.pattern.one_line() == Y_PATTERN


def test_a_limit_on_depth_is_reported():
    found = gdag.discover(linear(Y_SHAPE, 2000), depth=0)
    assert ("A", "D") in found.cut


def test_running_out_of_time_is_unknown(cli):
    run = cli("discover", "--oracle", "bell", "--timeout", "0", "--json")
    assert (run.status, run.json["edges"]) == (0, None)
    assert gdag.discover(words(), timeout=0).pattern is None


def test_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(gdag.discover, [words()] * 3))
    assert {result.pattern.one_line() for result in found} == {Y_PATTERN}


@pytest.mark.parametrize(("kind", "test"), [("continuous", "fisher-z"), ("discrete", "auto")])
def test_the_sachs_tables_give_mostly_published_edges(cli, kind, test):
    knowledge = shared("files/tetrad_sachs_tiers.knowledge.txt")
    table = shared(f"files/sachs.{kind}.tsv")
    found = cli("discover", table, "--knowledge", knowledge, "--test", test, "--json")
    published = {
        frozenset((a, b)) for a, _, b in gdag.load(shared("files/tetrad_sachs_truth.txt")).edges
    }
    edges = {frozenset((a, b)) for a, _, b in found.json["edges"]}
    assert len(edges & published) >= len(published) / 2
    assert "cd3_cd28" in found.json["unused"]


def test_the_default_finds_the_strongest_links_in_the_continuous_sachs_table():
    found = gdag.discover(shared("files/sachs.continuous.tsv"))
    published = {
        frozenset((a, b)) for a, _, b in gdag.load(shared("files/tetrad_sachs_truth.txt")).edges
    }
    edges = {frozenset((a, b)) for a, _, b in found.edges}
    links = ["raf mek", "erk akt", "pka erk", "pkc p38", "plc pip2", "pip3 pip2"]
    assert {frozenset(link.split()) for link in links} <= edges & published
    # Pairs drawn at random would be published at the rate 20 in 55.
    assert len(edges & published) / len(edges) > len(published) / 55


def test_data_reject_a_wrong_graph_and_not_the_true_one():
    data = linear(Y_SHAPE, 2000)
    assert falsify(Y_SHAPE, data).rejected is False
    wrong = falsify(gdag.parse("A -> C -> B; C -> D"), data)
    worst = wrong.implications[0]
    assert (wrong.rejected, str(worst.statement)) == (True, "A _||_ B | C")
    assert worst.corrected == pytest.approx(3 * worst.outcome.p, abs=0)


@pytest.mark.parametrize(("most", "tests"), [(4, 4), (3, 3)])
def test_each_minimal_separator_is_tested_unless_there_are_too_many(monkeypatch, most, tests):
    monkeypatch.setattr("gdag.reasoner.discovery.falsify.MAX_STATEMENTS", most)
    chain = gdag.parse("A -> B -> C -> D")
    found = falsify(chain, linear(chain, 500))
    assert (len(found.implications), found.every) == (tests, most == 4)


def test_a_graph_that_cannot_be_tested_is_neither_rejected_nor_passed(cli, file):
    table = file(pd.DataFrame(words()).assign(D=lambda frame: frame.C).to_csv(), "data.csv")
    found = cli("falsify", file(Y_SHAPE.to_dsl()), table, "--json").json
    assert found["rejected"] is None
    assert found["tests"][-1]["reason"].endswith("C determines D")
    run = cli("falsify", file("A -> E"), table)
    assert (run.status, "no column E" in run.err) == (2, True)
