import copy
import random
import re
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

import gdag
from gdag.asp.criterion import Criterion, criterion_named
from gdag.deadline import NEVER, Deadline, OutOfTime
from gdag.reasoner.checker import labellings
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.kinds import levelled_table
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.criteria.apply import apply
from gdag.reasoner.enumeration.decide import Decider
from gdag.reasoner.enumeration.packed import encode
from gdag.reasoner.structure import projection
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports import ordered
from gdag.reasoner.supports.search import all_adjacent
from helpers.graphs import all_mdags, mdag

sys.path.insert(0, str(Path(__file__).parents[2]))
from benchmarks.tables.graphs import renumbered
from benchmarks.tables.table import Table, find_marked, known_tables
from benchmarks.tables.walk import recoloured, reshaped, walk

KNOWN = list(known_tables())
SETTLED = [f"open-{number}" for number in (1, 2, 3, 4, 11, 13)]


def checker_labels(graph, table):
    dag = graph.dag
    read = levelled_table.read_table(
        CausalGraph(dag.names, dag.n_observed, dag.edges), table.body(graph)
    )
    return labellings.has_labelling(read, NEVER)


def rules_label(graph, table):
    found = ordered.Labellings(graph, table.levels, table.marked, NEVER).without(table.bars(graph))
    return found is not None


def meets_hlp(graph):
    return apply(criterion_named("hlp"), graph.dag) is not None


def random_table(rng, nodes):
    while True:
        levels = [0, 1]
        for _ in range(rng.randint(0, 2)):
            levels.append(levels[-1] + rng.randint(0, 1))
        entries = [rng.choice([(0, 1), (0, 1, 2), (0, 1, "a", "a", "b")]) for _ in levels]
        rows = [(0,) * nodes, *(tuple(rng.choices(among, k=nodes)) for among in entries[1:])]
        if (table := Table(tuple(rows), tuple(levels))).is_valid():
            return table


@pytest.mark.parametrize("model", SETTLED)
def test_a_listed_table_settles_an_open_model_under_other_names_and_in_a_larger_graph(model):
    graph = gdag.load(model)
    new = dict(zip(graph.nodes, random.Random(model).sample("NOPQRSTUVWXY", 12), strict=False))
    edges = [(new[a], mark, new[b]) for a, mark, b in graph.edges]
    edges += [("in", "->", new["0"]), ("in", "->", new["3"]), (new["4"], "->", "out")]
    larger = gdag.Graph([*new.values(), "in", "out"], edges, latent=map(new.get, graph.latent))
    for each in (graph, larger):
        result = gdag.classify(each, only="levelled-table")
        assert (result.verdict, gdag.verify(result).valid) == ("interesting", True)
        assert "not peer reviewed" in " ".join(str(result).split())


def test_the_witness_of_an_ordered_support_has_the_weights_of_the_theorem():
    p = sorted(map(Fraction, gdag.classify(gdag.load("open-1")).witness["p"]), reverse=True)
    assert [p[0] / each for each in p] == [(4 * 5**5) ** power for power in (0, 1, 2, 4, 8)]


def test_a_small_support_is_preferred_to_a_listed_table():
    facets = [(0, 1), (0, 2, 4), (0, 3, 4), (1, 2), (1, 3), (1, 4), (2, 3)]
    graph = mdag(5, [(0, 1), (0, 4), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4)], facets)
    result = gdag.classify(graph, only=["levelled-table", "support"])
    assert [attempt.outcome for attempt in result.tried] == ["fired", "fired"]
    assert result.criterion == "support"


def test_every_listed_table_is_well_formed_on_pairwise_adjacent_nodes():
    assert len(KNOWN) >= 58
    assert all(table.is_valid() and all_adjacent(graph) for graph, table in KNOWN)


def test_random_tables_on_saturated_graphs_have_a_labelling():
    rng, tried = random.Random(1), 0
    for graph in [*all_mdags(3), *rng.sample(all_mdags(4), 80)]:
        if all_adjacent(own := projection.mdag(graph.dag)) and meets_hlp(graph):
            for table in (random_table(rng, len(own.names)) for _ in range(12)):
                assert checker_labels(own, table), (graph, table)
                tried += 1
    assert tried > 500


