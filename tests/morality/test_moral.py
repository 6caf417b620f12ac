import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import networkx as nx
import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.morality import decision, solving
from gdag.reasoner.morality.orientations import orientations
from gdag.reasoner.morality.problem import NumberedGraph
from helpers.graphs import powerset
from helpers.morality import (
    dags_by_moral_graph,
    disguised,
    moral_edges,
    random_clauses,
    random_moral_edges,
    satisfiable,
    undirected,
)
from helpers.shared import shared

SQUARE = "a -- b -- d -- c -- a"


def explains(answer, graph):
    dag = nx.DiGraph(answer.dag)
    dag.add_nodes_from(graph.nodes)
    wanted = nx.Graph([(a, b) for a, _, b in graph.edges])
    return nx.is_directed_acyclic_graph(dag) and nx.utils.edges_equal(
        nx.moral_graph(dag).edges, wanted.edges
    )


def names(arrows):
    return [(str(u), str(v)) for u, v in arrows]


@pytest.mark.parametrize("reductions", [True, False])
def test_the_published_counts_of_unlabelled_moral_graphs(reductions):
    counts = Counter()
    for graph in nx.graph_atlas_g()[1:]:
        answer = gdag.moral(undirected(graph, graph.edges), reductions=reductions)
        counts[len(graph)] += answer.moral
        assert answer.verified or not reductions
    # Li, Korb and Allison. The benchmark has the labelled counts.
    assert [counts[n] for n in range(1, 8)] == [1, 2, 4, 10, 28, 109, 598]


def test_the_rule_file_decides_the_papers_examples_and_all_graphs_of_seven_nodes(monkeypatch):
    verdicts, solve = [], solving.Remainder.solve_within

    def watched(*arguments):
        verdicts.append(solve(*arguments))
        return verdicts[-1]

    monkeypatch.setattr(solving.Remainder, "solve_within", watched)
    graphs = [gdag.load(f"verma-pearl-g{i}") for i in range(5)]
    graphs += [gdag.reduce([[1, 2, 3], [-1, -2, 3], [-1, -2, -3]])]
    graphs += [undirected(graph, graph.edges) for graph in nx.graph_atlas_g()[1:]]
    answers = [gdag.moral(graph) for graph in graphs]
    assert {(answer.method, answer.verified) for answer in answers} == {("solver", True)}
    assert [answer.moral for answer in answers] == verdicts


def test_the_search_takes_a_small_graph_on_which_the_solver_stalls(monkeypatch):
    monkeypatch.setattr(decision, "_FIRST_CONFLICTS", 1)
    for clauses in ([[1], [-1]], [[1, 2], [-1, 2], [1, -2]]):
        answer = gdag.moral(gdag.reduce(clauses))
        assert (answer.moral, answer.verified) == (satisfiable(clauses), True)
        assert answer.method != "solver"


def test_exactly_the_moral_graphs_of_all_dags_on_five_nodes_are_moral():
    for edges in powerset(combinations(range(5), 2)):
        graph = undirected(range(5), edges)
        answer = gdag.moral(graph)
        assert answer.moral == (frozenset(edges) in dags_by_moral_graph(5))
        assert not answer.moral or explains(answer, graph)


def test_required_and_forbidden_arrows_agree_with_a_list_of_all_dags():
    rng, verdicts = random.Random(1), Counter()
    for edges, dags in rng.sample(sorted(dags_by_moral_graph(5).items(), key=str), 300):
        arrows = [rng.choice([(u, v), (v, u)]) for u, v in sorted(edges) for _ in range(2)]
        required = set(rng.sample(arrows, min(len(arrows), rng.randint(0, 3))))
        forbidden = set(rng.sample(arrows, min(len(arrows), rng.randint(0, 5)))) - required
        expected = {dag for dag in dags if required <= dag and not forbidden & dag}
        graph = undirected(range(5), edges)
        options = {"required": names(required), "forbidden": names(forbidden)}
        for reductions in (True, False):
            answer = gdag.moral(graph, reductions=reductions, **options)
            assert answer.moral == bool(expected)
            assert not expected or frozenset((int(a), int(b)) for a, b in answer.dag) in expected
            assert ("solver alone" in str(answer)) == (not expected and not reductions)
        listed = orientations(graph, limit=10, **options)
        assert listed.count == len(expected)
        assert len(set(listed.dags)) == min(10, len(expected))
        assert set(listed.dags) <= {tuple(sorted(names(dag))) for dag in expected}
        verdicts[bool(expected)] += 1
    assert min(verdicts.values()) > 60


