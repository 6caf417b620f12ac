import json
import random
import re
from contextlib import suppress

import pytest

import gdag
from gdag import GdagError, InputError, parse
from gdag.dsl.formats import read_spec
from helpers.diagrams import edges_of, random_diagram
from helpers.shared import shared

TETRAD = "Graph Nodes:\nA;B;(U);[S];E\n\nGraph Edges:\n1. A --> B dd nl\n2. A <-- U\n3. B --> S\n"
BIF = """// A comment
network "two words" { property "a } brace"; }
variable A { type discrete [ 2 ] { <5, a/b }; }
variable B { type discrete [ 2 ] { yes, no }; }
variable "C c" { type discrete [ 2 ] { yes, no }; }
probability ( A ) { table 0.5, 0.5; }
probability ( B | A, "C c" ) { (<5, yes) 0.1, 0.9; }
probability ( "C c" A ) { table 0.5 0.5 0.5 0.5; }
"""

SAME = [
    ("digraph { a -> b -> c; d }", "a -> b -> c; d"),
    ("strict GRAPH g { a -- {b c} }", "a -- b; a -- c"),
    ('/* a -> z */\n// x\n# y\ndigraph "my g"\n{\na:p:n -> b # c\n}', "a -> b"),
    ("Figure 1\ndigraph { a -> b }", "a -> b"),
    ("digraph { subgraph cluster_x { a -> b; subgraph { b -> c } } }", "a -> b -> c"),
    ("digraph { u -> subgraph s { a -> b }; v -> subgraph s {} }", "{u v} -> {a b}; a -> b"),
    ("digraph { a, b -> c }", "{a b} -> c"),
    ("digraph { a -> b [dir=both] b -> c [dir=back] c -> d [dir=none] }", "a <-> b <- c -- d"),
    ("digraph { a -> b [dir=both, arrowtail=odot, arrowhead=normal] }", "a o-> b"),
    ("digraph { a -> b [dir=both, arrowtail=none, arrowhead=normal] }", "a -> b"),
    ("digraph { a -> b [dir=both arrowtail=odot][arrowhead=odot] }", "a o-o b"),
    ("digraph { a -> b [arrowtail=odot, arrowhead=normal] }", "a o-> b"),
    ("digraph { a -> b [arrowhead=none] }", "a -- b"),
    ("digraph { { edge [dir=both]; a -> b } b -> c }", "a <-> b -> c"),
    ("digraph { edge [dir=both]; a -> b [dir=forward] }", "a -> b"),
    ('digraph { U [observed="no"]; V [observed="yes"]; U -> V }', "latent U; U -> V"),
    ("digraph { a; node [latent=true]; a -> U; V [latent=false] }", "latent U; a -> U; V"),
    ('digraph { node [observed="", label="\\N"]; U [observed=no]; a }', "latent U; a"),
    ("digraph { node [style=dashed]; U [shape=circle] }", "U [shape=circle]"),
    ('digraph { 1 -> 2; 1 [label="Raf"]; 2 [label=<X<SUB>1</SUB>>] }', "Raf -> X1"),
    ('digraph { 1 [label="two\\nlines"] }', '"two lines"'),
    ("digraph { 1 [label=a]; 2 [label=a] }", "1 [label=a]; 2 [label=a]"),
    ('digraph { x [label="Dose"] }', "x [label=Dose]"),
    ('digraph { "a" + "b\\\nc" -> -1.5 }', 'abc -> "-1.5"'),
    ('digraph { a [pos="1,2!"] }', 'a [pos="1,-2!"]'),
    (TETRAD, "latent U; S [selected]; U -> A -> B -> S; E"),
    (TETRAD + "\nGraph Attributes:\nBIC: -3\n", "latent U; S [selected]; U -> A -> B -> S; E"),
    ("Graph Nodes:\na b;c\nGraph Edges:\n1. a b o-o c [o-o]:0.9;\n", '"a b" o-o c'),
    ("graph nodes: A,B\n\ngraph edges:\nA --- B", "A -- B"),
    ("1. A o-> B\n2. B <-> C\n", "A o-> B <-> C"),
    ("A --> B\nB --> C\n", "A -> B -> C"),
    (BIF, 'A -> {B "C c"}; "C c" -> B'),
    ("A B\nB C\n", "A -> B -> C"),
    ("#edges\nA,B\n\nB,C\n", "A -> B -> C"),
    ("A;B\nB;C\n", "A -> B -> C"),
    ("A; B\nC\n", "A; B; C"),
    ("a b\tc\nc\td\n", '"a b" -> c -> d'),
    ("A B {}\nB C {'weight': 2}\n", "A -> B -> C"),
    ("0 1 0.5\n1 2 0.25\n", "0 -> 1 -> 2"),
    ('"","from","to"\n"1","A","B"\n"2","B","C"\n', "A -> B -> C"),
    ("My edges\n\nTarget,Source,w\nB,A,2\n,C,\n", "A -> B [w=2]; C"),
    ("A,<->,B\nB,->,C\n", "A <-> B -> C"),
    ("Source,Target,Type\nA,B,Undirected\nB,C,Directed\n", "A -- B -> C"),
    ('{"nodes": ["A", "B", "C"], "edges": [["A", "B"]]}', "A -- B; C"),
    ('{"edges": [["A", "o->", "B"]]}', "A o-> B"),
    ('{"observed": ["A", "U1"], "edges": [], "facets": [["A", "U1"]]}', "U1_ [u] -> {A U1}"),
]


