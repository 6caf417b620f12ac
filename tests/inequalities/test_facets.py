"""The facets of one-source scenarios, against published counts and against Qhull."""

import copy
import random

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import gdag
from gdag.deadline import NEVER
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.inequalities import district, polytope
from gdag.reasoner.linear.network import Network
from helpers.entropy import classical
from helpers.probabilities import slack


def facets(graph, timeout=60, **values):
    return gdag.inequalities(graph, probabilities=True, values=values, timeout=timeout)


@pytest.mark.parametrize(
    ("model", "values", "count", "classes"),
    [
        ("bell", [], 24, 2),
        ("bell", ["--values", "X=3,Y=3"], 684, 3),
        ("bell", ["--values", "A=3", "--values", " B = 3"], 1116, 4),
        ("instrumental", ["--values", "Z=3"], 48, 3),
    ],
)
def test_the_published_counts(cli, file, model, values, count, classes):
    run = cli("inequalities", model, "--probabilities", *values, "--json")
    assert (run.json["facets"], len(run.json["classes"])) == (count, classes)
    assert sum(entry["size"] for entry in run.json["classes"]) == count
    assert cli("verify", file(run.out, "answer.json")).status == 0


def test_famous_inequalities_have_their_names_and_usual_forms():
    chsh, _ = facets("bell").classes
    assert (chsh.name, chsh.size) == ("CHSH", 8)
    assert chsh.usual.text == "E(X=0,Y=0) + E(X=0,Y=1) + E(X=1,Y=0) - E(X=1,Y=1) <= 2"
    pearl, bonet, positivity = facets("instrumental", Z=3).classes
    assert str(pearl) == "P(X=0,Y=0|Z=0) + P(X=0,Y=1|Z=1) <= 1"
    assert (bonet.name, bonet.size, str(bonet).count("P(")) == ("Bonet", 24, 5)
    assert str(positivity) == "P(X=0,Y=0|Z=0) >= 0"


def test_the_equalities_are_no_signalling_and_vermas():
    assert [e[1:] for e in facets("bell").equalities] == [(("A",), ("X",)), (("B",), ("Y",))]
    assert list(map(str, facets("verma").equalities)) == [
        "the sum over B of P(B|A) P(D|A,B,C) does not depend on A"
    ]
    assert facets("front-door").equalities == ()


def test_each_district_has_its_own_facets():
    both = facets("X -> A <-> B <- Y; Z -> S -> T; S <-> T; A -> Z")
    assert (both.facets, [c.name for c in both.classes if not c.trivial]) == (36, ["Pearl", "CHSH"])
    assert facets("A -> B").facets == 0


@pytest.mark.parametrize("rays", [2, 5_000])
def test_random_symmetric_polytopes_have_the_facets_that_qhull_finds(rays):
    rng, n = random.Random(rays), 6
    for _ in range(8):
        seeds = [[rng.randint(0, 2) for _ in range(n)] for _ in range(4)]
        corners = sorted({(*s[k:], *s[:k]) for s in seeds for k in range(n)})
        points = np.array([(1, *corner) for corner in corners])
        if np.linalg.matrix_rank(points) <= n:
            continue
        turn = np.array([[corners.index((*c[1:], c[0])) for c in corners]])
        planes = ConvexHull(corners).equations
        expected = {tuple(abs(corners @ p[:-1] + p[-1]) < 1e-9) for p in planes}
        found = list(polytope.facet_classes(points, turn, NEVER, rays))
        assert sum(facet.size for facet in found) == len(expected)
        for facet in found:
            assert tuple(facet.tight) in expected
            assert (facet.tight[facet.stabiliser] == facet.tight).all()


@pytest.mark.parametrize(
    "spec",
    [
        "instrumental",
        "verma",
        "W -> X -> A <-> B <- Y; W -> Y",
        "Z -> X -> M -> Y; X <-> Y; Z -> M",
        "latent U, V; Z -> X; V -> U -> {X Y}; W -> Y -> T",
    ],
)
def test_classical_models_obey_each_inequality(spec):
    rng, graph, tight = random.Random(0), gdag.load(spec), 0
    found = facets(graph)
    assert not found.classes[0].trivial
    for _ in range(60):
        table = classical(rng, graph, found.values)
        slacks = [slack(table, str(entry)) for entry in found.classes]
        assert min(slacks) >= 0
        tight += 0 in slacks
    assert tight


