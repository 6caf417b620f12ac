"""The checker catches a fault in each test that the search makes."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from random import Random

import pytest

import gdag
from gdag.asp.criterion import criterion_named, gap_rules
from gdag.asp.rules import RuleFile
from gdag.deadline import NEVER
from gdag.reasoner.core.confirm import Rejected, confirm
from gdag.reasoner.quantum import measurements
from gdag.reasoner.quantum.certificate import certify, gap_answer
from gdag.reasoner.quantum.roles import find_roles
from helpers.gaps import DIRECT, EXAMPLES, SWAPPED
from helpers.graphs import random_mdag

# Every statement of a rule file that is one of its theorem's conditions.
CONDITIONS = [
    (rule.name, line)
    for rule in gap_rules()
    for line in re.findall(r"^(?:needs|:- moves)\(.*", rule.file.text, re.M)
]


@cache
def graphs():
    rng = Random(2)
    drawn = [random_mdag(rng, 4, facets=rng.randint(1, 4)) for _ in range(150)]
    texts = [*(text for _, text in EXAMPLES), "X -> A <-> B <- Y -> A"]
    return [gdag.project(graph) for graph in [*map(gdag.parse, texts), *drawn]]


def answer_with_broken(name, old, new, projections):
    rule = criterion_named(name, gap_rules())
    text = rule.program(without=["projection"])
    assert old in text
    header = {**rule.file.header, "reads": []}
    broken = replace(rule, file=RuleFile("broken.lp", text.replace(old, new), header))
    for projection in projections:
        if roles := find_roles(broken, projection.mdag, NEVER):
            confirm(gap_answer(projection.graph.to_json(), True, name, certify(roles)))


@pytest.mark.parametrize(("name", "line"), CONDITIONS)
def test_a_rule_without_one_of_its_conditions_is_caught(name, line):
    with pytest.raises(Rejected, match="conditions"):
        answer_with_broken(name, line, "", graphs())


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("bell", ":- alice(N), not has(N, x).", "", "cannot read x"),
        ("bell", ":- bob(N), not has(N, y).", "", "cannot read y"),
        ("instrumental", ":- bob(N), not has(N, a).", "", "cannot read a"),
        ("hidden", ":- mixer(N), not has(N, (x; a)).", "", "cannot read"),
        ("bell", ":- token(V), not shows(_, V).", "", "no node shows"),
        ("bell", ", _read(P, K) : arrow(P, N)", "", "conditions"),
        ("bell", ", K != cl(merged)", "", "do not decide the heralds"),
        ("evans", ":- 2 { _holds_merged(G) }.", "", "no group holds"),
        ("evans", "1 { within(S, G) : group(_, G) } 1", "within(S, (alpha; gamma))", "one group"),
    ],
)
def test_a_broken_shared_file_is_caught(name, old, new, reason):
    with pytest.raises(Rejected, match=reason):
        answer_with_broken(name, old, new, graphs())


@pytest.mark.parametrize(
    ("rule", "name", "wrong", "reason"),
    [
        ("bell", "bob", lambda *_: measurements.along(1, 0), "not the theorem's"),
        ("bell", "alice", lambda *_: {0: measurements.along(2, 1)[0]}, "identity"),
        ("bell", "swap", lambda _: measurements.fixed(1, 4), "never succeed"),
        ("evans", "swap", lambda _: measurements.along(1, 0, 0, 1), "not the theorem's"),
        ("hidden", "mix", lambda x, a: x, "not the theorem's"),
    ],
)
def test_a_wrong_measurement_is_caught(monkeypatch, rule, name, wrong, reason):
    monkeypatch.setattr(measurements, name, wrong)
    with pytest.raises(Rejected, match=reason):
        gdag.gap(gdag.parse(SWAPPED[rule]), only=rule)


def test_a_wrong_table_is_caught(monkeypatch):
    monkeypatch.setattr("gdag.reasoner.quantum.table._chain", lambda *_: Fraction(1, 4))
    with pytest.raises(Rejected, match="distribution is another"):
        gdag.gap(gdag.parse(DIRECT["bell"]))
