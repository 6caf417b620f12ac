"""`ask`, and the vocabulary that it shares with criteria."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from pathlib import Path

import networkx as nx
import pytest

import gdag
from gdag.asp.rules import rule_file, shipped
from gdag.errors import GdagError
from gdag.reasoner.user_rules.terms import Term
from gdag.reasoner.user_rules.vocabulary import vocabulary
from helpers.graphs import digraph, powerset, random_gdag
from helpers.shared import shared

BELL = gdag.parse("X -> A <-> B <- Y")


def back_door_sets(graph):
    """Pearl's definition, tried on every set, with networkx."""
    (x,), (y,) = graph.flagged("exposure"), graph.flagged("outcome")
    dag = digraph(graph)
    allowed = set(graph.observed) - {x, y} - nx.descendants(dag, x)
    dag.remove_edges_from(list(dag.out_edges(x)))
    return {frozenset(z) for z in powerset(allowed) if nx.is_d_separator(dag, x, y, z)}


def assert_lists_back_door_sets(graph, rules):
    expected = back_door_sets(graph)
    answers = gdag.ask(graph, rules, limit=0).answers
    assert (len(answers), set(map(frozenset, answers))) == (len(expected), expected)
    least = {z for z in expected if not any(other < z for other in expected)}
    assert set(map(frozenset, gdag.ask(graph, rules, minimal=True).answers)) == least
    return len(expected)


def test_the_tutorial_lists_the_back_door_sets(tutorial):
    rules, rng, counts = tutorial("backdoor.lp"), random.Random(2), set()
    assert len(rules.read_text().splitlines()) < 15
    for _ in range(40):
        graph = random_gdag(rng, 8, hidden=0.15)
        x, y = rng.sample(graph.observed, 2)
        marked = gdag.parse(f"dag {{\n{graph}\n{x} [exposure]\n{y} [outcome]\n}}")
        counts.add(assert_lists_back_door_sets(marked, rules))
    assert 0 in counts
    assert max(counts) > 8


@pytest.mark.parametrize("name", ["bike_theft"])
def test_the_tutorial_works_on_real_dagitty_files(tutorial, name):
    graph = gdag.load(shared(f"files/{name}.dagitty"))
    assert_lists_back_door_sets(graph, tutorial("backdoor.lp"))


def test_independent_agrees_with_networkx():
    rng = random.Random(3)
    for _ in range(15):
        graph = random_gdag(rng, 6)
        (answer,) = gdag.ask(graph, text="#show independent/3.").answers
        assert {atom.arguments for atom in answer} == {
            (x, y, frozenset(z))
            for x, y in permutations(graph.observed, 2)
            for z in powerset(set(graph.observed) - {x, y})
            if nx.is_d_separator(digraph(graph), x, y, z)
        }


def test_names_stay_names(cli, file):
    graph = file('"a\\"). edge(\\"b" -> Λ -> 1')
    rules = '#show p(V, 1, c) : edge(_, V). #show (V,) : edge(V, "Λ").'
    (answer,) = cli("ask", graph, "-e", rules, "--json").json["answers"]
    constant = {"name": "c", "arguments": []}
    atoms = [{"name": "p", "arguments": [name, 1, constant]} for name in ("1", "Λ")]
    assert answer == [['a"). edge("b'], *atoms]
    assert 'p("1", 1, c)' in cli("ask", graph, "-e", rules).out


def test_without_a_show_the_users_own_predicates_are_shown():
    rules = "_child(V) :- edge(_, V). top(V) :- observed(V), not _child(V)."
    assert gdag.ask(BELL, text=rules).answers == ((Term("top", ("X",)), Term("top", ("Y",))),)


def test_a_limit_says_whether_there_are_more():
    rules = "{ pick(V) } :- observed(V)."
    for limit, count, complete in ((5, 5, False), (16, 16, True), (0, 16, True)):
        result = gdag.ask(BELL, text=rules, limit=limit)
        assert (len(result.answers), result.complete) == (count, complete)
    assert gdag.ask(BELL, text=":- node(V).").satisfiable is False


