"""Files from other tools are read as those tools mean them, or refused by name."""

import random

import networkx as nx
import pytest

import gdag
from gdag import InputError, parse
from helpers.graphs import random_gdag

GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="n" for="node" attr.name="name" attr.type="string"/>
  <key id="l" for="node" attr.name="latent" attr.type="boolean"><default>true</default></key>
  <graph edgedefault="directed">
    <node id="n0"><data key="n">U</data></node>
    <node id="n1"><data key="n">a b</data><data key="l">false</data></node>
    <edge source="n0" target="n1"/>
  </graph>
</graphml>
"""
GML = """graph [
 directed 1
 node [ id 0 label "rain" ]
 node [ id 1 label "mud" ]
 edge [ source 0 target 1 ]
]
"""
SAME = [
    (GML, "rain -> mud"),
    (GML.replace("directed 1", ""), "rain -- mud"),
    (
        'Creator "igraph"\nVersion 1\n' + GML.replace("label", "name").replace(" [", "\n["),
        "rain -> mud",
    ),
    ('graph[directed 1 node[id "U" observed "no" graphics[x 1]] node[id "y"]]', "latent U; y"),
    (GML.replace("mud", "gadoue é 泥"), 'rain -> "gadoue é 泥"'),
    (GRAPHML, 'latent U; U -> "a b"'),
    ("[rain][mud|rain][slip|mud:rain]\n", "rain -> {mud slip}; mud -> slip"),
    ('[1] "[b|a][a]"', "a -> b"),
    ("strict digraph { a -> b; a -> b [dir=both] }", "a <-> b"),
    ("strict digraph { a -> b; edge [dir=both]; a -> {b c} }", "c <-> a -> b"),
    ("strict graph { a -- b; b -- a [dir=forward] }", "a -> b"),
    ("digraph { a -> b [key=k]; a -> b [key=k, dir=both] }", "a <-> b [key=k]"),
    ("digraph { a -> b; a -> b [dir=both] }", "a -> b; a <-> b"),
    ('digraph { a -> b [label="<-"] // <->\n}', 'a -> b [label="<-"]'),
    ('"from","to"\n"a","b"\n"c",NA\n"d",NA\n', "a -> b; c; d"),
    ("a,b\nb,c\nd,NaN\n", "a -> b -> c; d"),
    ('"from","to"\n"K","NA"\n"NA",""\n', "K -> NA"),
    ("from,to\nK,NA\nNA,Cl\n", "K -> NA -> Cl"),
    ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n', "a -> b -> c"),
    ("from,to,lag\na,b,0\n", "a -> b [lag=0]"),
    ("0 1 1\n1 2 1\n0 2 1\n", "0 -> 1 -> 2; 0 -> 2"),
    ("0 1 1\n1 2 1\n\n0 2 1\n2 3 1\n", "0 -> 1 -> 2 -> 3; 0 -> 2"),
    ("B O\nC E\n\nD E\n", "B -> O; {C D} -> E"),
    ("0 1\n2 0\n", "2 -> 0 -> 1"),
    ("0 1\n2 1\n\n0 2\n", "0 -> 2 -> 1; 0 -> 1"),
    ("Graph Nodes:\nA;B;C\nGraph Edges:\n1. A --> B\n2. B ... C [no edge]:0.9\n", "A -> B; C"),
]


@pytest.mark.parametrize(("text", "spec"), SAME, ids=lambda value: value[:40])
def test_a_file_is_read_as_its_tool_means_it(text, spec):
    assert parse(text) == parse(spec)
    assert parse("\ufeff\r\n" + text.replace("\n", "\r\n") + "\r\n\r\n") == parse(spec)


@pytest.mark.parametrize("lines", [nx.generate_gml, nx.generate_graphml])
def test_what_networkx_writes_is_read_back(lines):
    rng = random.Random(6)
    for _ in range(20):
        graph = parse(f'{random_gdag(rng, 6)}0 <-> "é <&>"')
        assert parse("\n".join(lines(graph.to_networkx()))) == graph


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a\tb\t1\nb\tc\t1\na\tc\t0\n", "weight 0"),
        ('"from","to"\n"K","NA"\n', "a node or a missing value"),
        ("from,to,weight\na,b,2\nTotal,,2\n", "total"),
        ("from,to,Weight\na,b,0.0\n", "weight 0.0"),
        ("0 1 0\n0 0 1\n0 0 0\n", "adjacency matrix"),
        ("0,0.5,0,0\n0,0,1,0\n0,0,0,1\n0,0,0,0\n", "adjacency matrix"),
        ('"","a","b","c"\n"a",0,1,0\n"b",0,0,1\n"c",0,0,0\n', "adjacency matrix"),
        ("a b\na 0 1\nb 0 0\n", "adjacency matrix"),
        ("a,b,c\n0,1,0\n0,0,1\n0,0,0\n", "adjacency matrix"),
        ("200\na b c\n1.0\n0.5 1.0\n0.25 0.5 1.0\n", "covariance"),
        (GML + GML, "GML"),
        (GML.replace("target 1", "target 2"), "undefined target"),
        ("graph [ node 1 ]", "GML"),
        ("graph [ " + "a [ " * 5000, "nested"),
        (GRAPHML.replace("</graph>", "</graph><graph/>"), "second graph"),
        (GRAPHML.replace(' target="n1"', ""), "its target"),
        (GRAPHML[:-12], "not XML"),
        ('<!DOCTYPE g [<!ENTITY a "b">]>\n<graphml/>', "entities"),
        ("[a][b|c]", "c has no bracket"),
        ("[a][b|a]\n[a][b]", "second bracket"),
        ('<?xml version="1.0"?>\n<gexf><graph/></gexf>', "GEXF"),
        ('<?xml version="1.0"?>\n<BIF VERSION="0.3"></BIF>', "BIF"),
        ('*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2\n', "Pajek"),
        ("1 a\n2 b\n#\n1 2\n", "Trivial Graph Format"),
        ("flowchart LR\n  A[Smoking] --> B\n", "Mermaid"),
        ("graph TD\n  A --> B\n", "Mermaid"),
        ("p edge 2 1\ne 1 2\n", "DIMACS"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1\n", "Matrix Market"),
        ('net\n{\n}\nnode a\n{\n  states = ( "x" "y" );\n}\n', "Hugin"),
        ("BAYES\n2\n2 2\n2\n1 0\n2 0 1\n", "UAI"),
        ("y ~ x\nx ~ z\n", "lavaan"),
        ("dag <- dagify(y ~ x)", "R code"),
        ("<NODES>\nX\nY\n\n<EDGES>\nX -> Y\n", "Causal Fusion"),
        ("\\begin{tikzpicture}\n\\draw[->] (a) -- (b);", "TikZ"),
        ('{"directed": true, "nodes": [{"id": "a"}], "links": []}', "node-link"),
        ("/knowledge\naddtemporal\n1 a\n2 b\n", "knowledge"),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_not_read_is_refused_by_name(text, words):
    with pytest.raises(InputError, match=words):
        parse(text)


@pytest.mark.parametrize(
    "marked",
    ["M [card=2]", "M [quantum]", "M [States=3]", "M [classical=no]", "X <-> Y [type=quantum]"],
)
def test_a_bounded_or_quantum_latent_node_is_refused(marked):
    graph = parse(f"latent M; {marked}; X -> M -> B <- Y")
    with pytest.raises(InputError, match="classical and have any number of values"):
        gdag.classify(graph)
    assert parse(gdag.convert(graph)) == graph


def test_the_values_of_an_observed_node_are_only_a_remark():
    graph = parse("latent M; M [quantum=no]; X [card=2]; X -> M -> B <- Y")
    assert gdag.classify(graph).verdict == "uninteresting"
