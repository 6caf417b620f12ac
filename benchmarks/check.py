"""`check` beside the package inflation, and how often it finds a model. Times are CPU seconds.

The peer is told the level of inflation, and its matrices are solved by HiGHS: by the better of
the simplex and the interior point method, or past a million entries by the second alone. Its
imports and compilation are left out. Each case comes again with fresh noise and relabelled.
"""

import gc
import math
import random
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import gdag
from benchmarks.harness import Measure, Row, call, command, installed, scratch
from gdag import Distribution
from helpers.graphs import mdag
from helpers.tables import cases, noisy, random_classical

# For each case: the peer's level, and the least share of the table that a fresh one keeps.
_RACES = {
    "chsh-tsirelson": (None, 0),
    "i3322": (None, 0),
    "cglmp-8": (None, 0.98),
    "mermin-5-local": (None, 0.9),
    "planar-6": (None, 0.9),
    "evans": ((2, 2), 0.92),
    "triangle-w-85": ((2, 2, 2), 0.96),
    "triangle-ghz-45": ((2, 2, 3), 0.97),
    "triangle-fritz": ((1, 2, 2), 0.97),
    "bilocal-swapping": ((2, 2), 0),
}
_PATIENCE = 150
"""HiGHS gets so many times as long as gdag took, and at least ten seconds."""

_RANDOM = 200


def _case(name: str) -> tuple[gdag.Graph, Distribution]:
    if name != "planar-6":
        graph = gdag.parse(cases()[name]["graph"])
        return graph, Distribution.of(graph, cases()[name]["table"])
    weights = {
        (a, b, x, y): 1000 + (-1) ** (a + b) * round(700 * math.cos(math.pi * (x - y + 0.5) / 6))
        for a, b, x, y in product((0, 1), (0, 1), range(6), range(6))
    }
    return gdag.load("bell"), Distribution(("A", "B", "X", "Y"), weights)


def _fresh(rng: random.Random, table: Distribution, least: float) -> Distribution:
    mixed = noisy(table, Fraction(round(rng.uniform(least, 1) * 10**4), 10**4))
    names = [dict(zip(v, rng.sample(v, len(v)), strict=True)) for v in mixed.values.values()]
    rows = {tuple(map(dict.get, names, row)): weight for row, weight in mixed.weights.items()}
    return Distribution(table.nodes, rows)


def ours(graph: gdag.Graph, table: Distribution) -> Callable[[], Any]:
    gdag.check(*_case("triangle-w-85"))
    return lambda: gdag.check(graph, Distribution(table.nodes, table.weights)).in_C


def theirs(graph: gdag.Graph, table: Distribution, level: Any, limit: float) -> Callable[[], Any]:
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    for name, copies in (("pearl", None), ("triangle-w-85", (2, 2, 2))):
        _inflation(*_case(name), copies, limit)
    threadpool_limits(1)
    gc.freeze()  # The peer collects garbage many times.
    return lambda: _inflation(graph, table, level, limit)


def _inflation(
    graph: gdag.Graph, table: Distribution, level: Any, limit: float
) -> tuple[float, bool | None]:
    """Return the CPU time, and whether the program is feasible."""
    import numpy as np
    from inflation import InflationLP, InflationProblem
    from scipy import optimize, sparse

    projection = gdag.project(graph)
    parties = sorted({v for facet in projection.facets for v in facet})
    arrows = projection.edges
    settings = [next((u for u, w in arrows if w == v and u not in parties), None) for v in parties]
    order = [*parties, *filter(None, settings)]
    chances = np.zeros([len(table.values[v]) for v in order])
    for row, p in table.marginal(order).probabilities.items():
        chances[row] = p
    sizes = [len(table.values[u]) if u else 1 for u in settings]
    chances /= chances.sum(tuple(range(len(parties))), keepdims=True)
    outcomes = list(chances.shape[: len(parties)])
    dag = {f"s{k}": list(facet) for k, facet in enumerate(projection.facets)}
    dag |= {u: [w for v, w in arrows if v == u] for u, _ in arrows if u in parties}
    start, copies = time.process_time(), level or [1] * len(projection.facets)
    program = InflationLP(
        InflationProblem(dag, outcomes, sizes, copies, classical_sources="all", order=parties)
    )
    program.set_distribution(chances.reshape(outcomes + sizes))
    found = program._prepare_solver_matrices()
    generating, count = time.process_time() - start, len(found["variables"])
    above, equal = (
        sparse.coo_array((m.data.astype(float), (m.row, m.col)), (m.shape[0], count)).tocsr()
        for m in (found["inequalities"], found["equalities"])
    )
    bounds = np.tile([0, np.inf], (count, 1))
    bounds[found["known_vars"].col] = found["known_vars"].data[:, None]
    sides = -above, np.zeros(above.shape[0]), equal, np.zeros(equal.shape[0])
    runs = []
    for method in ["highs-ipm"] if above.nnz > 10**6 else ["highs-ipm", "highs-ds"]:
        start, options = time.process_time(), {"time_limit": limit}
        status = optimize.linprog(np.zeros(count), *sides, bounds, method, options=options).status
        runs.append((generating + time.process_time() - start, {0: True, 2: False}.get(status)))
    return min(runs, key=lambda run: (run[1] is None, run[0]))