def test_the_search_and_the_rules_agree_on_graphs_that_need_guesses(monkeypatch):
    monkeypatch.setattr(decision, "SMALL", 0)
    rng, methods = random.Random(2), Counter()
    for _ in range(60):
        n = rng.randint(10, 18)
        edges = set(random_moral_edges(rng, n, lambda _: rng.randint(2, 3), window=8))
        edges ^= set(rng.sample(list(combinations(range(n), 2)), rng.randint(0, 1)))
        graph = undirected(range(n), edges)
        required = names(rng.sample(sorted(edges), rng.randint(0, 1)))
        answer = gdag.moral(graph, required=required)
        assert answer.verified
        assert answer.moral == gdag.moral(graph, required=required, reductions=False).moral
        methods[answer.method, answer.moral] += 1
    assert methods["elimination", True]
    assert methods["forced arrows", False]


@pytest.mark.parametrize("seed", range(4))
def test_the_solver_takes_over_from_a_search_that_stalls(monkeypatch, seed):
    monkeypatch.setattr(decision, "SMALL", 0)
    monkeypatch.setattr(decision, "_FIRST_RESTARTS", 0)
    rng = random.Random(seed)
    clauses = random_clauses(rng, 3, 6, sizes=(1, 2))
    reduction = gdag.reduce(clauses)
    answer = gdag.moral(disguised(rng, reduction.nodes, reduction.edges)[0])
    assert (answer.moral, answer.method, answer.verified) == (satisfiable(clauses), "solver", True)


@pytest.mark.parametrize("seed", range(6))
def test_the_searches_decide_what_is_too_large_for_the_solver(monkeypatch, seed):
    monkeypatch.setattr(decision, "_FIRST_RESTARTS", 0)
    for limit in ("SMALL", "QUICK", "MAX_PAIRS"):
        monkeypatch.setattr(decision, limit, 0)
    rng = random.Random(seed)
    clauses = random_clauses(rng, 3, 5, sizes=(1, 2))
    reduction = gdag.reduce(clauses)
    answer = gdag.moral(disguised(rng, reduction.nodes, reduction.edges)[0])
    assert (answer.moral, answer.verified) == (satisfiable(clauses), True)
    assert answer.method != "solver"


def test_a_no_without_a_proof_says_so_and_does_not_verify(monkeypatch):
    monkeypatch.setattr(decision, "SMALL", 0)
    monkeypatch.setattr(decision, "_FIRST_RESTARTS", 0)
    monkeypatch.setattr(decision, "_alternate", lambda searches, pause: None)
    answer = gdag.moral(gdag.reduce([[1], [-1]]))
    assert (answer.moral, answer.verified) == (False, False)
    assert "solver alone" in str(answer)
    assert "solver alone" in gdag.verify(answer).reason
    assert gdag.verify(answer).valid is False


def test_large_programs_are_solved_in_a_child_process(monkeypatch):
    monkeypatch.setattr(solving, "QUICK", 0)
    graph = gdag.load("verma-pearl-g4")
    assert explains(gdag.moral(graph, reductions=False), graph)


def test_the_obstacle_is_the_small_part_that_cannot_be_explained():
    tail = "; ".join(f"{v} -- t{v}1 -- t{v}2 -- {v}" for v in "abcd")
    ladder = "; ".join(f"x{i} -- x{i + 1} -- y{i + 1} -- y{i} -- x{i + 1}" for i in range(40))
    answer = gdag.moral(gdag.parse(f"{SQUARE}; {tail}; {ladder}; x0 -- a"))
    assert answer.obstacle == (("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"))
    assert "b and c" in str(answer)