def test_minimal_keeps_both_of_two_answers_that_exclude_each_other():
    rules = "{ a; b }. d :- a. e :- not d. #show d/0. #show e/0."
    assert gdag.ask(BELL, text=rules, minimal=True).answers == ((Term("d"),), (Term("e"),))


def test_only_the_best_answers_of_a_minimize_are_listed():
    rules = """
        { cover(V) } :- observed(V).
        :- adjacent(U, V), not cover(U), not cover(V).
        #minimize { 1, V : cover(V) }. #show V : cover(V).
    """
    assert gdag.ask(BELL, text=rules).answers == (("A", "B"), ("A", "Y"), ("B", "X"))


def test_a_users_rules_cannot_reach_into_a_library():
    honest = 'node_set(s). in_set(("X"; "B"), s). source(q, "X"). #show tied/1. #show connected/2.'
    meddling = """
        _loose(t). _tested(s, "A", "A"). _down(q, "Y"). _up(q, "Y").
        given(Q, "A") :- source(Q, _), Q != q.
        deleted(Q, "A") :- source(Q, _), Q != q.
    """
    for graph in (BELL, gdag.parse("X -> A -> B; A <-> B; Y")):
        assert gdag.ask(graph, text=honest + meddling) == gdag.ask(graph, text=honest)


@pytest.mark.parametrize(
    ("graph", "rules", "cause"),
    [
        ("smoking -> tar", 'mine("smokng").', "1:6.*did you mean smoking"),
        ("smoking -> tar", "p(V) :- edge(smoking, V).", '1:14.*"smoking"'),
        ("A -> B", "p(V) :- node(V), not exposure(V).", "1:22.*no exposure"),
        ("A -> S <- B; S [selected]", "#show inseparable/2.", "selection"),
        ("A -> B", "p(0, a). p(N + 1, f(T)) :- p(N, T), N < 500.", "too deeply"),
    ],
)
def test_a_question_that_does_not_fit_the_graph_is_refused(graph, rules, cause):
    with pytest.raises(GdagError, match=cause):
        gdag.ask(gdag.parse(graph), text=rules)


def test_threads_get_their_own_answers():
    def children(i):
        return gdag.ask(gdag.parse(f"A -> B{i}"), text='#show V : edge("A", V).').answers

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(children, range(12))) == [((f"B{i}",),) for i in range(12)]


def test_the_reference_page_describes_exactly_the_vocabulary():
    page = (Path(__file__).parents[2] / "docs" / "vocabulary.md").read_text(encoding="utf-8")
    described = [
        (section.split()[0], *row)
        for section in page.split("\n## ")[1:]
        for row in re.findall(r"^\| `(.*?)` \| (\*\*yours\*\* )?\| (.*) \|$", section, re.M)
    ]
    assert sorted(described) == sorted(
        (p.library, str(p), "**yours** " * (p.role == "accepts"), p.meaning)
        for p in vocabulary().values()
    )


def names_in(name):
    code = re.sub(r"%.*", "", rule_file(name).text)
    return set(re.findall(r"(?<![\w#])(_?[a-z]\w*)(?=[(/])", code))


def test_the_headers_declare_exactly_the_public_predicates_of_the_libraries():
    used = {word for name in shipped("lib") for word in names_in(name) if word[0] != "_"}
    terms = {"noise", "row", "column", "evidence"}
    assert used - terms == {p.name for p in vocabulary().values()}


def test_the_private_names_of_find_are_not_those_of_a_library():
    ours, theirs = ({w for f in shipped(folder) for w in names_in(f)} for folder in ("find", "lib"))
    assert not {word for word in ours & theirs if word[0] == "_"}


def test_every_predicate_can_be_used_alone():
    for signature, predicate in vocabulary().items():
        if predicate.role != "accepts":
            assert gdag.ask(BELL, text=f"#show {signature}.").satisfiable, signature