def test_a_search_that_is_cut_short_is_unknown_and_keeps_what_it_has(monkeypatch):
    late = facets("bell", timeout=0)
    assert (late.facets, late.classes, gdag.verify(late).valid) == (None, (), False)
    assert str(late).startswith("unknown")
    monkeypatch.setattr(polytope, "MAX_FACETS", 200)
    partial = facets("bell", X=3, Y=3)
    assert (partial.facets, partial.complete) == (None, False)
    assert 0 < partial.at_least < 684
    assert "--timeout" not in str(partial)
    assert gdag.verify(partial).valid


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["triangle"], "3 hidden causes"),
        (["bell", "--values", "Q=3"], "no node Q"),
        (["bell", "--values", "X=1"], "from 2"),
        (["bell", "--values", "X"], "X=3"),
        (["bell", "--values", "X=3,X=4"], "two numbers"),
        (["bell", "--values", "X=9,Y=9"], "limit"),
        (["bell", "--values", "A=999999"], "limit"),
        (["bell", "--fine-grain", "X"], "--values"),
        (["latent U; U -> {A B}", "--values", "U=2"], "latent"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, named):
    run = cli("inequalities", *arguments, "--probabilities")
    assert run.status == 2
    assert named in run.err


def test_latex_keeps_names_as_text():
    assert r"\text{a\_b\%}{=}0" in facets('"a_b%" -> X -> Y; X <-> Y').latex()


@pytest.fixture(scope="module")
def answer():
    return facets("instrumental").to_json()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("P(X=0,Y=0|Z=0) + P(X=0,Y=0|Z=1) <= 1", "reaches 2"),
        ("P(X=0,Y=0|Z=0) + P(X=0,Y=1|Z=1) <= 2", "not a facet"),
        ("P(X=0,Y=0|Z=0) + P(X=0,Y=1|Z=1) >= 1", "reaches 0"),
        ("P(X=0,Y=0) + P(X=0,Y=1) <= 1", "their parents"),
        ("P(Y=0|X=0) <= 1", "hidden cause"),
        ("P(X=0|Y=0,Z=0) <= 1", "their parents"),
        ("P(Y=0|Z=0) P(X=0|Y=0,Z=0) >= 0", "effects before causes"),
        ("P(X=0|Z=0) P(Y=0|X=0,Z=1) >= 0", "two values"),
        ("P(X=0|Z=0) P(Y=0|X=0) >= 0", "before it"),
        ("P(X=0,Y=2|Z=0) >= 0", "none of its values"),
        ("P(X=0,Y|Z=0) >= 0", "none of its values"),
        (f"{10**30} P(X=0,Y=0|Z=0) >= 0", "too large"),
        ("2 <= 1", "needs a probability"),
        ("", "too soon"),
    ],
)
def test_the_checker_reads_the_inequality_as_it_is_written(answer, text, reason):
    damaged = copy.deepcopy(answer)
    damaged["classes"][0]["inequality"] = text
    assert reason in gdag.verify(damaged).reason


@pytest.mark.parametrize(
    "change",
    [
        {"facets": 13},
        {"complete": False},
        {"values": {"X": 2, "Y": 2}},
        {"values": {"X": 2, "Y": 2, "Z": 10**9}},
        {"graph": gdag.parse("Z -> X -> Y <- Z; X <-> Y").to_json()},
        {"graph": gdag.parse("Z -> X -> Y <-> Z; X <-> Y").to_json()},
        {"equalities": [{"factor": "P(X,Y|Z)", "summed": ["X"], "independent_of": ["Z"]}]},
    ],
)
def test_a_changed_claim_is_rejected(answer, change):
    assert gdag.verify(answer).valid
    assert gdag.verify(answer | change).valid is False


def test_the_checker_catches_a_search_that_loses_a_strategy(monkeypatch):
    every = district.Scenario.all_strategies
    monkeypatch.setattr(district.Scenario, "all_strategies", lambda self: every(self)[1:])
    with pytest.raises(Rejected):
        facets("bell")


def test_the_checker_catches_a_wrong_formula_for_a_factor(monkeypatch):
    monkeypatch.setattr(Network, "conditionals", lambda self, base: [(base, (0, 2))])
    with pytest.raises(Rejected, match="effects before causes"):
        facets("verma")
