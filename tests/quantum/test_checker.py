import json
import subprocess
import sys
from random import Random

import pytest

import gdag
from helpers.gaps import DIRECT, EXAMPLES, SWAPPED, strategy_for
from helpers.graphs import all_mdags


def stored(rule, text=None):
    """An answer without its table, so that only the certificate is on trial."""
    return json.loads(json.dumps(strategy_for(rule, text).to_json())) | {"distribution": None}


def fault(answer):
    verification = gdag.verify(answer)
    assert verification.valid is False
    return verification.reason


@pytest.mark.parametrize(("rule", "text"), EXAMPLES)
def test_a_certificate_fails_on_a_graph_whose_nodes_can_all_read_their_predecessors(rule, text):
    answer = stored(rule, text)
    assert gdag.verify(answer).valid
    dag = gdag.parse(text).dag
    order = [dag.names[v] for v in dag.order if v in dag.observed]
    answer["graph"]["edges"] += [[u, v] for i, u in enumerate(order) for v in order[i + 1 :]]
    assert "conditions" in fault(answer) or "heralds" in fault(answer)


def test_no_certificate_holds_on_an_uninteresting_graph():
    graphs = Random(1).sample(all_mdags(4), 250)
    results = [gdag.gap(graph) for graph in graphs[:60]]
    answers = [result.to_json() for result in results if result.gap]
    uninteresting = [g for g in graphs if gdag.classify(g, only="hlp").verified]
    assert min(len(answers), len(uninteresting)) > 15
    for answer in answers:
        for graph in uninteresting:
            fault(answer | {"graph": graph.to_json()})


def test_a_local_box_is_rejected():
    answer = stored("bell")
    # Bob measures along |0> on both settings.
    cases = answer["certificate"]["nodes"]["B"]["cases"]
    cases[1][1] = cases[0][1]
    assert "not the theorem's" in fault(answer)


@pytest.mark.parametrize(("copies", "valid"), [(1, False), (40, False), (41, True), (42, True)])
def test_the_repeated_rule_needs_41_copies(copies, valid):
    answer = stored("repeated")
    answer["certificate"]["copies"] = copies
    assert gdag.verify(answer).valid is valid


def test_a_confirmed_certificate_is_checked_again_once_it_changes():
    answer = stored("bell")
    assert gdag.verify(answer).valid
    answer["certificate"]["copies"] = True
    assert "copies" in fault(answer)


@pytest.mark.parametrize("name", ["A", "f0", "u0", "x'"])
def test_a_herald_may_have_any_name(name):
    text = json.dumps(stored("bell", SWAPPED["bell"])).replace('"h1"', json.dumps(name))
    answer = json.loads(text)
    assert gdag.verify(answer).valid
    answer["certificate"]["merged"] = []
    assert "do not decide the heralds" in fault(answer)


def test_heralds_that_bias_x_are_rejected():
    # X draws x with chances 1/3 and 2/3, and a herald throws half of the ones away.
    answer = stored("bell")
    certificate = answer["certificate"]
    certificate["tokens"]["x"]["law"] = [[0, "1/3"], [1, "2/3"]]
    certificate["tokens"]["coin"] = {"source": ["X"], "law": [[0, "1/2"], [1, "1/2"]]}
    certificate["merged"] = [["X"]]
    certificate["nodes"]["X"] = {
        "reads": [[["X"], "x"], [["X"], "coin"]],
        "shows": ["x", "h"],
        "cases": [[[x, k], [[[x, x * k], [["1"]]]]] for x in (0, 1) for k in (0, 1)],
    }
    assert "bias x" in fault(answer)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["theorem"], "idle", "another rule's"),
        (["score"], "4", "misstated"),
        (["groups"], [[]], "0 groups"),
        (["tokens", "x", "source"], ["Y"], "cannot read x"),
        (["tokens", "x", "source"], ["X", "Y"], "no source feeds"),
        (["tokens", "x", "law", 0, 1], "1/3", "sum to 1"),
        (["tokens", "x", "law", 0, 0], 1, "one positive"),
        (["tokens", "x", "law", 0, 0], False, "integer or a string"),
        (["pairs", 0, "to", 0], "X", "can stand here"),
        (["nodes", "B", "reads", 0], ["X", "x"], "cannot read x"),
        (["nodes", "B", "cases", 0, 0], [7], "no case"),
        (["nodes", "B", "cases", 0, 1, 0, 1], [["1", "1"], ["0", "0"]], "not a projector"),
        (["nodes", "B", "cases", 0, 1, 0, 1], [["0", "0"], ["0", "1"]], "identity"),
        (["nodes", "B", "cases", 0, 1, 0, 1], [["1"]], "does not fit"),
        (["nodes", "B", "shows"], ["z"], "no node shows"),
        (["nodes", "B"], {1, 2}, "must be of type"),
        (["nodes", "B"], range(2), "plain JSON"),
    ],
)
def test_damage_is_named(path, value, reason):
    answer = stored("bell")
    holder = answer["certificate"]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    assert reason in fault(answer)


@pytest.mark.parametrize("rule", DIRECT)
def test_a_certificate_without_one_of_its_fields_is_rejected(rule):
    answer = stored(rule)
    for key in answer["certificate"]:
        fault(
            answer | {"certificate": {k: v for k, v in answer["certificate"].items() if k != key}}
        )


def test_the_claim_and_the_distribution_must_be_the_certificates():
    answer = strategy_for("bell").to_json()
    fault(answer | {"gap": False})
    answer["distribution"]["p"].reverse()
    answer["distribution"]["rows"][0][0] = 5
    assert "distribution" in fault(answer)
    none = gdag.gap(gdag.parse("A -> B")).to_json()
    assert "no quantum" in gdag.verify(none).reason
    fault(none | {"gap": True})
    fault(none | {"gap": None})


def test_a_strategy_past_the_checkers_size_is_not_confirmed():
    answer = stored("bell")
    answer["certificate"]["pairs"] *= 50
    assert gdag.verify(answer).valid is None


def test_verify_needs_no_solver(cli, file):
    path = file(cli("gap", "hard-7", "--json").out)
    script = (
        "import sys; sys.modules['clingo'] = sys.modules['numpy'] = None; "
        "from gdag.cli import main; sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", script, "verify", path], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
