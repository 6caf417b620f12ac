import pickle
import random

import pytest

import gdag
from gdag import GdagError, Graph, InputError, LimitError, parse
from gdag.dsl.parser import parse_independence, parse_spec
from gdag.dsl.spec import Claim, Independence
from helpers.diagrams import edges_of, random_diagram

EXAMPLE = """\
# Comments run to the end of the line. Statements end with a line or a semicolon.
X -> A <- Λ -> B <- Y          # chains, in either direction
Λ [latent]                     # also: latent Λ, U, V
U -> {P Q "dose (mg)"}         # groups; any text in quotes is a name
P <-> Q                        # a latent common cause of just these two
Isolated
"""


def test_the_example_has_its_nodes_and_edges():
    graph = parse(EXAMPLE)
    assert graph.latent == {"Λ"}
    assert graph.observed == ("A", "B", "Isolated", "P", "Q", "U", "X", "Y", "dose (mg)")
    assert edges_of(graph) == {
        *("X -> A", "Λ -> A", "Λ -> B", "Y -> B", "U -> P", "U -> Q", "U -> dose (mg)", "P <-> Q")
    }


@pytest.mark.parametrize(
    "text",
    [
        "latent U; U -> {A B}; A -> B",
        "LATENT U\nB <- A <- U -> B",
        "latent {U}\nU -> {A, B}\nA->B;;\n\n",
        "U [latent] -> A -> B; U -> B",
        "U -> {\n  A\n  B\n}\nA -> B\nU [\n  latent\n]\n",
        '\ufeffU [observed="no"]\r\nU -> A\r\nU -> B\r\nA -> B\r\n',
        "U [Hidden=TRUE]\rU -> A\rU -> B\rA -> B",
        "U\xa0[unobserved]\n\tU\t->\tA // why\nU -> B\nA -> B\nA -> B\nA [latent=false]\n",
        "dag { U [u] U -> A; U -> B; A -> B }",
        "My model with a latent cause\nhttps://example.org/dags.html#\ndag\n{\nU [latent]\n"
        "U -> A\nU -> B\nA -> B\n}",
        "U [latent]\n dag\n{\nU -> A\nU -> B\nA -> B\n}",
        "U [hidden]\ndag { U -> {A B}; A -> B }",
        "U->A\ndag {\nU [latent]\nU -> B\nA -> B\n}",
        "```gdag\nlatent U\nU -> {A B}\nA -> B\n```\n",
    ],
)
def test_each_spelling_gives_the_same_graph(text):
    edges = [("U", "->", "A"), ("U", "->", "B"), ("A", "->", "B")]
    assert parse(text) == Graph(edges=edges, latent=["U"])


def test_three_bidirected_edges_are_three_latent_nodes():
    assert len(parse("A <-> B <-> C <-> A").dag.latent) == 3
    assert len(parse("latent U; U -> {A B C}").dag.latent) == 1


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("B -- A", "A -- B"),
        ("B o-o A", "A o-o B"),
        ("B @-@ A", "A o-o B"),
        ("A o-> B", "A o-> B"),
        ("B <-o A", "A o-> B"),
        ("B <-@ A", "A o-> B"),
        ("B --o A", "A o-- B"),
        ("A <-o", "o -> A"),
        ("Ao->B", "Ao -> B"),
        ("o o-> o2", "o o-> o2"),
        ("A --only", "A -- only"),
        ("graph -- {B}", "B -- graph"),
        ("network <- {B}", "B -> network"),
        ("latent -> expect", "latent -> expect"),
        ("x.1 -> X_1", "x.1 -> X_1"),
        (r'"\alpha" -> "a\"b\\"', '\\alpha -> a"b\\'),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n", " # note"])
def test_an_edge_is_read_with_its_mark(text, edge, ending):
    assert edges_of(parse(text + ending)) == {edge}


def test_names_are_case_sensitive_and_sort_as_people_count():
    assert parse("a; A; X10; X2").nodes == ("A", "X2", "X10", "a")