@pytest.mark.parametrize(("text", "spec"), SAME)
def test_each_format_is_recognised_and_read(text, spec):
    assert parse(text) == parse(spec)
    assert parse("\ufeff\r\n" + text.replace("\n", "\r\n") + "\r\n\r\n") == parse(spec)


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("g.dot", "digraph {\na -> lung-cancer }", 2, "quotes"),
        ("g.dot", "digraph {\na <-> b; b -> c [dir=both] }", 2, "dir=both"),
        ("g.dot", "digraph {\na -> ;\n}", 2, "expected a name"),
        ("g.dot", "\ndigraph {\na -> b\n", 2, "never closed"),
        ("g.dot", 'digraph {\na -> "b\n}', 2, "never closed"),
        ("g.dot", "digraph {a}\ndigraph {b}", 2, "one graph"),
        ("g.dot", "digraf { a -> b }", 1, "digraph"),
        ("g.dot", "digraph {\na -> b [dir=up] }", 2, "forward"),
        ("g.dot", "digraph {\na -> b [style=invis] }", 2, "invisible"),
        ("g.dot", "digraph {\na -> b [arrowtail=normal] }", 2, "dir=both"),
        ("g.dot", "digraph {\n{a b} [latent=true] }", 2, "each node"),
        ("g.dot", "digraph {\nnode -> b }", 2, "keyword"),
        ("g.dot", "digraph {\na [observd=no] }", 2, "did you mean observed"),
        ("g.dot", "digraph {\na -> b\nb -> a }", 3, "cycle"),
        ("g.dot", "digraph " + "{" * 5000, 1, "nested"),
        ("g.txt", TETRAD + "4. A --> Ee\n", 8, "did you mean E"),
        ("g.txt", TETRAD + "4. A ==> E\n", 8, "expected an edge"),
        ("g.txt", TETRAD + TETRAD, 8, "second graph"),
        ("g.txt", "Graph Nodes:\nA;B\n1. A --> B\n", 3, "Graph Edges"),
        ("g.txt", "A --> B --> C\n", 1, "one edge to a line"),
        ("g.bif", BIF.replace("B | A", "B | a"), 7, "did you mean A"),
        ("g.bif", BIF.rpartition("probability")[0], 5, "no table"),
        ("g.bif", BIF[:-3], 8, "never closed"),
        ("g.txt", "regulator,gene\nA,B\nB,C\n", 1, "header"),
        ("g.txt", "blood pressure\nheart rate\n", 1, "header"),
        ("g.csv", "A,B\nB,C,D\n", 2, "not an edge"),
        ("g.csv", "A,B\nfrom,to\nB,C\n", 1, "above the header"),
        ("g.csv", "from,to,type\nA,B,inhibits\n", 2, "inhibits"),
        ("g.gdag", "A B\nB C\n", 1, "quotes"),
        ("g.json", '{"edges":\n[}', 2, "not JSON"),
        ("g.json", '{"edges": [[1, 2]]}', None, "names"),
        ("g.json", '{"separated": true}', None, "no graph"),
        ("g.json", "[" * 100_000, None, "deep"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_faulty_file_gets_a_located_message(file, name, text, line, words):
    with pytest.raises(InputError) as caught:
        gdag.load(file(text, name))
    assert words in str(caught.value)
    assert (caught.value.place.file.endswith(name), caught.value.place.line) == (True, line)


def test_the_json_of_any_graph_is_read_back():
    rng = random.Random(3)
    for _ in range(100):
        graph = random_diagram(rng, attributes=False)
        assert parse(json.dumps({"graph": graph.to_json()}), cycles=True) == graph


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("classify", lambda graph: graph),
        ("project", lambda graph: gdag.project(graph).graph),
        ("skeleton", lambda graph: gdag.skeleton(graph).graph),
    ],
)
def test_what_a_command_prints_as_json_is_a_graph(cli, command, expected):
    assert parse(cli(command, "instrumental", "--json").out) == expected(gdag.load("instrumental"))


