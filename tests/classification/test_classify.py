import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import gdag
from gdag.asp.criterion import criterion_named
from gdag.asp.solver import Solver
from gdag.dsl.facts import numbered_facts
from helpers.graphs import all_mdags, build, random_gdag

MODELS = [model for model in gdag.list_models().models if "moral" not in model.expected]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_every_model_gets_its_published_verdict(model):
    result = gdag.classify(gdag.load(model.name), timeout=1 if model.expected == "unknown" else 30)
    assert result.verdict == model.expected
    assert result.verified == bool(gdag.verify(result).valid) == (model.expected != "unknown")
    by_recipe = model.name in ("open-2", "open-4")
    assert bool(result.witness) == (model.expected == "interesting" and not by_recipe)


def test_every_four_node_graph_is_decided_and_every_interesting_one_has_a_witness():
    answers = [gdag.classify(graph) for graph in all_mdags(4)]
    interesting = [result for result in answers if result.verdict == "interesting"]
    assert len(interesting) == 996
    assert sum(result.verdict == "uninteresting" for result in answers) == 1813
    first = Counter(next(a.criterion for a in r.tried if a.outcome == "fired") for r in answers)
    graphical = [
        first[name] for name in ("e-separation", "perfect-correlation", "independence-pattern")
    ]
    assert graphical == [996 - 186, 186 - 78, 78 - 60]
    for result in interesting:
        assert result.witness, result.graph
        assert gdag.verify(json.loads(json.dumps(result.to_json()))).valid


def test_random_graphs_of_thirty_nodes_are_decided():
    rng = Random(8)
    graphs = [
        random_gdag(rng, 30, density, hidden)
        for density in (0.05, 0.1, 0.3)
        for hidden in (0.05, 0.3)
    ]
    assert {gdag.classify(graph).verdict for graph in graphs} == {"interesting", "uninteresting"}


def test_a_small_part_of_a_large_graph_is_reported_and_its_witness_lifted():
    tail = "; ".join(f"{{0 1 2 3}} -> n{i}" + f"; n{i - 1} -> n{i}" * (i > 0) for i in range(40))
    result = gdag.classify(gdag.parse(gdag.load("hard-7").one_line() + "; " + tail))
    assert (result.criterion, result.part) == ("switch", ("0", "1", "2", "3"))
    assert len(result.witness["nodes"]) == 44
    assert gdag.verify(result).valid
    assert "The part on 0, 1, 2 and 3" in str(result)


def test_the_explanation_uses_the_users_names(cli, file):
    out = cli("classify", file('"coin toss" -> pill -> health; pill <-> health')).out
    assert '"coin toss" and health' in out
    assert "deleting pill" in out
    assert "1/2" in out


def test_all_shows_each_criterion(cli):
    tried = cli("classify", "e-separation-only", "--all", "--json").json["tried"]
    said = {attempt["criterion"]: attempt["outcome"] for attempt in tried}
    assert (said["e-separation"], said["skeleton"], said["hlp"]) == ("fired", "silent", "silent")


def test_a_timeout_is_unknown_and_lists_what_was_tried(cli):
    run = cli("classify", "bell", "--timeout", 0)
    assert run.status == 0
    assert "unknown" in run.out
    assert "out of time" in run.out


def test_one_bad_file_does_not_cost_the_other_verdicts(cli, file):
    run = cli("classify", "bell", file("A -> B -> A"), "sprinkler", "--json")
    assert run.status == 2
    assert [found["verdict"] for found in run.json["results"]] == ["interesting", "uninteresting"]
    assert "closes a cycle" in run.err


def test_a_graph_past_the_limit_is_refused():
    with pytest.raises(gdag.LimitError, match="2,000 observed"):
        gdag.classify(build(range(2001), []))


def test_a_verdict_is_neither_true_nor_false():
    with pytest.raises(TypeError):
        bool(gdag.classify(gdag.load("sprinkler")))


def test_threads_get_the_answers_that_one_thread_does():
    graphs = all_mdags(3) * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(gdag.classify, graphs)) == [gdag.classify(graph) for graph in graphs]


def test_the_rules_for_one_large_common_cause_grow_no_faster_than_its_certificate():
    def rules(children):
        graph = gdag.parse(f"latent U; U -> {{{' '.join(f'n{i}' for i in range(children))}}}")
        solver = Solver(criterion_named("hlp").program(), numbered_facts(graph.dag))
        assert solver.satisfiable()
        assert len(str(gdag.classify(graph))) < 10_000
        return solver.control.statistics["problem"]["lp"]["rules"]

    assert rules(50) < 4.5 * rules(25)