def test_an_accent_typed_in_two_ways_is_one_node():
    assert len(parse('A -> "caf\u00e9"\n"cafe\u0301" -> B').nodes) == 3


def test_unknown_attributes_are_kept():
    graph = parse('bb="0,1"; A [exposure, pos="1,2", odd]; A -> B -> C [beta=-0.5]')
    assert graph.attributes == {"bb": "0,1"}
    assert graph.node_attributes == {"A": {"exposure": None, "pos": "1,2", "odd": None}}
    assert [dict(found) for found in graph.edge_attributes.values()] == [{"beta": "-0.5"}] * 2


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("dag { smoking -> lung-cancer }", (1, 22), '"lung-cancer"'),
        ("A -> B\nlung-cancer -> C\n", (2, 5), '"lung-cancer"'),
        ("blood pressure -> stroke", (1, 7), '"blood pressure"'),
        ("A -> B\nA → C", (2, 3), "write ->"),
        ("A -> “B”", (1, 6), "straight"),
        ("A => B", (1, 4), "edges are"),
        ("A -> B\nB ->\n", (2, 5), "no node at its end"),
        ("A -> B, C", (1, 7), "{A B}"),
        ("A -> {}", (1, 3), "empty group"),
        ("latent A; A -> {B -> C}", (1, 19), "only names"),
        ('A -> "B', (1, 6), "never closed"),
        ("dag {\nA -> B\n", (2, 7), "never closed"),
        ("A [latent\n", (1, 10), "never closed"),
        ("A -> B }", (1, 8), "closes nothing"),
        ("latent U V\nU -> A", (1, 10), "commas"),
        ("latnet U\nU -> A", (1, 8), "did you mean latent"),
        ("A -> B\nU [latnet]\n", (2, 1), "did you mean latent"),
        ("U [latent=maybe]", (1, 1), "true or false"),
        ("U [latent]\nU [latent=false]\n", (2, 1), "both latent and not"),
        ("U [latent=true, latent=false]", (1, 17), "two values"),
        ("U [latent]\nU [selected]\n", (2, 1), "latent and selected"),
        ("U -> A [latent]\n", (1, 1), "belong to the edge"),
        ("latent = U; U -> A", (1, 1), "not a setting"),
        ("A -> B\nA <-> A\n", (2, 1), "itself"),
        ('A -> " "\n', (1, 1), "blank"),
        ("A -> B\nB -> C\n  C -> A\n", (3, 3), "C -> A closes a cycle: A -> B -> C -> A"),
        ("A -> A", (1, 1), "A -> A"),
        ("A -> B\nA _||_\n", (2, 7), "incomplete"),
        ("A; distribution {}\ndistribution {}", (2, 1), "only one"),
        ("# nothing\n", (None, None), "no nodes"),
    ],
)
def test_an_error_names_its_place_and_its_cause(text, place, words):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert caught.value.place[1:3] == place
    assert words in str(caught.value)


@pytest.mark.parametrize(("text", "kind"), [("A -- B", "undirected"), ("A o-> B", "pattern")])
def test_what_needs_a_dag_says_why_this_is_none(text, kind):
    with pytest.raises(InputError, match=f"<text>:2:1: .*{kind}"):
        gdag.project(parse(f"C -> A\n{text}"))


def test_a_spec_holds_questions_and_a_distribution():
    spec = parse_spec(
        'A -> B\nA, "x y" _||_ B | C, D deleting E\nexpect not A ⊥ B |\nexpect Interesting\n'
        'query proved "H(A) <= H(A,B)"\ndistribution {\n  B = A\n}\n'
    )
    assert [(q.subject, q.expected, q.place.line) for q in spec.questions] == [
        (Independence(("A", "x y"), ("B",), ("C", "D"), ("E",)), None, 2),
        (Independence(("A",), ("B",)), False, 3),
        (Claim("interesting"), True, 4),
        (Claim("proved", "H(A) <= H(A,B)"), None, 5),
    ]
    assert (spec.distribution.text, spec.distribution.place[1:3]) == ("\n  B = A\n", (6, 15))
    assert spec.graph.nodes == ("A", "B")
    again = parse_spec(gdag.convert(spec))
    assert [q[:2] for q in again.questions] == [q[:2] for q in spec.questions]
    assert again.distribution.text == spec.distribution.text


