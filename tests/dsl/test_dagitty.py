"""dagitty's text. The expected graphs are those that its own parser gives."""

import random

import pytest

import gdag
from gdag import InputError, convert, parse
from gdag.dsl.formats import read_spec
from gdag.dsl.parser import parse_spec
from helpers.diagrams import random_diagram

SAME = [
    ("dag { a -> b c -> b }", "a -> b <- c"),
    ("dag{Z->X->Y X<->Y}", "Z -> X -> Y; X <-> Y"),
    ("dag { {rain[e]} -> mud -> {slip[o]} }", "rain [e]; slip [o]; rain -> mud -> slip"),
    ("  dag { a -> b c -> b }", "a -> b <- c"),
    ("dag study { a -> b }", "a -> b"),
    ('strict DAG "my study"\n{ a b }', "a; b"),
    ("graph { a <-> x }", "a <-> x"),
    ("digraph G { a <- b @-> c }", "a <- b o-> c"),
    ("pdag { a -- b -> c }", "a -- b -> c"),
    ("pag { a @-@ b --@ c <-@ d }", "a o-o b --o c <-o d"),
    ("dag { u -> { a -> { b c } } }", "u -> {a b c}; a -> {b c}"),
    ("dag {\na\n->\nb ; -> ; c\nc\n[latent]\n}", "latent c; a -> b -> c"),
    ('dag { "a" + "b" -> "c\\\nd" -> -1 }', 'ab -> cd -> "-1"'),
    ('dag { graph [bb="0,0,1,1"]; x -> y }', 'bb="0,0,1,1"; x -> y'),
    ('dag {\ngraph [bb="0,0,1,1"]\nlatent x\n}', 'bb="0,0,1,1"; latent x'),
    ("dag { U [u=1] V [l] S [s=2] }", "latent U, V; S [selected]"),
    ("digraph { U [u=1] }", "latent U"),
    ("U [u=1]", "latent U"),
    ("dag { x [source] y [target;a=1] }", "x [exposure]; y [outcome, adjusted]"),
    ("dag { e -> o o -> x }", "e -> o -> x"),
    ("dag{e->o o->x}", "e -> o -> x"),
    ("dag{a->b o->b}", "a -> b; o -> b"),
    ("x -> {a -> b}\n{x[e]} -> y", "x [e]; x -> {a b y}; a -> b"),
    ("dag { Λ -> a Λ -> b # why\n }\nlatent Λ", "latent Λ; Λ -> {a b}"),
    ("library(dagitty)\ng <- dagitty('dag {\na -> b c -> b\n}')\nplot(g)", "a -> b <- c"),
    ('g <- dagitty("dag { rain -> mud -> slip }")', "rain -> mud -> slip"),
    (
        "smoke E\ncough O\ngene U\n\ngene smoke\nsmoke cough\n",
        "smoke [e]; cough [o]; gene [latent]; gene -> smoke -> cough",
    ),
    (
        "heart%20rate E @1,-2.5\nlung size 1 @0,0\n\nlung size heart%20rate @3,4",
        '"heart rate" [e, pos="1,-2.5"]; "lung size" [pos="0,0"]\n'
        '"lung size" -> "heart rate" [pos="3,4"]',
    ),
    ("A 1\nB 1\nC 1\n\nA B C\nB A", "A <-> B; A -> C"),
    ("x\ny\nm\n\nm x y", "m -> {x y}"),
    ("My model\n\ndose E\npain O\n\ndose pain", "dose [e]; pain [o]; dose -> pain"),
    ("E E\nA A\nD O\n\nE A\nA D", "E [e]; A [a]; D [o]; E -> A -> D"),
    ("x E\nm 1\ny O\n\n0 1 0\n0 0 1\n0 0 0", "x [e]; y [o]; x -> m -> y"),
]


