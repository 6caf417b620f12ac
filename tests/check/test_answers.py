"""How `check` tells its answers, and where it stops."""

import json
import re
from fractions import Fraction
from itertools import product
from math import exp, log

import pytest
from scipy.stats import binom

import gdag
from gdag import Distribution
from gdag.errors import Inexact
from gdag.reasoner.check import progress
from gdag.reasoner.linear.likelihood import tail
from gdag.reasoner.linear.squares import Squares
from helpers.tables import cases


def run(name, **options):
    return gdag.check(cases()[name]["graph"], cases()[name]["table"], **options)


def evaluated(side, table):
    """The value of a printed sum of products of P(..|..) and E(..), in fractions."""

    def probability(outcome, given=""):
        held = dict(pair.split("=") for pair in given.split(",") if pair)
        wanted = dict(pair.split("=") for pair in outcome.split(","))
        marginal = table.given(held).marginal(list(wanted))
        return marginal.probabilities.get(tuple(map(int, wanted.values())), Fraction(0))

    def correlator(given):
        return 2 * (probability("A=0,B=0", given) + probability("A=1,B=1", given)) - 1

    code = re.sub(r"([PE])\(([^)]*)\)", lambda m: f"{m[1]}(*{m[2].split('|')})", side)
    code = re.sub(r"(?<=[)\d]) (?=[PE])", " * ", code).replace("^", "**")
    return eval(code, {"P": probability, "E": correlator})


@pytest.mark.parametrize(
    "name", ["chsh-tsirelson", "i3322", "bonet", "evans", "pienaar-20", "triangle-w-85"]
)
def test_the_printed_inequality_has_the_sides_that_were_checked(name):
    found = run(name)
    left, right = found.inequality.split(" <= ")
    assert float(evaluated(left, found.distribution)) == pytest.approx(found.lhs)
    assert int(right) == found.rhs


@pytest.mark.parametrize(
    ("name", "title", "terms", "noise"),
    [
        ("chsh-tsirelson", "CHSH", 4, 1 - 2**-0.5),
        ("pearl", "Pearl", 2, 1 - (1 / 3) / (2 / 5)),
        ("bonet", "Bonet", 5, 1 - (3 / 5) / (3 / 4)),
        ("mermin-3", None, 16, 1 - 0.5 / 0.55),
    ],
)
def test_a_known_inequality_has_its_name_size_and_threshold(name, title, terms, noise):
    found = run(name)
    assert (found.certificate["name"], found.inequality.count("(")) == (title, terms)
    assert found.comparison.noise == pytest.approx(noise, abs=2e-4)


def test_a_verma_constraint_is_an_equality():
    found = run("verma")
    assert " = " in found.inequality
    assert (found.lhs, found.rhs) == (0.75, 0.25)


def test_long_answers_are_summarised_and_whole_in_the_json():
    refuted, modelled = run("cglmp-8"), run("mermin-5-local")
    assert len(str(refuted)) < 1000 < len(refuted.to_json()["inequality"])
    assert len(str(modelled)) < 1000 < len(json.dumps(modelled.to_json()["model"]))


def test_names_and_values_stay_text(cli, file):
    graph = file('"a + b" -> "x_%" -> Y; "x_%" <-> Y')
    table = file("a + b,x_%,Y,p\nlow - dose,no,$0,1/2\nhigh,no,$1,1/2\nhigh,yes,$1,0\n", "t.csv")
    assert '"a + b"="low - dose")' in cli("check", graph, table).out
    latex = cli("check", graph, table, "--latex").out
    assert r"\text{x\_\%}{=}\text{no}" in latex
    assert r"\text{\$0}" in latex


def test_an_unknown_method_is_named(cli):
    run = cli("check", "bell", "B = A; X, Y ~ bit", "--only", "inflate")
    assert (run.status, "did you mean inflation" in run.err) == (2, True)


def test_a_method_past_its_limit_says_so():
    rows = product(range(6), range(6), range(25), range(25))
    found = gdag.check(
        "bell", Distribution(tuple("ABXY"), dict.fromkeys(rows, 1)), only="responses"
    )
    assert (found.in_I, found.in_C, found.timed_out) == (True, None, False)
    assert "limit of 20,000" in " ".join(str(found).split())


def test_a_numerical_failure_is_unknown(monkeypatch):
    def fail(*_):
        raise Inexact("it broke")

    monkeypatch.setattr(Squares, "solve", fail)
    found = run("i3322")
    assert found.in_C is None
    assert "it broke" in str(found)
    assert "--timeout" not in str(found)


def test_a_long_search_shows_what_it_tries(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_DELAY", 0)
    with progress.progress_bar(True, 30) as report:
        report("a model")
    assert gdag.check("triangle", "C = A xor B", progress=True).in_C
    assert "trying" in capsys.readouterr().err


@pytest.mark.parametrize(("size", "p"), [(1, 0.5), (5, 0.01), (30, 0.3), (400, 0.5), (400, 0.003)])
def test_the_tail_bound_covers_the_binomial(size, p):
    def ratio(k):
        return sum(n * log(n / (size * q)) for n, q in ((k, p), (size - k, 1 - p)) if n)

    outcomes = [(ratio(k), binom.pmf(k, size, p)) for k in range(size + 1)]
    for statistic, _ in outcomes:
        chance = sum(mass for other, mass in outcomes if other >= statistic)
        assert chance <= tail(statistic, 1) + exp(-700)
