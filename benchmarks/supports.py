"""Supports and the witness search, beside mDAG-analysis.

That peer is not a package. It runs on Python 3.12, with its folder on PYTHONPATH.
"""

import json
import random
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any

from benchmarks.harness import DATA, Row, call, command, installed, scratch

PEER = "mDAG-analysis"

Case = dict[str, Any]
"""An mDAG on nodes 0 to "n" - 1, by its "edges" and "facets", and a "support"."""


def _graph(case: Case) -> Any:
    import gdag
    from gdag.dsl.dag import GDAG

    names = [str(v) for v in range(case["n"])]
    return gdag.Graph.from_dag(GDAG.canonical(names, map(tuple, case["edges"]), case["facets"]))


def their_graph(case: Case) -> Any:
    from directed_structures import DirectedStructure
    from hypergraphs import Hypergraph
    from mDAG_advanced import mDAG

    edges, facets = (list(map(tuple, case[key])) for key in ("edges", "facets"))
    return mDAG(DirectedStructure(edges, case["n"]), Hypergraph(facets, case["n"]))


def _decide(cases: list[Case]) -> Callable[[], list[bool | None]]:
    from gdag import support

    graphs = [_graph(case) for case in cases]
    return lambda: [support(g, c["support"]).feasible for g, c in zip(graphs, cases, strict=True)]


def _they_decide(cases: list[Case]) -> Callable[[], list[bool]]:
    import numpy as np

    graphs = [their_graph(case) for case in cases]

    def decide(graph: Any, case: Case) -> bool:
        rows = np.array(case["support"])
        sizes = tuple(max(2, int(top) + 1) for top in rows.max(axis=0))
        tester = graph.support_testing_instance(sizes, len(rows))
        return bool(tester.feasibleQ_from_matrix(rows, name="mgh"))

    return lambda: list(map(decide, graphs, cases))


def _classify(models: list[str], only: list[str] | None) -> Callable[[], list[str]]:
    from gdag import classify, load

    return lambda: [classify(load(model), only=only).verdict for model in models]


def _they_search() -> Callable[[], bool]:
    edges, facets = [(0, 1), (1, 2), (1, 3), (2, 3)], [(0, 2), (0, 3), (1, 2)]
    graph = their_graph({"n": 4, "edges": edges, "facets": facets})
    return lambda: (
        not graph.support_testing_instance((3, 2, 2, 2), 7).no_infeasible_supports(name="mgh")
    )


def _exhaust(models: list[str]) -> Callable[[], list[Any]]:
    from gdag import load
    from gdag.deadline import NEVER
    from gdag.reasoner.supports.search import find_witness

    return lambda: [find_witness(load(model).dag, NEVER) for model in models]


def _random(rng: random.Random, n: int, values: int, outcomes: int) -> Case:
    edges = [pair for pair in combinations(range(n), 2) if rng.random() < 0.4]
    groups = [*combinations(range(n), 2), *combinations(range(n), 3)]
    facets = rng.sample(groups, 3)
    facets = [f for f in facets if not any(set(f) < set(other) for other in facets)]
    support = rng.sample(list(product(range(values), repeat=n)), outcomes)
    return {"n": n, "edges": edges, "facets": facets, "support": support}


def _batch(job: str, cases: list[Case], with_peer: bool = True) -> Row:
    ours = call(_decide, cases, repeat=1)
    right = all(c.get("feasible", a) == a for c, a in zip(cases, ours.value, strict=True))
    assert right, "an answer differs from the recorded one"
    note = f"{ours.value.count(True)} feasible, {ours.value.count(None)} unknown"
    if not (with_peer and installed("mDAG_advanced")):
        return Row(job, ours, note=f"{note}; {ours.cpu:.2g} CPU s")
    theirs = call(_they_decide, cases, repeat=1, cap=120)
    assert theirs.capped or theirs.value == ours.value, "the peer disagrees"
    return Row(job, ours, PEER, theirs, f"{note}; {ours.cpu:.2g} against {theirs.cpu:.3g} CPU s")


def rows(seed: int) -> Iterator[Row]:
    rng = random.Random(seed)
    table = scratch("w.csv", "D,E,F\n0,0,1\n0,1,0\n1,0,0\n")
    yield Row("`gdag support`: W in the triangle", command("support", "triangle", table))
    yield Row("`gdag classify bell`, with the PR box", command("classify", "bell"))
    yield Row("classify Bell, with the PR box", call(_classify, ["bell"], None))

    if (recorded := DATA / "supports.jsonl").exists():
        cases = [json.loads(line) for line in recorded.read_text().splitlines()]
        yield _batch("100 recorded supports on four nodes", cases)
    yield _batch("30 random supports of 8 outcomes", [_random(rng, 4, 2, 8) for _ in range(30)])
    large = [_random(rng, 5, 3, 80) for _ in range(10)]
    yield _batch("10 random supports of 80 outcomes", large, with_peer=False)

    job = "find a witness for hard-1"
    ours = call(_classify, ["hard-1"], ["support"], repeat=1)
    assert ours.value == ["interesting"]
    if installed("mDAG_advanced"):
        theirs = call(_they_search, repeat=1)
        note = f"only the peer is told the sizes; {ours.cpu:.2g} against {theirs.cpu:.3g} CPU s"
        yield Row(job, ours, PEER, theirs, note)
    else:
        yield Row(job, ours)

    models = [f"open-{number}" for number in range(1, 15)]
    yield Row("exhaust four outcomes on open-1 to open-14", call(_exhaust, models))
    ours = call(_classify, models, None, repeat=1)
    note = f"{ours.value.count('unknown')} unknown; {ours.cpu:.2g} CPU s"
    yield Row("classify open-1 to open-14", ours, note=note)
