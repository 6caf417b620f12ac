"""Every function takes its graph in any form, and a graph knows its nodes' relatives."""

import random

import networkx as nx
import pytest

import gdag

TEXT = "latent U; Z -> X -> Y; U -> {X Y}"

QUESTIONS = {
    "classify": lambda g: gdag.classify(g).criterion,
    "gap": lambda g: gdag.gap(g).gap,
    "check": lambda g: gdag.check(g, "Y = Z; X = 0").in_C,
    "compare": lambda g: gdag.compare(g, "Z <-> X -> Y; X <-> Y").equivalent,
    "support": lambda g: gdag.support(g, ["000", "011"]).feasible,
    "prove": lambda g: gdag.prove(g, "I(Z:X,Y) <= H(X)").proved,
    "inequalities": lambda g: len(gdag.inequalities(g).inequalities),
    "separated": lambda g: gdag.separated(g, "Z _||_ Y | X").separated,
    "separated_many": lambda g: gdag.separated_many(g, [("Z", "Y", (), "X")]),
    "independencies": lambda g: gdag.independencies(g).to_json()["independencies"],
    "project": lambda g: gdag.project(g).facets,
    "skeleton": lambda g: gdag.skeleton(g).edges,
    "moralize": lambda g: len(gdag.moralize(g).edges),
    "discover": lambda g: gdag.discover(oracle=g).to_json()["edges"],
    "structures": lambda g: str(gdag.structures(g, limit=2)),
    "ask": lambda g: str(gdag.ask(g, text="#show V : observed(V).")),
    "facts": lambda g: gdag.facts(g).count("edge"),
    "convert": lambda g: gdag.convert(g, "dagitty").count("->"),
    "draw": lambda g: gdag.draw(g, format="tikz").format,
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_form_of_a_graph_gets_the_same_answer(name, file):
    graph, question, path = gdag.parse(TEXT), QUESTIONS[name], file(TEXT)
    forms = ["instrumental", TEXT, path, str(path), graph.to_networkx(), gdag.project(graph)]
    assert [question(form) for form in forms] == [question(graph)] * len(forms)


@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.parametrize("wrong", [3, b"A -> B", {"A": "B"}])
def test_a_wrong_type_of_graph_is_named(name, wrong):
    with pytest.raises(gdag.InputError, match=type(wrong).__name__):
        QUESTIONS[name](wrong)


def test_the_command_line_takes_a_graph_written_out(cli):
    assert cli("classify", "X -> A <-> B <- Y", "--json").json["verdict"] == "interesting"
    assert cli("moral", "A--B--C--D--A", "--json").json["moral"] is False
    assert "closes a cycle" in cli("classify", "A -> B -> A").err
    assert "no file or model" in cli("moral", "graphs--old/a.gdag").err


def test_a_pair_is_an_arrow():
    assert gdag.Graph(edges=[("A", "B")]) == gdag.parse("A -> B")


def test_relatives_are_those_of_networkx():
    rng = random.Random(0)
    oracle = nx.gnp_random_graph(12, 0.3, seed=0)
    order = rng.sample([f"V{i}" for i in range(12)], 12)
    oracle = nx.DiGraph((order[min(edge)], order[max(edge)]) for edge in oracle.edges)
    graph = gdag.Graph.from_networkx(oracle)
    for v in oracle:
        assert set(graph.parents(v)) == set(oracle.predecessors(v))
        assert set(graph.children(v)) == set(oracle.successors(v))
        assert set(graph.ancestors(v)) == nx.ancestors(oracle, v)
        assert set(graph.descendants(v)) == nx.descendants(oracle, v)
    with pytest.raises(gdag.InputError, match="no node W"):
        graph.parents("W")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bell", "X -> A <-> B <- Y"),
        ("instrumental", "Z -> X -> Y; X <-> Y"),
        ("triangle", "A <-> B <-> C <-> A"),
        ("evans", "A <-> B <-> C; B -> {A C}"),
        ("verma", "A -> B -> C -> D; B <-> D"),
        ("front-door", "X -> M -> Y; X <-> Y"),
        ("bell-3", "latent L; L -> {A B C}; X -> A; Y -> B; Z -> C"),
        ("hlp-1", "B -> C -> D; C <-> D"),
        ("hlp-2", "B -> E <-> D <- C"),
        ("hlp-8", "D <-> E <-> F <-> D"),
    ],
)
def test_the_well_known_models_have_their_letters(name, text):
    assert gdag.project(name) == gdag.project(text)


def test_a_numbered_family_of_models_is_one_row(cli):
    lines = cli("models").out.splitlines()
    assert [line.split()[:3] for line in lines if "hard-" in line] == [["hard-1", "to", "hard-7"]]
