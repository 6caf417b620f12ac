import pytest

import gdag


def test_queries_are_answered_and_expectations_checked(cli, file):
    spec = "Z -> X -> Y; X <-> Y\nZ _||_ Y | X\nexpect Z _||_ Y deleting X\nexpect interesting\n"
    run = cli("run", file(spec), "--json")
    assert run.status == 0
    assert [(a["line"], a["holds"], a["met"]) for a in run.json["answers"]] == [
        (2, False, None),
        (3, True, True),
        (4, True, True),
    ]


@pytest.mark.parametrize("claim", ["interesting", "not uninteresting", "A _||_ B", "unknown"])
def test_a_failed_expectation_exits_with_1(cli, file, claim):
    run = cli("run", file(f"A -> B; expect {claim}"))
    assert run.status == 1
    assert "FAILED" in run.out


def test_an_unknown_verdict_meets_no_expectation_but_unknown(file):
    spec = file("A -> B; expect not interesting; expect uninteresting; expect unknown")
    assert [answer.met for answer in gdag.run(spec, timeout=0).answers] == [False, False, True]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("expect intresting", "did you mean interesting"),
        ("A _||_ C", "no node C"),
        ("expect classical", "no distribution"),
    ],
)
def test_a_bad_question_is_located(cli, file, line, named):
    run = cli("run", file(f"A -> B\n{line}"))
    assert run.status == 2
    assert "input.gdag:2:" in run.err
    assert named in run.err


def test_a_spec_can_ask_about_entropy_and_morality(file):
    spec = 'A <-> B <-> C <-> A\nexpect proved "I(A:B) + I(A:C) <= H(A)"\n'
    spec += "distribution {\n B = A\n C = A\n}\nexpect not classical"
    assert [answer.met for answer in gdag.run(file(spec)).answers] == [True, True]
    assert all(gdag.run(f"verma-pearl-g{i}").passed for i in range(5))


def test_models_are_listed_with_their_other_names(cli):
    models = {model["name"]: model for model in cli("models", "--json").json["models"]}
    assert models["unrelated-confounders"]["aliases"] == ["hlp-3"]
    assert {"bilocal", "square", "open-14", "hard-7"} <= models.keys()
    assert "not confirmed" in cli("models", "hlp-4").out
    assert "did you mean triangle" in cli("classify", "triangel").err
