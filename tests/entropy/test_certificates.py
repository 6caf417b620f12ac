import copy
import json
import random
from fractions import Fraction

import pytest

import gdag
from gdag.asp.criterion import criterion_named
from gdag.deadline import NEVER
from gdag.reasoner.criteria.apply import apply
from gdag.reasoner.criteria.kinds.entropy import certify
from helpers.entropy import INEQUALITY_4, P_PRIME, P_TILDE

FREE = gdag.parse("latent B, C; B -> {D F}; C -> {D E}; {A D} -> {E F}; E -> F")
SAMPLE = "A,D,E,F,count\n0,0,0,0,900\n0,1,1,0,900\n1,0,2,0,900\n1,1,2,1,900\n"
ANSWERS = {
    "prove": lambda: gdag.prove(gdag.load("hlp-16"), INEQUALITY_4),
    "across": lambda: gdag.prove(
        gdag.parse("X -> A <-> B <- Y"),
        "H(A|B,X=0,Y=0) <= H(A|B,X=0,Y=1) + H(B|A,X=1,Y=1) + H(A|B,X=1,Y=0)",
    ),
    "check": lambda: gdag.check(gdag.load("hlp-16"), P_PRIME),
    "outside": lambda: gdag.check(gdag.load("hlp-20"), P_TILDE),
    "sample": lambda: gdag.check(gdag.load("hlp-16"), SAMPLE),
    "support": lambda: gdag.check(
        gdag.load("hlp-8"), "D,E,F,p\n1,0,0,.3333\n0,1,0,.3333\n0,0,1,.3333\n", only="supports"
    ),
    "classical": lambda: gdag.check(gdag.parse("A -> B -> C"), "B = A; C = B"),
    "inequalities": lambda: gdag.inequalities(gdag.load("hlp-1")),
    "classify": lambda: gdag.classify(gdag.load("hlp-16"), only=["fine-grained"]),
}
JUNK = [None, True, -1, 10**400, 0.5, float("nan"), "", "A", "-1", "H(", "H(B) <= 0", [], {}, [[]]]


def answer(name):
    return json.loads(json.dumps(ANSWERS[name]().to_json()))


def places(node):
    keys = range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


@pytest.mark.parametrize("name", ANSWERS)
def test_damage_never_crashes_the_checker(name):
    rng, original, rejected = random.Random(7), answer(name), 0
    assert gdag.verify(original).valid
    for _ in range(120):
        damaged = copy.deepcopy(original)
        holder, key = rng.choice(list(places(damaged)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(JUNK)
        rejected += not gdag.verify(damaged).valid
    assert rejected > 80


@pytest.mark.parametrize("name", ["prove", "check", "sample", "classify"])
def test_a_certificate_fails_in_a_graph_where_its_claim_is_false(name):
    assert gdag.verify(answer(name) | {"graph": FREE.to_json()}).valid is False


@pytest.mark.parametrize("name", ["prove", "across", "check", "classify"])
def test_every_step_of_a_proof_is_needed_as_it_is(name):
    found = answer(name)
    steps = found["certificate"]["proofs"][0]
    for i, step in enumerate(steps):
        for changed in ({"weight": "7"}, {"term": "H(A)"}, {"reason": "obvious"}):
            steps[i] = step | changed
            assert gdag.verify(found).valid is False
        steps[i] = step


@pytest.mark.parametrize(
    ("text", "weight", "term", "reason"),
    [
        ("I(D:E) <= 0", "-1", "I(D:E)", "shannon"),
        ("I(D:E) <= 0", "-1", "I(D:E)", "independence"),
        ("H(D) <= 0", "-1", "H(D)", "independence"),
        ("H(D) <= 0", "-1", "I(D:D)", "independence"),
        ("I(A:D|E=0) <= 0", "-1", "I(A:D|E=0)", "independence"),
        ("H(E|A=0) <= H(E|A=1)", "0", "I(A:D)", "independence"),
        ("1 <= H(D)", "1", "H(D)", "shannon"),
    ],
)
def test_a_false_proof_is_rejected(text, weight, term, reason):
    proof = {"proofs": [[{"weight": weight, "term": term, "reason": reason}]]}
    assert gdag.verify(answer("prove") | {"inequality": text, "certificate": proof}).valid is False


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("check", {"lhs": 3.0}),
        ("check", {"noise": 0.5}),
        ("check", {"in_C": True}),
        ("check", {"in_I": False}),
        ("sample", {"in_I": True}),
        ("sample", {"p": 1e-200}),
        ("outside", {"in_I": True, "in_C": None, "failed": []}),
        ("outside", {"failed": [{"x": ["A"], "y": ["D"], "given": []}]}),
        ("outside", {"failed": [{"x": ["A"], "y": ["E"], "given": []}]}),
        ("classical", {"in_I": None}),
        ("inequalities", {"equations": ["I(B:C) = 0"]}),
    ],
)
def test_a_false_claim_is_rejected(name, changed):
    assert gdag.verify(answer(name) | changed).valid is False