@pytest.mark.parametrize("text", ["", "A", "A _||_", "A B _||_ C", "A _||_ B | C | D", "A | B"])
def test_a_bad_query_shows_a_good_one(text):
    with pytest.raises(InputError, match=r"X, W _\|\|_ Y \| Z"):
        parse_independence(text)


def test_written_graphs_parse_back_with_and_without_the_grammars_shortcut():
    rng = random.Random(1)
    for _ in range(300):
        graph = random_diagram(rng)
        assert parse(graph.to_dsl(), cycles=True) == graph
        assert parse(graph.to_dsl().replace("\n", " # note\n"), cycles=True) == graph
        assert parse(graph.one_line(), cycles=True) == graph
        assert pickle.loads(pickle.dumps(graph)) == graph


def test_the_shortcut_accepts_only_what_the_grammar_does():
    def outcome(lines, ending):
        try:
            return parse_spec("".join(line + ending for line in lines)).graph
        except GdagError:
            return None

    rng = random.Random(2)
    pieces = ["A", "o", '"q"', '""', "latent", "dag", " ", "->", "<->", "--", "[latent]", ";"]
    pieces += ['[a="1",a]', "[u]", '[pos="]"]', "{", "}"]
    accepted = 0
    for _ in range(3000):
        lines = ["".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(2)]
        graph = outcome(lines, "\n")
        assert graph == outcome(lines, "#\n"), lines
        accepted += graph is not None
    assert accepted > 20


def test_a_long_chain_is_read_and_its_cycle_shown_briefly():
    text = "".join(f"X{i} -> X{i + 1}\n" for i in range(20_000))
    assert len(parse(text).dag.order) == 20_001
    with pytest.raises(InputError, match="closes a cycle") as caught:
        parse(text + "X20000 -> X0\n")
    assert len(str(caught.value)) < 500


def test_groups_cannot_multiply_past_the_limit():
    group = "{" + " ".join(f"X{i}" for i in range(1500)) + "}"
    with pytest.raises(LimitError, match="2,000,000"):
        parse(f"{group} -> {group}")


def test_a_pair_is_an_arrow():
    assert Graph(edges=[("A", "B"), ["B", "<->", "C"]]) == parse("A -> B <-> C")


@pytest.mark.parametrize(
    "arguments",
    [
        {"edges": ["AB"]},
        {"edges": [("A",)]},
        {"edges": [("A", "->", "B", "C")]},
        {"edges": [(1, 2)]},
        {"edges": [(["A"], "B")]},
        {"edges": [("A", ["->"], "B")]},
        {"edges": "A -> B"},
        {"edges": 3},
        {"nodes": "A -> B"},
        {"nodes": [("A", "B")]},
        {"nodes": None},
        {"latent": [["U"]]},
    ],
    ids=str,
)
def test_a_graph_is_not_built_from_the_wrong_types(arguments):
    with pytest.raises(InputError):
        Graph(**arguments)


def test_one_latent_node_needs_no_list():
    assert Graph(edges=[("gene", "A")], latent="gene") == parse("latent gene; gene -> A")


def test_a_graph_is_immutable():
    graph = parse("A [pos=1]")
    with pytest.raises(AttributeError):
        graph.nodes = ()
    with pytest.raises(TypeError):
        graph.node_attributes["A"]["pos"] = "2"


@pytest.mark.parametrize(
    ("source", "words"), [("bel", "did you mean bell"), ("a--b.gdag", "no file"), (None, "path")]
)
def test_what_cannot_be_loaded_gets_a_hint(source, words):
    with pytest.raises(InputError, match=words):
        gdag.load(source)