def test_a_discovered_pattern_is_a_graph(cli):
    pattern = parse(cli("discover", "--oracle", "bell", "--json").out)
    assert pattern == parse("X o-> A <-> B <-o Y")


def test_mutated_files_raise_nothing_but_our_errors():
    rng = random.Random(4)
    texts = [text for text, _ in SAME] + [spec for _, spec in SAME]
    for _ in range(4000):
        text, other = rng.choice(texts), rng.choice(texts)
        i, j = sorted(rng.choices(range(len(text) + 1), k=2))
        k = rng.randrange(len(other))
        text = text[:i] + other[k : k + rng.randrange(6)] + text[rng.choice([i, i + 1, j]) :]
        with suppress(GdagError):
            graph = read_spec(text, "mutant").graph
            assert parse(gdag.convert(graph), cycles=True) == graph, text


# The counts come from the files' own lines.
@pytest.mark.parametrize(
    ("name", "nodes", "latent", "fault"),
    [
        ("atelectasis_obesity.dagitty", 11, 0, None),
        ("bike_theft.dagitty", 13, 2, None),
        ("car_mpg.dagitty", 20, 0, None),
        ("diabetes_fitted.dagitty", 22, 0, None),
        ("diabetes_pretty.dagitty", 22, 0, None),
        ("ctf_lr91.dot", 12, 0, None),
        ("ctf_oneline.dot", 5, 0, None),
        ("ctf_vaccine_attrs.dot", 5, 0, None),
        ("dowhy_simple.dot", 3, 0, None),
        ("dowhy_temporal.dot", 7, 0, None),
        ("jci_sachs.dot", 18, 0, "cycle: PLCg -> PIP2 -> PIP3 -> PLCg|cycle: PIP"),
        ("tetrad_alarm_truth.txt", 37, 0, None),
        ("tetrad_feedback_network1.txt", 5, 0, "cycle: X1 -> X2 -> X1"),
        ("tetrad_pag_10.txt", 10, 0, "pattern"),
        ("tetrad_sachs_truth.txt", 11, 0, None),
    ],
)
def test_other_peoples_files_load(cli, name, nodes, latent, fault):
    path = shared(f"files/{name}")
    graph = gdag.load(path, cycles=True)
    edges = len(re.findall("->|o-o", path.read_text()))
    assert (len(graph.nodes), len(graph.latent), len(graph.edges)) == (nodes, latent, edges)
    for to in ("gdag", "dagitty", "dot"):
        assert parse(cli("convert", path, "--to", to).out, cycles=True) == graph
    run = cli("project", path)
    assert run.status == (2 if fault else 0)
    assert re.search(fault or "^$", run.err)


def test_our_dot_reader_agrees_with_graphvizs():
    pygraphviz = pytest.importorskip("pygraphviz")
    for path in shared("files").glob("*.dot"):
        theirs = pygraphviz.AGraph(string=path.read_text())
        name = {v: v.attr["label"] if v.isdigit() else v for v in theirs}
        expected = {f"{name[u]} -> {name[v]}" for u, v in theirs.edges()}
        assert edges_of(gdag.load(path, cycles=True)) == expected


@pytest.mark.parametrize("name", ["alarm", "asia"])
def test_a_network_has_the_edges_of_its_edge_list(name):
    assert gdag.load(shared(f"networks/{name}.bif")) == gdag.load(shared(f"networks/{name}.txt"))
