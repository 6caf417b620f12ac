"""Users' criteria in `classify`, and the rule test."""

import random
import subprocess
import sys

import pytest

import gdag
from gdag.asp.criterion import criteria
from gdag.deadline import NEVER
from gdag.errors import RuleError
from gdag.reasoner.user_rules.load import load_criterion
from gdag.reasoner.user_rules.sweep import apply_many
from gdag.reasoner.user_rules.testing import check_rules
from helpers.graphs import random_gdag

ALL_AGREE = "applies. evidence(outcome(R, R), V) :- R = 0..1, observed(V)."


def test_theorem_3_as_printed_is_refuted_on_four_nodes(cli, tutorial):
    run = cli("rules", "test", tutorial("printed.lp"), "--json")
    assert (run.status, run.json["passed"]) == (1, False)
    # A latent-free DAG is uninteresting by definition.
    graph = gdag.parse(run.json["counterexample"])
    assert (len(graph.nodes), len(graph.edges), graph.latent) == (4, 4, frozenset())


def test_the_corrected_theorem_passes(tutorial):
    report = check_rules(tutorial("corrected.lp"), nodes=4).to_json()
    assert (report["passed"], report["claimed"], report["new"]) == (True, 0, 0)
    assert report["graphs"] > 2809
    assert report["verified"] >= 996 - 186


@pytest.mark.parametrize("built_in", criteria(), ids=str)
def test_a_built_in_criterion_passes_the_same_test(built_in):
    report = check_rules(built_in.name, nodes=4, observed=3).to_json()
    assert (report["passed"], report["claimed"]) == (True, 0)
    assert report["examples"]


def test_the_template_passes_and_is_never_written_over_a_file(cli, tmp_path):
    path = tmp_path / 'my "rule".lp'
    assert cli("rules", "new", path).status == 0
    assert check_rules(path, nodes=3, observed=3).passed
    path.write_text("work")
    assert cli("rules", "new", path).status == 2
    assert path.read_text() == "work"


def test_rules_lists_and_shows_what_is_shipped(cli):
    assert [c["name"] for c in cli("rules", "--json").json["criteria"]] == list(
        map(str, criteria())
    )
    assert "applies" in cli("rules", "show", "skeleton").out
    assert "applies" not in cli("rules", "show", "lib/skeleton").out
    assert "e-separation" in cli("rules", "show", "e-seperation").err


def test_a_false_claim_that_a_graph_is_uninteresting_meets_the_instrumental_graph(criterion):
    graph = check_rules(criterion("applies.", "uninteresting")).counterexample
    assert graph == gdag.parse("latent U1; A -> B -> C; U1 -> {B C}")


def test_the_test_counts_graphs_that_only_the_rule_decides(criterion):
    path = criterion("applies :- 5 { observed(V) }, 5 { facet(F) }.")
    report = check_rules(path, nodes=1, observed=1).to_json()
    assert report["new"] > 0
    assert (report["new_verified"], report["verified"]) == (0, 0)
    assert len(gdag.parse(report["first_new"]).observed) == 5


def test_an_example_that_fails_or_is_missing_is_named(criterion):
    rules = "applies :- node(V), not node(V)."
    trial = check_rules(criterion(rules, header='fires_on = ["bell"]'), nodes=1, observed=1)
    assert trial.passed is False
    assert "bell" in str(trial)
    with pytest.raises(RuleError, match=r"mine\.lp:3.*bel"):
        check_rules(criterion(rules, header='silent_on = ["bel"]'))


def test_a_test_that_runs_out_of_time_has_not_passed(tutorial):
    assert check_rules(tutorial("corrected.lp"), timeout=0).passed is None


def test_a_verified_verdict_of_a_users_rule_verifies_again(cli, tutorial):
    answer = cli("classify", "hlp-17", "--rules", tutorial("corrected.lp"), "--json").json
    assert (answer["criterion"], answer["verified"]) == ("corrected", True)
    assert answer["claimed_by"] is None
    assert gdag.verify(answer).valid


@pytest.mark.parametrize("kind", ["support", "entropy"])
def test_a_derived_witness_is_confirmed_only_where_it_is_one(criterion, kind):
    path = criterion(ALL_AGREE, header=f'certificate = "{kind}"')
    result = gdag.classify(gdag.load("triangle"), rules=path)
    assert (result.criterion, result.certificate["kind"]) == ("mine", kind)
    for graph in ("A -> B -> C; A -> C", "A -> B <- C"):
        assert gdag.classify(gdag.parse(graph), rules=path).clashes


