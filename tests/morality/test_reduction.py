import json
import random
from collections import Counter

import pytest

import gdag
from gdag.reasoner.morality import decision
from gdag.reasoner.morality.dimacs import parse_dimacs
from helpers.morality import disguised, random_clauses, satisfiable, satisfies
from helpers.shared import shared

EXAMPLE = [[1, 2, 3], [-1, -2, 3], [-1, -2, -3]]
TEXT = "p cnf 3 3\n1 2 3 0\n-1 -2 3 0\n-1 -2 -3 0\n"


def test_example_6_2_has_170_nodes_and_is_moral():
    graph = gdag.reduce(EXAMPLE)
    assert (len(graph.nodes), len(graph.edges)) == (32 * 3 + 22 * 3 + 8, 261)
    assert satisfies(graph.decode(gdag.moral(graph)).values, EXAMPLE)


def test_the_gadgets_are_the_published_figures():
    figures, edges = json.loads(shared("gadgets.json").read_text()), gdag.reduce(EXAMPLE).edges
    for key, prefix in [("literal", "not_v2_"), ("clause", "F1_"), ("auxiliary", "S")]:
        inside = [edge for edge in edges if all(end.startswith(prefix) for end in edge)]
        found = [sorted(int(end.removeprefix(prefix)) for end in edge) for edge in inside]
        assert sorted(found) == sorted(map(sorted, figures[key]["edges"]))


def test_the_graph_is_moral_exactly_when_the_formula_is_satisfiable(monkeypatch):
    monkeypatch.setattr(decision, "SMALL", 0)
    rng, verdicts = random.Random(0), Counter()
    for _ in range(200):
        clauses = random_clauses(rng, 3, rng.randint(3, 8), sizes=(1, 1, 2, 2, 3))
        reduction = gdag.reduce(clauses)
        graph, old = disguised(rng, reduction.nodes, reduction.edges)
        answer = gdag.moral(graph)
        assert (answer.moral, answer.verified) == (satisfiable(clauses), True)
        verdicts[answer.moral] += 1
        if answer.moral:
            dag = gdag.Graph((), [(old[a], "->", old[b]) for a, b in answer.dag])
            assert satisfies(reduction.decode(dag).values, clauses)
    assert min(verdicts.values()) > 60


def test_an_unsatisfiable_formula_of_ten_variables_and_sixty_clauses_gets_a_checked_proof():
    rng = random.Random(1)
    formulas = (random_clauses(rng, 10, 60, sizes=(3,)) for _ in range(20))
    reduction = gdag.reduce(next(clauses for clauses in formulas if not satisfiable(clauses)))
    answer = gdag.moral(disguised(rng, reduction.nodes, reduction.edges)[0], timeout=300)
    assert (answer.moral, answer.verified) == (False, True)


def test_each_satisfying_assignment_and_no_other_has_a_dag():
    clauses = [[1, -1, 2], [1, 2, 2], [-2, -3]]
    graph = gdag.reduce(clauses)
    for bits in range(8):
        values = {i: bool(bits >> (i - 1) & 1) for i in (1, 2, 3)}
        arrows = [(f"v{i}_8", f"not_v{i}_8")[:: 1 if values[i] else -1] for i in values]
        assert gdag.moral(graph, required=arrows).moral == satisfies(values, clauses)


def test_the_commands_go_from_a_formula_to_an_assignment(cli, file):
    formula = file(TEXT, "f.cnf")
    answer = cli("moral", file(cli("reduce", formula).out), "--json")
    dag = "\n".join(f"{a} -> {b}" for a, b in answer.json["dag"])
    for saved in (file(answer.out, "answer.json"), file(dag, "dag.gdag")):
        literals = cli("reduce", formula, "--decode", saved, "--json").json["assignment"]
        assert satisfies({abs(x): x > 0 for x in literals}, EXAMPLE)
    other = cli("reduce", file(TEXT.replace("1 2 3", "-1 2 3"), "g.cnf"), "--decode", saved)
    assert other.status == 2
    assert "F1_0" in other.err


@pytest.mark.parametrize(
    "text",
    [
        "c title\n\nP CNF  3\t3 \n 1\t2 +3 0 -1 -2\nc inside\n3 0\n\n-1 -2 -3 0",
        TEXT + "%\n0\n",
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.removesuffix(" 0\n"),
        TEXT.replace("1 2 3", "1 2 1 3"),
    ],
)
def test_dimacs_as_people_write_it(file, text):
    assert gdag.reduce(file(text, "f.cnf")).edges == gdag.reduce(EXAMPLE).edges


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "p cnf"),
        ("1 2 3 0", ":1:1: .*p cnf"),
        ("p cnf 3 1\n1 x 3 0", ":2:3: 'x'"),
        ("p cnf 3 1\n1 -4 3 0", ":2:3: .*-4"),
        ("p cnf 4 1\n1 2 3 4 0", ":2:.*4 literals"),
        ("p cnf 3 2\n1 2 3 0", "2 clauses"),
        ("p cnf 3 2\n1 2 3 0\n1 2", ":3:.*does not end"),
        ("p cnf 3 2\n1 2 3 0\n0", ":3:.*empty"),
    ],
)
def test_bad_dimacs_names_the_place_and_the_cause(text, words):
    with pytest.raises(gdag.InputError, match=words):
        parse_dimacs(text)


@pytest.mark.parametrize("clauses", [[], [[]], [[0]], [1, 2], [["a"]], [[1.5]]])
def test_bad_clauses_are_refused(clauses):
    with pytest.raises(gdag.InputError):
        gdag.reduce(clauses)


@pytest.mark.parametrize("clauses", [[[10**12]], [[1]] * 3000])
def test_a_graph_past_the_limits_is_refused_before_it_is_built(clauses):
    with pytest.raises(gdag.LimitError):
        gdag.reduce(clauses)