@pytest.mark.parametrize(("text", "spec"), SAME)
def test_a_text_reads_as_dagitty_reads_it(text, spec):
    assert parse(text) == parse_spec(spec).graph
    assert parse("\ufeff\r\n" + text.replace("\n", "\r\n") + "\r\n\r\n") == parse(spec)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# main\ndag {\na -> b\n}\n\n# other\ndag {\na -> c\n}", 7, "second graph"),
        ("First model:\ndag {\na -> b\n}\n\nFollow-up model:\ndag {\nb -> a\n}", 7, "second graph"),
        ("dag { a -> b } digraph { c }", 1, "second graph"),
        ("dag { a -> b c -> lung-cancer }", 1, "quotes"),
        ("dag { a -> b c -> b\nlatent u }", 2, "if latent is a node"),
        ("dag { a o-> b c -> b }", 1, "need a ;"),
        ("dag { a -> b c -> b\nu [latnet] }", 2, "did you mean latent"),
        ("dag { a -> b c -> b\nb -> a }", 2, "cycle"),
        ("dag { a b\n" + "{" * 5000, 2, "nested"),
        ("x -> m y -> m", 1, "dag { }"),
        ("x ->\ny -> {a -> b}", 1, "no node"),
        ("smoke E\ncough O\n\nsmoke cuogh", 4, "did you mean cough"),
        ("B A\nC A\n\nB C", 1, "edge list or dagitty"),
        ("g <- dagitty('dag { u -> a }')\nlatents(g) <- 'u'", 1, "R code"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_doubtful_text_is_refused(text, line, words):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert (words in str(caught.value), caught.value.place.line) == (True, line)


def test_a_short_flag_with_a_value_makes_a_node_latent():
    graph = parse("dag { U [u=1]; U -> A; U -> B; X -> A; Y -> B }")
    assert gdag.classify(graph).verdict == "interesting"


def test_questions_may_follow_dagittys_text():
    assert len(read_spec("dag { a -> b c -> b }\nexpect a _||_ c", "").questions) == 1


def test_the_language_reads_the_same_inside_braces():
    rng = random.Random(5)
    for _ in range(300):
        graph = random_diagram(rng)
        assert parse(f"dag {{\n{graph.to_dsl()}}}", cycles=True) == graph
        assert parse(f"dag {{ {graph.one_line()} }}", cycles=True) == graph


@pytest.mark.parametrize("kind", ["mag", "pag"])
def test_an_ancestral_graph_keeps_its_type_and_is_no_dag(kind):
    graph = parse(f"{kind} {{ Z -> X -> Y; Z -> Y }}")
    assert convert(graph, "dagitty").startswith(f"{kind} {{\nX -> Y")
    for to in ("gdag", "dagitty", "dot"):
        assert parse(convert(graph, to)) == graph != parse("Z -> X -> Y; Z -> Y")
    assert "type" in convert(graph, "tetrad").losses[0]
    for function in (gdag.classify, gdag.project):
        with pytest.raises(InputError, match=kind.upper()):
            function(graph)


def test_a_mag_has_separations():
    graph = parse("mag { A -> B <-> C <- D }")
    assert (graph.separated("A", "D"), graph.separated("A", "D", ["B", "C"])) == (True, False)
    assert len(gdag.independencies(graph).to_json()["independencies"]) == 3


@pytest.mark.parametrize(
    ("name", "written"),
    [("\\alpha", '"\\alpha"'), ("a\\", '"a\\\\\n"'), ("a\\\\b", '"a\\\\\n\\b"')],
)
def test_a_backslash_is_written_as_dagitty_reads_it(name, written):
    conversion = convert(gdag.Graph([name]), "dagitty")
    assert (conversion, conversion.losses) == (f"dag {{\n{written}\n}}\n", ())
    assert parse(conversion).nodes == (name,)


def test_what_dagitty_cannot_hold_is_named():
    conversion = convert(parse('node -> y; y [s="2", pos=left]'), "dagitty")
    assert parse(conversion) == parse("node_ -> y")
    assert [loss.rpartition(": ")[2] for loss in conversion.losses] == [
        "node is now node_",
        "pos, s",
    ]
