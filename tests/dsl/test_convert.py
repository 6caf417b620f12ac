import pickle
import random

import networkx as nx
import pytest

import gdag
from gdag import Graph, InputError, convert, parse
from helpers.diagrams import NAMES, edges_of, random_diagram
from helpers.graphs import random_gdag

RESERVED = ("graph", "node")


@pytest.mark.parametrize("to", ["gdag", "dagitty", "dot"])
def test_a_written_file_loads_back_equal(to):
    rng = random.Random(to)
    for _ in range(300):
        graph = random_diagram(rng, [v for v in NAMES if to != "dagitty" or v not in RESERVED])
        conversion = convert(graph, to)
        assert conversion.losses == ()
        assert parse(conversion, cycles=True) == graph, conversion


def test_tetrad_loads_back_equal_unless_it_reports_a_loss():
    rng, equal = random.Random(1), 0
    for i in range(400):
        graph = random_diagram(rng, NAMES, attributes=i % 4 == 0)
        conversion = convert(graph, "tetrad")
        again = parse(conversion, cycles=True)
        assert (again == graph) == (conversion.losses == ()), conversion
        for part in ("nodes", "edges", "latent", "selected"):
            assert len(getattr(again, part)) == len(getattr(graph, part)), conversion
        equal += again == graph
    assert equal > 50


def test_renaming_for_tetrad_merges_no_nodes():
    conversion = convert(parse('"a b" -> a_b -> "a;b" -> "a,b"'), "tetrad")
    assert len(parse(conversion).nodes) == 4
    assert '"a b" is now' in conversion.losses[0]


def test_graphviz_reads_our_dot_as_the_same_graph():
    pygraphviz = pytest.importorskip("pygraphviz")
    rng = random.Random(2)
    for _ in range(100):
        graph = random_diagram(rng)
        theirs = pygraphviz.AGraph(string=convert(graph, "dot").text)
        # Graphviz keeps a doubled backslash in a name, and draws it as one.
        assert sorted(theirs.nodes()) == sorted(v.replace("\\", "\\\\") for v in graph.nodes)
        assert len(theirs.edges()) == len(graph.edges)
        rewritten = parse(theirs.string(), cycles=True)
        assert (rewritten.edges, rewritten.latent) == (graph.edges, graph.latent)


def test_attributes_that_mean_more_in_dot_are_left_out_and_named():
    conversion = convert(parse("1 [label=x]; 1 -> B [dir=both, style=invis]"), "dot")
    assert parse(conversion) == parse("1 -> B")
    assert conversion.losses[0].endswith("dir, label, style")
    assert pickle.loads(pickle.dumps(conversion)).losses == conversion.losses


def test_the_command_names_losses_on_standard_error_and_in_json(cli, file):
    path = file('A [pos="1,2"]; A -> B\nexpect uninteresting\n')
    run = cli("convert", path, "--to", "tetrad")
    assert (run.status, parse(run.out)) == (0, parse("A -> B"))
    assert "pos" in run.err
    assert "expectations" in run.err
    assert len(cli("convert", path, "--to", "tetrad", "--json").json["losses"]) == 2
    assert cli("convert", path).out.endswith("expect uninteresting\n")
    assert cli("convert", "bell", "--to", "dot").err == ""


def test_the_command_writes_a_file_in_the_format_of_its_extension(cli, file, tmp_path):
    assert cli("convert", file("A -> B -> A"), "-o", tmp_path / "cycle.gv").status == 0
    assert (tmp_path / "cycle.gv").read_text().startswith("digraph")


def test_an_unknown_format_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean dagitty"):
        convert(parse("A"), "daggity")


def test_networkx_gives_back_an_equal_graph():
    rng = random.Random(3)
    for _ in range(200):
        graph = random_diagram(rng)
        assert Graph.from_networkx(graph.to_networkx()) == graph


def test_networkx_finds_the_same_separations():
    rng = random.Random(4)
    for _ in range(30):
        graph = parse(f"{random_gdag(rng, 6)}0 <-> 1 <-> 2")
        theirs = graph.to_networkx()
        queries = [rng.sample(graph.nodes, 3) for _ in range(10)]
        expected = [nx.is_d_separator(theirs, {x}, {y}, {z}) for x, y, z in queries]
        assert graph.separated_many(queries) == expected


def test_a_graph_made_in_networkx_keeps_its_roles_and_positions():
    theirs = nx.DiGraph([(1, 2), ("U", 2), ("V", 2)])
    theirs.nodes["U"]["observed"] = False
    theirs.nodes[1]["pos"] = (0.5, 2)
    graph = Graph.from_networkx(theirs, latent=["V"])
    assert graph == parse('latent U, V; {1 U V} -> 2; 1 [pos="0.5,-2"]')
    assert edges_of(Graph.from_networkx(nx.path_graph(2))) == {"0 -- 1"}
    assert type(gdag.load("verma-pearl-g0").to_networkx()) is nx.Graph


@pytest.mark.parametrize(
    ("theirs", "latent", "words"),
    [
        (nx.DiGraph([(1, "1")]), [], "same name"),
        (nx.DiGraph([("hidden", "A")]), ["hiden"], "did you mean hidden"),
        ([("A", "B")], [], "networkx"),
    ],
)
def test_what_networkx_cannot_give_is_refused(theirs, latent, words):
    with pytest.raises(InputError, match=words):
        Graph.from_networkx(theirs, latent)
