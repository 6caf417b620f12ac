import json
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

import gdag
from gdag.reasoner.comparison import methods, separations
from helpers import oracles
from helpers.graphs import build, random_gdag, random_mdag

TRIANGLE, COMMON_CAUSE = "A <-> B <-> C <-> A", "latent U; U -> {A B C}"
INSTRUMENTAL, EVANS = "A -> B -> C; B <-> C", "A <- B -> C; A <-> B <-> C"
SWITCHED = (
    "A -> B -> C -> D; B -> D; A <-> C; B <-> C; A <-> D",
    "B -> {C D}; A <-> {B C D}; B <-> {C D}; C <-> D",
)
# The kind of certificate in each direction. Only a subgraph and a plan prove a simulation.
CASES = [
    ("latent L, M; A -> L -> M -> B", "A -> B", "subgraph", "subgraph"),
    ("A -> B -> C", "A <- B <- C", "plan", "plan"),
    (INSTRUMENTAL, "A <-> B -> C; B <-> C", "plan", "plan"),
    (INSTRUMENTAL, "A -> B -> C; A <-> B <-> C", "plan", "subgraph"),
    ("A -> B -> C", "A -> B <- C", "separation", "separation"),
    (INSTRUMENTAL, "A -> B -> C; A -> C", "agreement", "plan"),
    (TRIANGLE, COMMON_CAUSE, "agreement", "subgraph"),
    (
        f"{TRIANGLE}; X -> D <-> E <- Y",
        f"{COMMON_CAUSE}; X -> D <-> E <- Y",
        "agreement",
        "subgraph",
    ),
    (INSTRUMENTAL, EVANS, "support", "plan"),
    (*SWITCHED, "switch", "agreement"),
]
KEYS = ("first_simulates_second", "second_simulates_first")
# Computed by a separate program, from chains of the published rules and from supports.
PAIRS = Path(__file__).parents[2] / "benchmarks/comparison/pairs.jsonl"


def compared(first, second, **options):
    return gdag.compare(gdag.parse(first), gdag.parse(second), **options)


@pytest.mark.parametrize(("first", "second", "forward", "backward"), CASES)
def test_each_direction_has_a_reason_that_the_checker_accepts(first, second, forward, backward):
    for texts, kinds in (
        ((first, second), (forward, backward)),
        ((second, first), (backward, forward)),
    ):
        result = compared(*texts)
        answer = json.loads(json.dumps(result.to_json()))
        assert tuple(answer["certificate"][key]["kind"] for key in KEYS) == kinds
        proved = [kind in ("subgraph", "plan") for kind in kinds]
        assert [answer[key] for key in KEYS] == [getattr(result, key) for key in KEYS] == proved
        assert result.equivalent is all(proved)
        assert gdag.verify(answer).valid
        for key in (*KEYS, "equivalent", "same_skeleton"):
            assert gdag.verify(answer | {key: not answer[key]}).valid is False
        assert gdag.verify(answer | {"same_skeleton": None, "same_independencies": None}).valid
        if "separation" in kinds or all(proved):
            wrong = {"same_independencies": not answer["same_independencies"]}
            assert gdag.verify(answer | wrong).valid is False


@pytest.mark.parametrize(("first", "second", "forward", "backward"), CASES[1:])
def test_a_certificate_does_not_verify_for_other_graphs(first, second, forward, backward):
    answer = compared(first, second).to_json()
    answer["certificate"][KEYS[1]] = answer[KEYS[1]] = None
    answer |= {"same_skeleton": None, "same_independencies": None}
    answer["equivalent"] = None if answer[KEYS[0]] else False
    assert gdag.verify(answer).valid
    nodes = answer["graph"]["observed"]
    empty, full = (build(nodes, edges).to_json() for edges in ([], combinations(nodes, 2)))
    changes = [{"graph": empty}] if answer[KEYS[0]] else [{"graph": full}, {"second_graph": empty}]
    assert [gdag.verify(answer | change).valid for change in changes] == [False] * len(changes)


