import ast
import copy
import json
import subprocess
import sys
from pathlib import Path

import pytest

import gdag
import gdag.reasoner.checker
from gdag.asp.criterion import criteria
from helpers.graphs import all_mdags

LARGE = "Z -> X -> Y; X <-> Y; Y -> a -> b -> c -> d"


def answer(criterion):
    return gdag.classify(gdag.load(criterion.fires_on[0]), only=criterion.name).to_json()


def on_graph(found, graph):
    return found | {"graph": graph.to_json()}


@pytest.mark.parametrize("criterion", criteria(), ids=str)
def test_a_certificate_proves_only_its_verdict_of_its_graph(criterion):
    found = answer(criterion)
    assert gdag.verify(found).valid
    other = "interesting" if criterion.proves == "uninteresting" else "uninteresting"
    assert not gdag.verify(found | {"verdict": other}).valid
    nodes = found["graph"]["observed"]
    if other == "uninteresting":
        opposite = gdag.Graph(nodes, [("hidden", "->", v) for v in nodes], latent=["hidden"])
    else:
        opposite = gdag.parse("{0} -> {1} -> {2}; {1} <-> {2}".format(*nodes))
    assert not gdag.verify(on_graph(found, opposite)).valid


@pytest.mark.parametrize("criterion", criteria(), ids=str)
def test_a_certificate_without_one_of_its_fields_is_rejected(criterion):
    found = answer(criterion)
    optional = {"witness"} if criterion.certificate in ("switch", "levelled-table") else set()
    if criterion.certificate in ("support", "entropy"):
        optional = found["certificate"].keys() - {"kind", "witness"}
    for key in found["certificate"].keys() - optional:
        damaged = copy.deepcopy(found)
        del damaged["certificate"][key]
        assert not gdag.verify(damaged).valid, key


@pytest.mark.parametrize("criterion", criteria(proves="interesting"), ids=str)
def test_a_classical_table_is_rejected_as_the_witness(criterion):
    found = answer(criterion)
    nodes = found["graph"]["observed"]
    found["certificate"]["witness"] = {"nodes": nodes, "rows": [[0] * len(nodes)], "p": ["1"]}
    assert not gdag.verify(found).valid


def test_no_certificate_verifies_on_a_four_node_graph_with_the_other_verdict():
    results = [gdag.classify(graph) for graph in all_mdags(4)[::5]]
    results += [gdag.classify(gdag.load(f"hard-{i}")) for i in (1, 7)]
    samples = {}
    for result in results:
        samples.setdefault(result.criterion, []).append(result)
    assert len(samples) >= 5
    for sample in samples.values():
        for result in sample[-2:]:
            for other in results:
                if other.verdict != result.verdict:
                    assert not gdag.verify(on_graph(result.to_json(), other.graph)).valid


def test_a_part_must_be_interesting_in_the_graph_itself():
    found = gdag.classify(gdag.parse(LARGE)).to_json()
    assert found["certificate"]["kind"] == "part"
    assert not gdag.verify(on_graph(found, gdag.parse(LARGE + "; Z -> Y"))).valid
    found["certificate"]["witness"]["rows"][1][-1] = 1
    assert not gdag.verify(found).valid


def test_the_command_reports_each_outcome_by_its_exit_status(cli, file):
    text = cli("classify", "triangle", "--json").out
    good, bad = file(text, "good.json"), file(text.replace("1/2", "1/3"), "bad.json")
    assert (cli("verify", good).status, cli("verify", good, "--json").json["valid"]) == (0, True)
    assert (cli("verify", bad).status, cli("verify", bad, "--json").json["valid"]) == (1, False)
    assert "format 7" in cli("verify", file(text.replace('"format": 1', '"format": 7'))).out
    broken = cli("verify", file(text[:40]))
    assert (broken.status, "not JSON" in broken.err) == (2, True)


@pytest.mark.parametrize("model", ["triangle", "bell", "hlp-16", "hard-7", "one-sided-bell"])
def test_verify_runs_without_clingo(cli, file, model):
    path = file(cli("classify", model, "--json").out)
    script = (
        "import sys; sys.modules['clingo'] = sys.modules['highspy'] = None; "
        "from gdag.cli import main; sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", script, "verify", path], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_checker_imports_none_of_the_reasoning():
    allowed = ("checker", "result", "display.blocks")
    for path in Path(gdag.reasoner.checker.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(
                ("gdag.reasoner", "gdag.asp")
            ):
                assert node.module.removeprefix("gdag.reasoner.").startswith(allowed), path


def test_an_uninteresting_graph_has_no_witness():
    found = gdag.classify(gdag.parse("A -> B")).to_json()
    found["certificate"]["witness"] = {"nodes": ["A", "B"], "rows": [[0, 0]], "p": ["1"]}
    assert gdag.verify(found).valid is False


def test_a_file_that_gives_a_key_twice_is_refused(cli, file):
    text = cli("classify", "triangle", "--json").out.replace("{", '{"verdict": "uninteresting",', 1)
    refused = cli("verify", file(text, "twice.json"))
    assert (refused.status, "'verdict' twice" in refused.err) == (2, True)


def test_a_node_may_be_named_like_a_bidirected_edge():
    graph = gdag.parse('A <-> B; "A<->B" -> A')
    assert gdag.prove(graph, 'I(A:B) <= H("A<->B")').proved is False
    found = gdag.prove(graph, """I(A:B) <= H("A<->B'")""").to_json()
    assert gdag.verify(found).valid
    assert not gdag.verify(json.loads(json.dumps(found).replace("'", ""))).valid
