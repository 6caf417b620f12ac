import copy
import random
from itertools import combinations

import pytest

import gdag
from gdag.reasoner.morality.orientations import orientations
from helpers.morality import dags_by_moral_graph, undirected


@pytest.fixture(scope="module")
def answers():
    found = {name: gdag.moral(gdag.load(f"verma-pearl-{name}")) for name in ("g1", "g3")}
    found["cases"] = gdag.moral(gdag.reduce([[1], [-1]]))
    found["listed"] = orientations(gdag.load("verma-pearl-g1"))
    return {name: answer.to_json() for name, answer in found.items()}


def steps(answer):
    return answer["certificate"]["steps"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("g1", lambda a: a["dag"].pop()),
        ("g1", lambda a: a["dag"].append(a["dag"][0][::-1])),
        ("g1", lambda a: a["dag"].append(["a", "e"])),
        ("g1", lambda a: a["graph"]["edges"].remove(["c", "d"])),
        ("g1", lambda a: a["graph"]["edges"].append(["a", "e"])),
        ("g1", lambda a: a["graph"].update(undirected=[["a", "e"]])),
        ("g1", lambda a: a["graph"].update(directed=True)),
        ("g1", lambda a: a["forbidden"].append(a["dag"][0])),
        ("g1", lambda a: a["required"].append(["c", "d"])),
        ("g1", lambda a: a["tests"].append("chordal")),
        ("g1", lambda a: a.update(moral=False)),
        ("g3", lambda a: a.update(moral=True)),
        ("g3", lambda a: a["tests"].append("marked-elimination")),
        ("g3", lambda a: a["tests"].append("no-exterior-clique")),
        ("g3", lambda a: a["obstacle"].pop()),
        ("g3", lambda a: steps(a)[0]["forced"].pop(0)),
        ("g3", lambda a: steps(a)[0].update(node="f")),
        ("g3", lambda a: steps(a).clear()),
        ("g3", lambda a: steps(a).append(steps(a)[0])),
        ("g3", lambda a: a["graph"]["edges"].append(["a", "c"])),
        ("cases", lambda a: steps(a).pop()),
        ("cases", lambda a: steps(a).pop(0)),
        ("cases", lambda a: steps(a).append(steps(a).pop(1))),
        ("cases", lambda a: steps(a)[0]["parents"].clear()),
        ("listed", lambda a: a["orientations"]["dags"][1].pop()),
    ],
)
def test_a_damaged_answer_is_rejected(answers, name, damage):
    answer = copy.deepcopy(answers[name])
    assert gdag.verify(answer).valid
    damage(answer)
    assert gdag.verify(answer).valid is False


def test_a_directed_cycle_is_no_dag():
    answer = gdag.moral(gdag.parse("a -- b -- c -- a")).to_json()
    assert "cycle" in gdag.verify(answer | {"dag": [["a", "b"], ["b", "c"], ["c", "a"]]}).reason


def test_no_random_refutation_of_a_moral_graph_is_accepted():
    rng, accepted = random.Random(0), 0
    for _ in range(3000):
        edges = rng.sample(list(combinations(range(5), 2)), rng.randint(4, 7))
        pairs = [[str(u), str(v)] for u, v in edges]

        def proof(depth, pairs=pairs):
            step = {"node": rng.choice("01234")}
            if depth and rng.random() < 0.5:
                fork = step | {"parents": rng.sample("01234", rng.randint(1, 2))}
                return [fork, *proof(depth - 1), *proof(depth - 1)]
            arrows = [pair[::way] for pair in pairs for way in (1, -1) if rng.random() < 0.95]
            return [step | {"forced": arrows}]

        answer = {
            **{"format": 1, "question": "moral", "moral": False, "verified": True, "dag": None},
            **{"required": [], "forbidden": [], "tests": [], "obstacle": pairs},
            "graph": {"nodes": list(undirected(range(5), edges).nodes), "edges": pairs},
            "certificate": {"kind": "cases", "steps": proof(2)},
        }
        if gdag.verify(answer).valid:
            accepted += 1
            assert frozenset(edges) not in dags_by_moral_graph(5)
    assert accepted > 20


def test_no_mutation_raises(answers):
    rng, junk = random.Random(0), [None, True, 3, "a", "", [], {}, [[]], [{}], [["a", 1]], ["a"]]
    for _ in range(600):
        holder = answer = copy.deepcopy(answers[rng.choice(["g1", "g3", "g3", "listed"])])
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], list | dict) or not holder[key] or rng.random() < 0.25:
                break
            holder = holder[key]
        holder[key] = rng.choice(junk)
        assert gdag.verify(answer).valid in (True, False)
