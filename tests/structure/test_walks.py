"""Separation from a kept grounding, and what an answer says beside its verdict."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import networkx as nx
import pytest

import gdag
from gdag.asp.rules import program
from gdag.asp.solver import derive
from gdag.deadline import NEVER
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.structure import walks
from gdag.reasoner.structure.queries import numbered
from helpers.graphs import digraph, random_gdag

MANY = walks.ENOUGH_QUERIES


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    monkeypatch.setattr(walks, "_recent", {})


def with_selection(rng):
    graph = random_gdag(rng, rng.randint(10, 25), density=0.15)
    selected = rng.sample(graph.observed, min(len(graph.observed), rng.randint(0, 2)))
    return gdag.Graph(graph.nodes, graph.edges, latent=graph.latent, selected=selected)


def random_query(rng, graph):
    nodes = [v for v in rng.sample(graph.nodes, len(graph.nodes)) if v not in graph.selected]
    sizes = rng.randint(1, 2), rng.randint(1, 2), rng.randint(0, 3), rng.randint(0, 1)
    return [{nodes.pop() for _ in range(size)} for size in sizes]


def test_the_kept_grounding_agrees_with_clingo_and_networkx_under_deletion_and_selection():
    rng = Random(3)
    for _ in range(25):
        graph = with_selection(rng)
        queries = [random_query(rng, graph) for _ in range(MANY)]
        alone = [gdag.separated(graph, *query) for query in queries[:5]]
        found = graph.separated_many(queries)
        assert isinstance(walks._recent[graph.dag], walks.GroundGraph)
        asked = [numbered(graph.dag, query) for query in queries]
        assert found == walks.ground_together(graph.dag, asked, NEVER)
        assert alone == [gdag.separated(graph, *query) for query in queries[:5]]
        for (x, y, given, deleted), answer in zip(queries, found, strict=True):
            network = nx.restricted_view(digraph(graph), deleted, [])
            assert answer == nx.is_d_separator(network, x, y, given | graph.selected)


def test_a_cut_edge_is_as_good_as_absent():
    rng = Random(4)
    for _ in range(60):
        graph = random_gdag(rng, 9, density=0.3)
        x, y, given, _ = query = [*random_query(rng, graph)[:3], ()]
        dag = graph.dag
        cut = rng.sample(dag.edges, len(dag.edges) // 3)
        facts = numbered(dag, query).facts(0) + "".join(f"cut_edge(0,{u},{v})." for u, v in cut)
        network = digraph(graph)
        network.remove_edges_from((dag.names[u], dag.names[v]) for u, v in cut)
        opened = derive(program("queries/separated"), numbered_facts(dag), facts)["open"]
        assert (not opened) == nx.is_d_separator(network, x, y, given)


def test_queries_of_any_shape_and_number_keep_their_order():
    graph = gdag.parse("Aa -> B -> C")
    shapes = [("Aa", "C"), ["Aa", {"C"}, ("B",)], ("Aa", "C", (), ["B"]), ("C", "B", "Aa")]
    assert graph.separated_many(iter(shapes * 1100)) == [False, True, True, False] * 1100
    lazy = [(iter(["Aa"]), {"C": 1}.keys(), iter(["B"])) for _ in range(MANY)]
    assert graph.separated_many(lazy) == [True] * MANY
    assert graph.separated_many([]) == []


@pytest.mark.parametrize(
    ("query", "named"),
    [
        (("A", "Z"), "no node Z"),
        (("A", "B", ["A"]), "A is both"),
        (("A", "B", "C", "C"), "C is both"),
        (("A", ()), "each side"),
        (("A", "S"), "selected"),
        (("A", "B", (), "S"), "selected"),
        (("A", [["B"]]), "text"),
        (("A", 3), "text"),
        ("AB", "a query is"),
        (("A",), "a query is"),
        (7, "a query is"),
    ],
)
def test_one_bad_query_among_many_is_named(query, named):
    graph = gdag.parse("A -> S <- B; C; S [selected]")
    with pytest.raises(gdag.InputError, match=named):
        graph.separated_many([("A", "B")] * MANY + [query])


def test_groundings_are_kept_within_the_bound(monkeypatch):
    monkeypatch.setattr(walks, "MAX_KEPT", 500)
    graphs = [gdag.parse(" -> ".join(f"v{i}" for i in range(n))) for n in (20, 21, 22, 23, 200)]
    for graph in graphs[:4]:
        graph.separated_many([("v0", "v2")] * MANY)
    assert 0 < sum(len(ground.rules) for ground in walks._recent.values()) <= 500
    assert graphs[3].dag in walks._recent
    assert graphs[4].separated_many([("v0", "v2", "v1")] * MANY) == [True] * MANY
    assert not isinstance(walks._recent[graphs[4].dag], walks.GroundGraph)


def test_threads_share_a_grounding():
    rng = Random(5)
    graph = with_selection(rng)
    batches = [[random_query(rng, graph) for _ in range(MANY)] for _ in range(12)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(graph.separated_many, batches))
    assert found == list(map(graph.separated_many, batches))


def test_a_long_ladder_and_a_long_zigzag_are_answered():
    """Quadratic work on either would take minutes and many gigabytes."""
    ladder = gdag.Graph((), [(f"V{i}", "->", f"V{i + k}") for i in range(15_000) for k in (1, 2)])
    assert len(gdag.separated(ladder, "V0 _||_ V15000 | V7500").path) == 7_502
    n = 2_000
    zigzag = gdag.Graph((), [(f"u{i + k}", "->", f"c{i}") for i in range(n) for k in (0, 1)])
    given = [f"c{i}" for i in range(n)]
    queries = [("u0", f"u{n}", given), ("u0", f"u{n}", given[1:])] * MANY
    assert zigzag.separated_many(queries) == [False, True] * MANY


def test_an_adjusted_node_that_is_not_given_is_named(cli, file):
    text = "dag {\nward [adjusted]\nflu -> ward\nfall -> ward\n}"
    path = file(text, "adjusted.txt")
    assert "marks ward as adjusted" in cli("separated", path, "flu _||_ fall").out
    answer = cli("separated", path, "flu _||_ fall", "--json").json
    assert (answer["separated"], answer["adjusted_not_given"]) == (True, ["ward"])
    assert "adjusted" not in cli("separated", path, "flu _||_ fall | ward").out
    spec = file("ward [adjusted]; flu -> ward <- fall; flu _||_ fall")
    assert "not given: ward" in gdag.run(spec).answers[0].answer


def test_a_given_node_below_a_deleted_one_is_named(file):
    text = "A -> W -> M -> Z; W -> B; C -> B"
    answer = gdag.separated(gdag.parse(text), "A _||_ B | Z, C", deleted="W")
    assert (answer.separated, answer.below_deleted) == (True, ("Z",))
    assert "descends from a deleted node" in str(answer)
    assert gdag.separated(gdag.parse(text), "A _||_ B | C", deleted="W").below_deleted == ()
    assert "node: Z" in gdag.run(file(f"{text}; A _||_ B | Z deleting W")).answers[0].answer


def test_run_answers_many_separations_together_and_stops_at_its_timeout(file):
    chain = " -> ".join(f"v{i}" for i in range(300))
    spec = file("\n".join([chain, *(f"expect v0 _||_ v299 | v{i}" for i in range(1, 299))]))
    assert gdag.run(spec).passed
    late = gdag.run(spec, timeout=0)
    assert {(answer.holds, answer.answer, answer.met) for answer in late.answers} == {
        (None, "unknown", False)
    }


def test_run_answers_separations_on_any_graph_that_separated_takes(file):
    assert gdag.run(file("latent M; M [card=2]; A -> M -> B; C; expect A _||_ C")).passed
