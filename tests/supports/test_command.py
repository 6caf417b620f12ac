import pandas as pd
import pytest

import gdag

TRIANGLE = gdag.parse("A <-> B <-> C <-> A")
W = ((0, 0, 1), (0, 1, 0), (1, 0, 0))


@pytest.fixture
def ask(cli, file):
    def run(table, *options, graph="A <-> B <-> C <-> A"):
        return cli("support", file(graph), file(table, "table.csv"), *options)

    return run


def test_a_stored_answer_verifies(ask, cli, file):
    for table, feasible in (("A,B,C\n0,0,0\n1,1,1\n", False), ("A,B,C\nx,x,0\ny,y,0\n", True)):
        run = ask(table, "--json")
        assert (run.status, run.json["feasible"]) == (0, feasible)
        assert cli("verify", file(run.out, "answer.json"), "--json").json["valid"] is True


def test_rows_of_no_weight_do_not_occur(ask):
    table = "C;B;A;p\r\n1;0;0;1/3\r\n0;1;0;1/3\r\n0;0;1;1/3\r\n0;0;0;0\r\n"
    assert ask(table, "--json").json["support"]["rows"] == list(map(list, W))


def test_a_refuted_sample_says_what_was_assumed(ask):
    assert "rare" in ask("A,B,C,count\n0,0,0,5\n1,1,1,2\n").out
    assert "rare" not in ask("A,B,C\n0,0,0\n1,1,1\n").out


def test_the_model_is_shown_in_the_users_values(ask):
    out = ask("S1,B\nlow,off\nhigh,on\n", graph="S1 <-> B").out
    assert all(word in out for word in ("feasible", "S2", "high", "off"))


def test_a_timeout_is_an_answer(ask):
    run = ask("A,B,C\n0,0,0\n1,1,1\n", "--json", "--timeout", 0)
    assert (run.status, run.json["feasible"]) == (0, None)


def test_bad_tables_and_graphs_are_named(ask):
    missing, selected = ask("A,B\n0,0\n"), ask("A\n0\n", graph="A -> S; S [selected]")
    assert missing.status == selected.status == 2
    assert "no column C" in missing.err
    assert "selection" in selected.err


@pytest.mark.parametrize(
    "table",
    [
        W,
        ["001", "010", "100", "100"],
        (dict(zip("CBA", row, strict=True)) for row in W),
        pd.DataFrame(W, columns=list("BAC")),
        pd.DataFrame(W).to_numpy(),
        {"A": [0, 0, 1], "B": [0, 1, 0], "C": [1, 0, 0]},
        gdag.Distribution(("A", "B", "C"), dict.fromkeys(W, 1)),
    ],
    ids=lambda table: type(table).__name__,
)
def test_python_takes_any_form_of_table(table):
    assert gdag.support(TRIANGLE, table).conflict == W


def test_nodes_names_the_columns_of_plain_rows():
    assert gdag.support(TRIANGLE, [(1, 2, 3)], nodes=["C", "A", "B"]).outcomes == ((2, 3, 1),)


@pytest.mark.parametrize(
    ("table", "nodes", "cause"),
    [
        ([], None, "at least one"),
        ([(0, 0, 0), (0, 1)], None, "row 1"),
        ([{"A": 0, "B": 0, "D": 0}], None, "row 0"),
        ([(0, None, 0)], None, "B is empty"),
        ([(0, float("nan"), 0)], None, "B is empty"),
        (W, ["A", "B", "B"], "each of"),
        (7, None, "not 7"),
    ],
)
def test_bad_rows_are_named(table, nodes, cause):
    with pytest.raises(gdag.InputError, match=cause):
        gdag.support(TRIANGLE, table, nodes=nodes)