def test_a_coarser_table_no_longer_carries_its_refutation():
    for name in ("check", "support"):
        found = answer(name)
        found["distribution"]["margin"] = "1/10"
        assert gdag.verify(found).valid is False


@pytest.mark.parametrize("model", ["hlp-15", "hlp-16", "hlp-20"])
def test_the_criterion_settles_the_papers_graphs_with_p_prime(model):
    found = gdag.classify(gdag.load(model), only=["fine-grained"])
    assert (found.verdict, found.certificate["lhs"], found.certificate["rhs"]) == (
        "interesting",
        2,
        1,
    )
    assert found.certificate["inequality"].count("I(") == 2


def test_the_criterion_sees_the_pattern_inside_a_larger_graph():
    graph = gdag.parse(
        "latent U, V; U -> V -> {D F G}; D <-> E; A -> E -> F; E <-> F; G -> {A D}; G <-> A"
    )
    assert apply(criterion_named("fine-grained"), graph.dag, NEVER)


def test_any_rules_witness_is_certified_only_if_it_is_in_i_and_violates():
    def shared_bit(names):
        return {("outcome", bit, bit): list(names) for bit in (0, 1)}

    triangle, bell = gdag.load("hlp-8").dag, gdag.load("hlp-2").dag
    assert certify(triangle, shared_bit("DEF"), NEVER)["violated"]
    assert certify(triangle, shared_bit("DE"), NEVER) is None
    assert certify(triangle, shared_bit(""), NEVER) is None
    assert certify(bell, shared_bit("BC"), NEVER) is None


def test_tiny_coefficients_do_not_make_a_small_sample_significant():
    graph, text = gdag.load("hlp-8"), "I(D:E) + I(D:F) <= H(D)"
    found = gdag.check(
        graph, "D,E,F,count\n0,0,0,70\n1,1,1,70\n", inequality=text, only=[]
    ).to_json()
    assert (found["violated"], found["p"]) == (None, 0.1)
    tiny = Fraction(1, 2 * 10**323)
    [steps] = gdag.prove(graph, text).to_json()["certificate"]["proofs"]
    forged = {
        "kind": "inequality",
        "inequality": f"{tiny} I(D:E) + {tiny} I(D:F) <= {tiny} H(D)",
        "proofs": [[step | {"weight": str(Fraction(step["weight"]) * tiny)} for step in steps]],
        **{"lhs": 0, "rhs": 0, "violated": True, "margin": 0, "p": 0.001, "noise": 0},
    }
    verification = gdag.verify(found | {"in_C": False, "certificate": forged})
    assert (verification.valid, verification.reason) == (False, '"violated" should be None')


@pytest.mark.parametrize("start", ["", "H("])
def test_quotes_that_never_close_are_rejected_in_linear_time(start):
    found = answer("prove") | {"inequality": start + '"\\' * 500_000}
    assert gdag.verify(found).valid is False