def test_the_rule_file_and_the_checker_agree_on_random_tables():
    rng, answers = random.Random(5), Counter()
    for model in ("triangle", "hard-5", "hard-7") * 20:
        graph = projection.mdag(gdag.load(model).dag)
        table = random_table(rng, len(graph.names))
        labelled = checker_labels(graph, table)
        assert labelled == rules_label(graph, table), (model, table)
        answers[labelled] += 1
    assert min(answers[True], answers[False]) > 5


def test_the_listed_tables_have_a_labelling_on_saturated_graphs_in_any_order_of_the_nodes():
    rng = random.Random(2)
    # Both simulate the complete DAG in the order of their nodes.
    saturated = [
        MDAG.of("ABCDE", [(0, 3), (0, 4), (1, 3), (1, 4)], [(0, 1, 2), (2, 3, 4)]),
        MDAG.of("ABCDE", [(0, 2), (0, 3), (0, 4), (1, 4), (2, 4)], [(0, 1), (1, 2, 3), (3, 4)]),
    ]
    for graph in saturated:
        assert meets_hlp(graph)
        for _, table in KNOWN:
            assert checker_labels(renumbered(graph, rng.sample(range(5), 5)), table), table


def test_the_rule_file_and_the_checker_agree_on_altered_tables():
    rng, answers = random.Random(3), Counter()
    small = [(g, t) for g, t in KNOWN if len(t.rows) ** len(g.facets) <= 1_024][:8]
    for graph, table in small:
        for change in (recoloured, recoloured, recoloured, reshaped):
            if (altered := change(table, rng)).is_valid():
                labelled = checker_labels(graph, altered)
                assert labelled == rules_label(graph, altered), (graph, altered)
                answers[labelled] += 1
    assert min(answers[True], answers[False]) > 3


def test_the_table_of_open_2_needs_its_marks():
    graph, table = KNOWN[1]
    rows = tuple(tuple(x if isinstance(x, int) else ord(x) for x in row) for row in table.rows)
    assert not checker_labels(graph, table)
    assert checker_labels(graph, Table(rows, table.levels))


def test_one_letter_in_two_levels_is_two_entries():
    table = Table(((0, 0), ("a", 0), ("a", 1)), (0, 1, 2))
    assert checker_labels(MDAG.of("AB", [(0, 1)], []), table)


def test_a_table_is_refuted_once_for_all_graphs_that_use_it(monkeypatch):
    calls = []
    monkeypatch.setattr(levelled_table, "_refuted", set())
    monkeypatch.setattr(
        levelled_table, "has_labelling", lambda *a: calls.append(a) or labellings.has_labelling(*a)
    )
    for text in ("", "; 4 -> 5", "; 5 -> 0"):
        graph = gdag.parse(gdag.load("open-2").one_line() + text)
        assert gdag.classify(graph, only="levelled-table").verified
    assert len(calls) == 1


def test_the_search_fires_on_no_graph_that_meets_the_hlp_condition():
    fired = Counter()
    for graph in [*all_mdags(3), *random.Random(4).sample(all_mdags(4), 40)]:
        fired[meets_hlp(graph), ordered.find_ordered_support(graph.dag, 3, NEVER) is not None] += 1
    assert fired[True, True] == 0
    assert fired[False, True] > 10


def test_the_search_finds_five_rows_for_open_1_and_what_it_prints_can_be_listed(tmp_path):
    graph = gdag.load("open-1")
    result = gdag.classify(graph, only="ordered-support", timeout=150)
    assert len(result.certificate["levels"]) == 5
    entry = re.search(r"listed\(1,.*?\)\)\)\.", str(result), re.S)[0]
    assert gdag.classify(graph, only=[], rules=listing(tmp_path, entry)).verified


@pytest.mark.parametrize(("outcomes", "settled"), [(4, 0), (5, 1)])
def test_a_census_searches_for_ordered_supports_from_five_outcomes_on(outcomes, settled):
    triangle = encode(projection.mdag(gdag.load("triangle").dag))
    decider = Decider([criterion_named("ordered-support")], True, outcomes)
    assert len(decider.decide([triangle], NEVER)) == settled