def test_a_refutation_shows_a_distribution_and_its_model():
    result = compared(INSTRUMENTAL, EVANS)
    table = result.certificate[KEYS[0]]["distribution"]
    assert gdag.support(gdag.parse(EVANS), table["rows"]).feasible is True
    assert gdag.support(gdag.parse(INSTRUMENTAL), table["rows"]).feasible is False
    for words in ("strictly stronger", "probability", "shared by", "none in the first graph"):
        assert words in str(result)


def test_a_sample_of_the_stored_pairs_is_decided_rightly():
    for line in PAIRS.read_text(encoding="utf-8").splitlines()[::10]:
        pair = json.loads(line)
        assert compared(pair["first"], pair["second"]).first_simulates_second is pair[KEYS[0]], pair


def test_same_independences_and_skeleton_match_brute_force():
    rng, same = Random(6), 0
    for _ in range(80):
        first = random_mdag(rng, 5, density=0.4, facets=2)
        edges = [edge for edge in first.edges if rng.random() < 0.93]
        second = gdag.Graph(first.nodes, edges, latent=first.latent)
        result = gdag.compare(first, second, timeout=1)
        ours, theirs = oracles.statements(first), oracles.statements(second)
        assert result.same_independencies == (ours == theirs)
        assert result.same_skeleton == (gdag.skeleton(first) == gdag.skeleton(second))
        assert result.first_simulates_second is True
        same += result.same_independencies
    assert 15 < same < 75


def test_a_graph_with_an_independence_that_the_other_lacks_cannot_simulate_it():
    rng, refuted = Random(7), 0
    for _ in range(40):
        first, second = (random_gdag(rng, 6, density=0.4, hidden=0) for _ in range(2))
        result = gdag.compare(first, second)
        # Without latent nodes the independences decide everything.
        ours, theirs = set(oracles.statements(first)), set(oracles.statements(second))
        assert [getattr(result, key) for key in KEYS] == [ours <= theirs, theirs <= ours]
        refuted += not ours <= theirs
    assert refuted > 20


def test_a_discriminating_path_tells_graphs_apart():
    result = compared(*(f"X -> Q <-> R <-> V; {{Q R}} -> Y; V {mark} Y" for mark in ("->", "<->")))
    assert (result.same_skeleton, result.same_independencies) == (True, False)


def test_a_long_row_of_colliders_needs_no_table():
    row = " <-> ".join(f"V{i}" for i in range(9))
    result = compared(row.replace("V4 <-> V5", "V4 -> V5"), row)
    assert (result.first_simulates_second, result.second_simulates_first) == (False, False)


def test_differences_far_apart_in_a_large_graph_are_found():
    def chain(*marks):
        copies = [
            f"Z{i} {m} X{i} -> Y{i}; X{i} <-> Y{i}; Y{i} -> Y{i + 1}" for i, m in enumerate(marks)
        ]
        return "; ".join(copies)

    assert compared(chain(*["->"] * 10), chain(*["->", "<->"] * 5)).equivalent is True


def test_a_stored_support_is_found_among_more_nodes():
    rest = "; C -> D -> E -> F; E <-> F"
    result = compared(INSTRUMENTAL + rest, EVANS + rest)
    assert (result.first_simulates_second, result.second_simulates_first) == (False, True)


def test_a_switch_is_found_among_more_nodes():
    result = compared(*(f"{graph}; D -> E -> F" for graph in SWITCHED))
    assert result.certificate[KEYS[0]]["kind"] == "switch"


def test_a_separation_after_a_deletion_refutes(monkeypatch):
    monkeypatch.setattr(methods, "SIMULATION_METHODS", [separations.by_separation])
    first = "A -> B -> C -> D; A <-> C; B <-> D"
    second = "A -> C -> D; B -> D; B <-> D; latent U; U -> {A B C}"
    proof = compared(first, second).certificate[KEYS[0]]
    assert (proof["kind"], proof["x"], proof["y"], proof["deleted"]) == (
        "separation",
        "A",
        "D",
        ["C"],
    )


def test_a_timeout_is_unknown_and_not_no(cli):
    found = cli("compare", "hlp-15", "hlp-16", "--timeout", 0, "--json").json
    assert {
        found[key] for key in ("equivalent", "same_skeleton", "same_independencies", *KEYS)
    } == {None}
    assert "--timeout" in found["note"]
