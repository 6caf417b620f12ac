"""Break each test that the search makes, and see the checker catch it."""

import pytest

import gdag
from gdag.asp.rules import program
from gdag.reasoner.comparison import methods, plans, separations, supports, switch, verdicts
from gdag.reasoner.core.confirm import Rejected

INSTRUMENTAL, EVANS = "A -> B -> C; B <-> C", "A <- B -> C; A <-> B <-> C"
TRIANGLE, COMMON_CAUSE = "A <-> B <-> C <-> A", "latent U; U -> {A B C}"
HARD = "A -> B -> C -> D; B -> D; A <-> C; A <-> D; B <-> D; C <-> D"
FAULTY_RULES = [
    (None, ", not adjacent(A, B).", ".", "A -> B", "A <-> B"),
    (None, ", connected(there(X, Y), _).", ".", "A -> B <- C", "A <-> B <- C"),
    (separations.by_agreement, "not misses(R).", "#false. :- not agrees(_).", INSTRUMENTAL, EVANS),
    (
        separations.by_separation,
        ":- partner(Y), not separated(g, Y).",
        ":- deleted(g, _).",
        INSTRUMENTAL,
        EVANS,
    ),
    (plans.by_any_plan, ":- hidden(X, T), not separated(T, X).", "", INSTRUMENTAL, EVANS),
    (
        plans.by_any_plan,
        "{ group(V, T) : other_feeds(S, V) }",
        "{ group(V, T) : observed(V) }",
        TRIANGLE,
        COMMON_CAUSE,
    ),
    (
        switch.by_local_switch,
        "not copies(V, T), not other_feeds(S, V).",
        "#false.",
        HARD,
        f"{HARD}; A <-> B",
    ),
]


def compared(first, second):
    return gdag.compare(gdag.parse(first), gdag.parse(second))


@pytest.mark.parametrize(("method", "right", "wrong", "first", "second"), FAULTY_RULES)
def test_a_faulty_rule_is_caught(monkeypatch, method, right, wrong, first, second):
    monkeypatch.setattr(methods, "SIMULATION_METHODS", [method] if method else [])
    for module in (separations, plans, switch):
        monkeypatch.setattr(module, "program", lambda name: program(name).replace(right, wrong))
    with pytest.raises(Rejected):
        compared(first, second)


def test_a_faulty_test_of_inclusion_is_caught(monkeypatch):
    monkeypatch.setattr(plans, "lacking", lambda g, h: [])
    with pytest.raises(Rejected):
        compared(TRIANGLE, COMMON_CAUSE)


def test_a_false_conflict_is_caught(monkeypatch):
    monkeypatch.setattr(supports, "conflict_of", lambda problem, _: problem.table([0]))
    with pytest.raises(Rejected):
        compared(INSTRUMENTAL, EVANS)


def test_false_probabilities_are_caught(monkeypatch):
    right = supports._probabilities

    def skewed(*arguments):
        weights = right(*arguments)
        return {row: (p + (row == min(weights))) / 2 for row, p in weights.items()}

    monkeypatch.setattr(supports, "_probabilities", skewed)
    with pytest.raises(Rejected):
        compared(INSTRUMENTAL, EVANS)


@pytest.mark.parametrize("method", [verdicts.by_uninteresting, verdicts.by_verdicts])
def test_a_faulty_test_of_independences_is_caught(monkeypatch, method):
    monkeypatch.setattr(methods, "SIMULATION_METHODS", [method])
    monkeypatch.setattr(methods, "by_difference", lambda *_: None)
    monkeypatch.setattr(verdicts, "answer_queries", lambda *_: [True])
    with pytest.raises(Rejected):
        compared(INSTRUMENTAL, "A -> C <- B")


def test_opposite_verdicts_refute(monkeypatch):
    monkeypatch.setattr(methods, "SIMULATION_METHODS", [verdicts.by_verdicts])
    result = compared(TRIANGLE, COMMON_CAUSE)
    assert result.certificate["first_simulates_second"]["kind"] == "verdicts"
    assert gdag.verify(result).valid