def listing(folder, entry):
    header = '%! name = "mine"\n%! proves = "interesting"\n%! certificate = "levelled-table"\n'
    (folder / "mine.lp").write_text(f"{header}{entry}\napplies :- matched(_).\n")
    return folder / "mine.lp"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("; row(0,0, 0,0,0; 1,0, 1,1,1)", "the table has a labelling"),
        ("; row(0,0, 0,0; 1,0, 1,1,1)", "a row has the wrong length"),
        ("; row(0,0, 0,0,0; 1,0, 0,0,0)", "distinct"),
        ("", "the first level"),
    ],
)
def test_a_users_faulty_table_proves_nothing(rows, reason, tmp_path):
    path = listing(tmp_path, f"listed(1, (facet(123){rows})).")
    result = gdag.classify(gdag.parse("latent U; U -> {A B C}"), rules=path)
    assert result.verdict == "uninteresting"
    assert reason in result.claims[0].note


def test_a_search_that_runs_out_of_time_does_not_say_none():
    with pytest.raises(OutOfTime):
        ordered.find_ordered_support(gdag.load("triangle").dag, 5, Deadline(0))


def test_the_longer_searches_find_tables_that_the_checker_refutes():
    graph, _ = KNOWN[1]
    assert not checker_labels(graph, find_marked(graph, (0, 1, 2, 2), (2, 3), NEVER))
    triangle = MDAG.of("ABC", [], combinations(range(3), 2))
    start = Table(((0, 0, 0), (0, 0, 1), (0, 1, 1)), (0, 1, 2))
    assert checker_labels(triangle, start)
    assert not checker_labels(triangle, walk(triangle, start, random.Random(0), Deadline(30)))


@pytest.mark.parametrize(
    ("rule", "text", "reason"),
    [
        (":- _kept(U), _kept(V), U < V, not adjacent(U, V).", "A; B; C; D; E", "separate"),
        (
            ":- arrow(U, V), _stands(U, B), _stands(V, C), not _item(edge(10 * B + C)).",
            "A -> {B C D E}; B -> {C D E}; C -> {D E}; D -> E",
            "lacks an edge",
        ),
        (
            ":- facet(F), 2 { _reaches(F, C) }, not _within(F).",
            "latent U; U -> {A B C D E}",
            "lacks the common cause",
        ),
    ],
)
def test_the_checker_catches_a_fault_in_the_map(rule, text, reason, monkeypatch):
    criterion = criterion_named("levelled-table")
    program = criterion.program()
    assert rule in program
    monkeypatch.setattr(Criterion, "program", lambda _: program.replace(rule, ""))
    with pytest.raises(Rejected, match=reason):
        apply(criterion, gdag.parse(text).dag)


def test_the_checker_catches_a_search_that_misses_a_labelling(monkeypatch):
    monkeypatch.setattr(ordered.Labellings, "without", lambda *_: None)
    criterion = criterion_named("ordered-support")
    file = replace(criterion.file, text=criterion.file.text + "applies.")
    monkeypatch.setattr(ordered, "criterion_named", lambda _: replace(criterion, file=file))
    with pytest.raises(Rejected, match="has a labelling"):
        apply(criterion, gdag.parse("A <-> B").dag)


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("levels", [], "first level"),
        ("levels", [[[0, 0, 0], [1, 1, 1]]], "first level"),
        ("levels", [[["a", 0, 0]], [[1, 1, 1]]], "first level"),
        ("levels", [[[0, 0, 0]], []], "needs a row"),
        ("levels", [[[0, 0, 0]], [[1, 1, 1]], [[1, 1, 1]]], "distinct"),
        ("levels", [[[0, 0, 0]], [[1, 1]]], "length"),
        ("levels", [[[0, 0, 0]], [[1, 1, True]]], "type"),
        ("levels", [[[0, 0, 0]], [[1, 1, 0]]], "has a labelling"),
        ("levels", [[[1, 1, 1]], [[0, 0, 0]]], "witness is not"),
        ("levels", [[[0, 0, 0]], [["a", "a", "a"]]], "ordered support"),
        ("facets", [["A", "B", "C"]], "has a labelling"),
        ("facets", [["A", "B"]], "common cause"),
        ("nodes", ["A", "B", "B"], "twice"),
        ("edges", [["A", "Q"]], "Q"),
    ],
)
def test_a_damaged_certificate_is_rejected(key, value, reason):
    answer = copy.deepcopy(gdag.classify(gdag.load("triangle"), only="ordered-support").to_json())
    answer["certificate"][key] = value
    verification = gdag.verify(answer)
    assert verification.valid is False
    assert reason in verification.reason