def test_a_rule_that_only_proposes_makes_no_claim(criterion):
    path = criterion(ALL_AGREE, header='certificate = "support"\n%! proposes = true')
    assert gdag.classify(gdag.load("sprinkler"), rules=path).claims == ()
    assert gdag.classify(gdag.load("triangle"), rules=path).criterion == "mine"


def test_a_claim_stands_only_as_a_claim(criterion):
    path = criterion("applies.")
    result = gdag.classify(gdag.load("open-1"), rules=path, only=["hlp"])
    answer = result.to_json()
    assert (answer["verdict"], answer["verified"]) == ("interesting", False)
    assert (answer["claimed_by"], answer["certificate"]) == (str(path), None)
    assert "NOT VERIFIED" in str(result).splitlines()[0]
    assert gdag.verify(answer).valid is False


def test_a_claim_never_overrides_a_verified_verdict(cli, criterion):
    path = criterion("applies.", "uninteresting")
    answer = cli("classify", "triangle", "--rules", path, "--json").json
    assert (answer["verdict"], answer["verified"]) == ("interesting", True)
    assert answer["clashes"] == [
        {"criterion": "mine", "file": str(path), "verdict": "uninteresting"}
    ]
    assert "CLASH" in cli("classify", "triangle", "sprinkler", "--rules", path).out


def test_two_claims_that_disagree_settle_nothing(criterion):
    paths = [criterion("applies.", v, name=f"{v}.lp") for v in ("interesting", "uninteresting")]
    result = gdag.classify(gdag.load("bell"), rules=paths, only=[])
    assert (result.verdict, len(result.clashes)) == ("unknown", 2)


def test_no_evidence_however_malformed_proves_a_falsehood(criterion):
    keys = "x y given deleted nodes dag stuck path copies facet plain switched pivot 7 (a,b)"
    keys = [*keys.split(), "differ(1)", "differ(2)", "shows(1)", "shows(a)", "pair(1)"]
    keys += ["outcome(0,0)", "outcome(1,1)", "outcome(f(1),-1)", "outcome(1,a)", "outcome(1)"]
    values = ["0", "1", "2", "(0,1)", "(1,1)"] * 8
    values += ["()", "(0,1,2,3)", "3", "99", "-1", "a", "f(1)", "((0,1),2)", "#sup"]
    rng = random.Random(5)
    wrong = {
        "interesting": "A -> B -> C; latent U; U -> A",
        "uninteresting": "A -> B -> C; B <-> C",
    }
    for kind, proves in sorted({(c.certificate, c.proves) for c in criteria()}):
        for _ in range(8):
            facts = [f"evidence({rng.choice(keys)}, {rng.choice(values)})." for _ in range(6)]
            path = criterion("applies. " + " ".join(facts), proves, f'certificate = "{kind}"')
            result = gdag.classify(gdag.parse(wrong[proves]), rules=path, only=[])
            assert (result.verified, result.claimed_by) == (False, str(path)), facts
            assert "rejected" in result.claims[0].note


def test_a_shown_term_is_not_evidence(criterion):
    rules = "applies. #show evidence(nodes, V) : observed(V). #show observed/1."
    path = criterion(rules, header='certificate = "perfect-correlation"')
    assert not gdag.classify(gdag.load("triangle"), rules=path, only=[]).verified


@pytest.mark.parametrize(
    "rules",
    [
        "applies :- inseparable(X, Y), not adjacent(X, Y).",
        "applies :- N = #count { W : edge(W, _) }, 6 / (N - 4) = -3, ancestor(U, V), latent(V).",
        "far(V, 0) :- node(V). far(V, N + 1) :- far(U, N), edge(U, V). applies :- far(_, 3).",
    ],
)
def test_a_shared_grounding_says_what_separate_ones_do(criterion, rules):
    rng = random.Random(1)
    dags = [random_gdag(rng, 4, density=0.7).dag for _ in range(150)]
    dags.append(gdag.load("instrumental").dag)
    loaded = load_criterion(criterion(rules))
    together = apply_many(loaded, dags, NEVER)
    assert together == [apply_many(loaded, [dag], NEVER)[0] for dag in dags]
    assert set(together) == {"claimed", "silent"}


def test_classify_without_rules_imports_none_of_this():
    script = "import gdag, sys; gdag.classify(gdag.load('instrumental')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "gdag.reasoner.classification" in loaded
    assert "gdag.reasoner.user_rules" not in loaded
