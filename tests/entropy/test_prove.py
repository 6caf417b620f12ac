import random

import pytest

import gdag
from helpers.entropy import INEQUALITY_4, as_text, classical, random_terms, shannon_proves
from helpers.graphs import random_gdag

CHSH = "H(A|B,X=0,Y=0) <= H(A|B,X=0,Y=1) + H(B|A,X=1,Y=1) + H(A|B,X=1,Y=0)"


@pytest.mark.parametrize("model", ["hlp-15", "hlp-16", "hlp-20"])
def test_inequality_4_holds_in_the_papers_three_graphs(model, cli):
    answer = cli("prove", model, INEQUALITY_4, "--json").json
    assert answer["proved"] is True
    assert gdag.verify(answer).valid
    assert len(answer["certificate"]["proofs"][0]) <= 12


def test_inequality_4_is_not_proved_when_e_and_f_read_d():
    graph = gdag.parse("latent B, C; B -> {D F}; C -> {D E}; {A D} -> {E F}")
    assert gdag.prove(graph, INEQUALITY_4).proved is False


@pytest.mark.parametrize(
    ("spec", "text", "proved"),
    [
        ("X -> A <-> B <- Y", CHSH, True),  # Braunstein and Caves (1988)
        ("X -> A <-> B <- Y; X -> B; Y -> A", CHSH, False),
        ("X -> A <-> B <- Y", "H(A|X=0,Y=0) = H(A|X=0,Y=1)", True),
        ("X -> A <-> B <- Y", "H(A|X=0) = H(A|X=1)", False),
        ("X -> A", "H(A|X=0) <= H(A|X)", False),
        ("X -> A <-> B", 'I(A:B|X=on) + H(B|X=-1) <= 2 H(B|X="so so")', True),
        ("A -> B -> C", "I(A:C|B) = 0", True),
        ("A -> B -> C", "I(A;C) ≤ I(A;B) + 1/2", True),
        ("A -> B", "H(A) >= 1", False),
        ("A -> B", "I(A:A) = H(A)", True),
        ("A -> B", "I(A:B) <= 0.999999999999999999 H(A)", False),
        ("A -> B", "0.3333333 I(A:B) <= H(A)/3", True),
        ('H -> I -> "p (q)"', 'I(H:"p (q)") <= H(I)', True),
        ("A -> B; AB", "H(AB) >= H(A)", False),
        ("X1 -> X2 -> Y", "H(X1X2Y) >= H(X1 Y)", True),
        ("latent U; U -> {A B}", "I(A:B) <= H(U)", True),
    ],
)
def test_known_inequalities(spec, text, proved):
    assert gdag.prove(gdag.parse(spec), text).proved is proved


def test_a_node_may_take_many_values():
    pairs = (f"I(D:E|A={a}) + I(D:F|E,A={a + 1})" for a in range(0, 20, 2))
    assert gdag.prove(gdag.load("hlp-16"), " + ".join(pairs) + " <= 10 H(D)").proved


def test_the_shrunk_program_agrees_with_the_whole_one():
    rng, outcomes = random.Random(1), []
    for _ in range(120):
        graph = random_gdag(rng, rng.randint(4, 6), hidden=0)
        terms = random_terms(rng, rng.sample(graph.nodes, rng.randint(3, 4)))
        outcomes.append(shannon_proves(graph, terms))
        assert gdag.prove(graph, as_text(terms)).proved == outcomes[-1], (graph, terms)
    assert 20 < sum(outcomes) < 100


def test_no_classical_model_violates_a_proved_fine_grained_inequality():
    rng, proved = random.Random(2), 0
    for _ in range(200):
        graph = gdag.parse(
            random_gdag(rng, 5, hidden=0).to_dsl() + f"A -> {{{rng.randrange(5)} 4}}; 0 <-> 1"
        )
        terms = random_terms(rng, rng.sample("01234", 3))
        text = as_text(terms, lambda: rng.choice([["A=0"], ["A=1"], []]))
        if gdag.prove(graph, text).proved:
            proved += 1
            for _ in range(3):
                assert classical(rng, graph).evaluate(text.removesuffix(">= 0")) > -1e-9
    assert proved > 30


def test_a_few_nodes_of_a_large_graph_can_be_asked_about():
    chain = gdag.parse(" -> ".join(f"X{i}" for i in range(400)))
    assert gdag.prove(chain, "I(X0:X399) <= I(X0:X200)").proved
    with pytest.raises(gdag.LimitError, match="limit of 12"):
        gdag.prove(chain, f"H({','.join(f'X{i}' for i in range(13))}) <= H(X0)")


def test_running_out_of_time_is_unknown(cli):
    assert cli("prove", "hlp-16", INEQUALITY_4, "--timeout", 0, "--json").json["proved"] is None


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("I(D:F|E=0) <= H(D)", "E cannot be held at a value, because it depends on A"),
        ("H(D|B=0) >= 0", "B is latent"),
        ("H(G) >= 0", ":1:3: there is no node G"),
        ("H(D) > 0", "write >="),
        ("H(D)", "two sums"),
        ("H(D <= 1", "cannot stand here"),
        ("I(D,E) >= 0", "I two"),
        ("H(D) H(E) >= 0", "added and scaled"),
        ("H(D)/0 >= 0", "zero"),
        ("H(A|A=0) >= 0", "cannot vary"),
        ("H(D|A=0,A=1) >= 0", "two values"),
        ("H(D|EA=0) >= 0", "commas"),
        ("9" * 300 + " H(D) >= 0", "digits"),
    ],
)
def test_bad_input_is_named(text, named, cli):
    run = cli("prove", "hlp-16", text)
    assert run.status == 2
    assert named in run.err


def test_a_word_that_splits_in_two_ways_is_refused():
    with pytest.raises(gdag.InputError, match="commas"):
        gdag.prove(gdag.parse("A -> AB -> BC -> C"), "H(ABC) >= 0")