def test_the_reason_names_the_arrows_that_are_in_the_way():
    text = str(gdag.moral(gdag.parse("a -- b -- c"), required=[("a", "b"), ("c", "b")]))
    assert "b has the non-adjacent parents a and c" in text
    text = str(gdag.moral(gdag.parse("a -- b"), forbidden=[("a", "b"), ("b", "a")]))
    assert "a -> b is forbidden" in text


@pytest.mark.parametrize(
    ("n", "parents", "window"), [(3000, 4, None), (300, 5, 15), (60, 20, None)]
)
def test_moral_graphs_of_random_dags_are_recognised(n, parents, window):
    rng = random.Random(n)
    edges = random_moral_edges(rng, n, lambda _: rng.randint(1, parents), window)
    answer = gdag.moral(undirected(range(n), edges))
    assert moral_edges((int(a), int(b)) for a, b in answer.dag) == edges


@pytest.mark.parametrize("name", ["alarm", "hepar2", "munin", "polzer", "win95pts"])
def test_published_networks_are_moral_once_moralised(name):
    graph = gdag.moralize(gdag.load(shared(f"networks/{name}.txt"))).graph
    assert explains(gdag.moral(graph), graph)


def test_exponentially_many_cliques_are_never_listed():
    # 2^40 maximal cliques, and no node that could be a sink until some are added.
    party = [(u, v) for u, v in combinations(range(80), 2) if u // 2 != v // 2]
    sides = [(v, 80 + v % 2) for v in range(80)]
    assert gdag.moral(undirected((), party)).moral is False
    graph = undirected((), party + sides)
    answer = gdag.moral(graph)
    assert explains(answer, graph)
    assert "web" not in answer.tests


def test_running_out_of_time_is_unknown():
    graph = gdag.reduce(random_clauses(random.Random(0), 60, 260))
    for timeout in (0, 0.3):
        started = time.process_time()
        answer = gdag.moral(graph, timeout=timeout)
        assert (answer.moral, answer.dag, answer.verified) == (None, None, False)
        assert time.process_time() - started < 5
        assert str(answer).startswith("unknown")
        assert gdag.verify(answer).valid is False


def test_threads_get_the_same_answers():
    graphs = [gdag.load(f"verma-pearl-g{i}") for i in range(5)] * 4
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda graph: gdag.moral(graph, reductions=False).moral, graphs)
    assert list(found) == [False, True, True, False, True] * 4


def test_a_graph_without_nodes_is_moral():
    assert decision.decide(NumberedGraph.of(0, []), NEVER).arrows == []


def test_the_dags_of_all_graphs_on_four_nodes_are_all_543_dags():
    graphs = [undirected(range(4), edges) for edges in powerset(combinations(range(4), 2))]
    assert sum(orientations(graph, listing=False).count for graph in graphs) == 543


def test_separate_parts_multiply_and_a_long_count_gives_a_lower_bound():
    assert orientations(undirected((), [(i, -i) for i in range(1, 71)])).count == 2**70
    found = orientations(undirected((), combinations(range(12), 2)), limit=2, timeout=0.5)
    assert (found.count, len(found.dags)) == (None, 2)
    assert "at least" in str(found)


def test_the_command_prints_a_dag_that_verifies(cli, file):
    run = cli("moral", "verma-pearl-g1", "--require", "a", "b", "--forbid", "d", "b", "--json")
    assert run.json["moral"] is True
    assert ["a", "b"] in run.json["dag"]
    assert cli("verify", file(run.out, "answer.json")).status == 0
    assert cli("moral", "verma-pearl-g1", "--count", "--json").json["orientations"]["count"] == 4
    assert cli("moral", "verma-pearl-g0", "--list").out.startswith("not moral")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["bell"], "moralize"),
        ([], "GRAPH"),
        (["verma-pearl-g1", "--require", "a", "e"], "a -> e"),
        (["verma-pearl-g1", "--forbid", "a", "zz"], "zz"),
        (["verma-pearl-g1", "--forbid", "a", "a"], "itself"),
        (["verma-pearl-g1", "--forbid", "a", "b", "--require", "a", "b"], "both"),
        (["verma-pearl-g1", "--timeout", "-1"], "timeout"),
        (["verma-pearl-g1", "--list", "--limit", "-1"], "-1"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, words):
    run = cli("moral", *arguments)
    assert run.status == 2
    assert words in run.err