def _race(job: str, graph: gdag.Graph, table: Distribution, level: Any) -> Row:
    mine = call(ours, graph, table)
    mine, note = replace(mine, seconds=mine.cpu), f"in_C is {mine.value}"
    if not installed("inflation"):
        return Row(job, mine, note=note)
    limit = max(10, _PATIENCE * mine.cpu)
    peer = call(theirs, graph, table, level, limit, repeat=1, cap=4 * limit + 60)
    seconds, feasible = peer.value or (peer.seconds, None)
    note += "" if feasible in (None, mine.value) else f"; inflation finds it feasible: {feasible}"
    measure = Measure(seconds, seconds, peer.megabytes, capped=feasible is None)
    return Row(job, mine, "inflation", measure, note)


def all_cases() -> Callable[[], Any]:
    def right(case: dict[str, Any]) -> bool:
        found = gdag.check(case["graph"], case["table"])
        verdict = found.frequencies_classical if found.in_C is None else found.in_C
        return verdict is case["classical"] and bool(gdag.verify(found).valid)

    return lambda: sum(map(right, cases().values()))


def models(seed: int, zeros: bool) -> Callable[[], Any]:
    """Random classical tables on three or four bits. The HLP condition is left out."""
    rng, problems = random.Random(seed), []
    while len(problems) < _RANDOM:
        n = rng.choice([3, 4, 4])
        arrows = [pair for pair in combinations(rng.sample(range(n), n), 2) if rng.random() < 0.35]
        sizes = rng.choices([2, 2, 2, 3], k=rng.randint(1, 4))
        graph = mdag(n, arrows, [sorted(rng.sample(range(n), size)) for size in sizes])
        table = random_classical(rng, graph, zeros)
        if (len(table.support) < 2**n) == zeros:
            problems.append((graph, table))
    methods = ["responses", "inflation", "branching", "fitting"]
    return lambda: [gdag.check(*p, only=methods, timeout=5).in_C for p in problems]


def rows(seed: int) -> Iterator[Row]:
    measure = call(all_cases, repeat=1)
    note = f"{measure.value} of {len(cases())} right and verified"
    yield Row("all the known cases, with imports", replace(measure, seconds=measure.cpu), note=note)
    for zeros, kind in ((False, "of full support"), (True, "with zeros")):
        measure = call(models, seed, zeros, repeat=1)
        note = f"{measure.value.count(True)} models, {measure.value.count(False)} refuted"
        job = f"{_RANDOM} classical tables {kind}"
        yield Row(job, replace(measure, seconds=measure.cpu), note=note)
    table = scratch("tsirelson.csv", cases()["chsh-tsirelson"]["table"])
    yield Row("`gdag check bell`, wall time", command("check", "bell", table))
    rng = random.Random(seed)
    for name, (level, least) in _RACES.items():
        graph, table = _case(name)
        yield _race(name, graph, table, level)
        if least:
            yield _race(f"{name}, fresh", graph, _fresh(rng, table, least), level)
