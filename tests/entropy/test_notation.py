"""Pienaar's notation, classes of inequalities, and proofs in the user's own names."""

import random
from itertools import permutations

import pytest

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.structure.projection import mdag
from gdag.reasoner.structure.symmetries import orbit, symmetries
from helpers.graphs import random_mdag

CHSH = "H(A|B,X=0,Y=0) <= H(A|B,X=0,Y=1) + H(B|A,X=1,Y=1) + H(A|B,X=1,Y=0)"


def words(result):
    return " ".join(str(result).split())


def test_do_holds_a_parentless_node():
    written = "H(A|B,do(X=0,Y=0)) <= H(A|do(X=0),B,DO (Y=1)) + H(B|A do(X=1),Y=1) + H(A|B,X=1,Y=0)"
    proof = gdag.prove("bell", written)
    assert (proof.proved, str(proof.inequality)) == (True, CHSH)
    assert gdag.prove("do -> A", "H(A|do) <= H(A)").proved
    with pytest.raises(gdag.InputError, match="parentless"):
        gdag.prove("instrumental", "H(Y|do(X=0)) <= H(Y)")


def test_the_information_of_three_sets_can_be_negative():
    parity, copies = map(gdag.Distribution.load, ("C = A xor B", "B = A; C = A"))
    assert (parity.evaluate("I(A:B:C)"), copies.evaluate("I(A;B;C)")) == (-1, 1)
    assert gdag.prove("A -> C <- B", "I(A:B:C) >= 0").proved is False
    assert gdag.prove("A -> C <- B", "I(A:B:C) <= 0").proved
    assert gdag.prove("A -> C -> B; D", "I(A:B:C|D) = I(A:B)").proved
    assert gdag.prove("A; B; C", "I(A:B:C) = 0").proved
    with pytest.raises(gdag.InputError, match="two or three"):
        gdag.prove("A; B; C; D", "I(A:B:C:D) = 0")


@pytest.mark.parametrize(("weight", "reason"), [("1", "shannon"), ("1", "independence")])
def test_the_checker_takes_no_such_term_as_a_step(weight, reason):
    answer = gdag.prove("A -> C <- B", "I(A:B) >= 0").to_json()
    answer["inequality"] = "I(A:B:C) >= 0"
    answer["certificate"]["proofs"] = [[{"weight": weight, "term": "I(A:B:C)", "reason": reason}]]
    assert "can be negative" in gdag.verify(answer).reason


def test_the_triangle_has_three_classes_and_each_member_goes_into_prove(cli):
    found = gdag.inequalities("triangle")
    assert [(str(group[0]), len(group)) for group in found.classes if group[0].causal] == [
        ("I(A:B) + I(A:C) <= H(A)", 3),
        ("I(A:B:C) + I(A:B) + I(A:C) + I(B:C) <= H(A,B)", 3),
        ("2 I(A:B:C) + 2 I(A:B) + 2 I(A:C) + 2 I(B:C) <= H(A) + H(B) + H(C)", 1),
    ]
    lines = cli("inequalities", "triangle", "--all").out.splitlines()
    assert lines == list(map(str, found.inequalities))
    for entry in found.inequalities:
        assert gdag.prove("triangle", entry).proved
    first = found.inequalities[0]
    assert gdag.prove("triangle", first.inequality).proved
    assert gdag.check("triangle", "B = A; C = A", inequality=first).to_json()["lhs"] == 2


def test_renaming_held_values_makes_the_four_entropic_chsh_inequalities_one_class():
    found = gdag.inequalities("bell", fine_grain={"X": 2, "Y": ["on", "off"]})
    assert [entry["size"] for entry in found.to_json()["classes"]] == [4, 8, 4]


def test_the_symmetries_generate_those_that_brute_force_finds():
    rng, sizes = random.Random(0), set()
    for _ in range(40):
        graph = mdag(random_mdag(rng, 5, density=0.08, facets=rng.randint(0, 3)).dag)
        kinds = [rng.random() < 0.15 for _ in range(5)]
        expected = {
            p
            for p in permutations(range(5))
            if graph.of(
                graph.names,
                *([[p[v] for v in s] for s in sets] for sets in (graph.arrows, graph.facets)),
            )
            == graph
            and [kinds[v] for v in p] == kinds
        }
        moves = symmetries(graph, list(map(int, kinds)), NEVER)
        found = orbit(
            tuple(range(5)), lambda p, moves=moves: [tuple(m[v] for v in p) for m in moves]
        )
        assert set(found) == expected
        sizes.add(len(found))
    assert max(sizes) > 20


def test_a_list_with_nothing_causal_says_where_to_look():
    text = str(gdag.inequalities("bell"))
    assert "--probabilities" in text
    assert "--fine-grain X --fine-grain Y" in text
    assert "--probabilities" not in str(gdag.inequalities("instrumental"))


def test_the_legend_of_entropic_chsh_uses_the_letters_of_its_terms():
    proof = gdag.prove("bell", CHSH)
    assert "X[A=0]" not in words(proof)
    legend = words(proof).split(" is the value that ")[0].split()[-1]
    assert legend in {"A[X=0]", "A[X=1]", "B[Y=0]", "B[Y=1]"}
    assert any(legend in step.term for step in proof.steps[0])


def test_a_name_that_looks_like_a_copy_gets_no_such_legend():
    assert "would take" not in words(gdag.prove('"a[b=1]" -> c', 'H("a[b=1]") >= 0'))


def test_proofs_name_the_users_hidden_causes():
    spec = "latent mood; Z -> X -> Y; mood -> {X Y}"
    assert "mood is a hidden cause of X and Y" in words(gdag.prove(spec, "I(Z:X,Y) <= H(X)"))
    graph = gdag.load("hlp-16")
    assert set(gdag.classify(graph).to_json()["certificate"]["latent"]) == graph.latent
