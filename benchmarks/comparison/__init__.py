"""Comparing graphs. No other tool answers for a given pair, so there is no peer.

`pairs.jsonl` holds pairs on four nodes whose answers a separate program computed.
"""

import json
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, call, command, scratch

Pairs = list[tuple[str, str]]


def _compare(pairs: Pairs) -> Callable[[], list[tuple[Any, ...]]]:
    import gdag

    graphs = [tuple(map(gdag.parse, pair)) for pair in pairs]
    gdag.compare("A -> B", "B -> A")

    def timed(first: Any, second: Any) -> tuple[Any, ...]:
        start = time.perf_counter()
        found = gdag.compare(first, second)
        answers = found.first_simulates_second, found.second_simulates_first, found.equivalent
        return *answers, time.perf_counter() - start

    return lambda: [timed(*pair) for pair in graphs]


def _batch(job: str, pairs: Pairs, expected: list[bool] | None = None) -> Row:
    measure = call(_compare, pairs, repeat=1)
    forward, backward, equivalent, seconds = zip(*measure.value, strict=True)
    assert all(a in (None, b) for a, b in zip(forward, expected or forward, strict=True))
    note = (
        f"median {statistics.median(seconds):.2g} s, worst {max(seconds):.2g} s; unknown: "
        f"{forward.count(None)} forwards, {backward.count(None)} backwards, "
        f"{equivalent.count(None)} for equivalence"
    )
    return Row(f"`compare`, {job}", replace(measure, value=None), note=note)


def _specs(observed: int) -> list[str]:
    from gdag import Graph
    from gdag.reasoner.comparison.classes import ordered_mdags

    return [Graph.from_dag(graph.dag).one_line() for graph in ordered_mdags(observed)]


def hard_pairs(rng: random.Random, count: int) -> Pairs:
    """Return random pairs on four nodes with the same skeleton and the same independences."""
    import gdag

    by_skeleton = defaultdict(list)
    specs = _specs(4)
    for spec in specs:
        graph = gdag.parse(spec)
        families = [graph.children(u) for u in graph.latent]
        families += [(a, b) for a, _, b in graph.edges if a not in graph.latent]
        joined = frozenset(pair for nodes in families for pair in combinations(sorted(nodes), 2))
        by_skeleton[joined].append(spec)
    groups, pairs = [group for group in by_skeleton.values() if len(group) > 1], []
    while len(pairs) < count:
        first, second = rng.sample(rng.choices(groups, list(map(len, groups)))[0], 2)
        if len({gdag.independencies(spec).independencies for spec in (first, second)}) == 1:
            pairs.append((first, second))
    return pairs


def edited(rng: random.Random, nodes: int) -> tuple[str, str]:
    """Return a sparse graph, and the same with three of its edges turned into `<->` or doubled."""
    edges = sorted({(rng.randrange(max(0, v - 6), v), v) for v in [*range(1, nodes)] * 2})
    marks = [rng.choice(["->", "->", "->", "<->"]) for _ in edges]
    first = [f"n{u} {mark} n{v}" for (u, v), mark in zip(edges, marks, strict=True)]
    second = list(first)
    for i in rng.sample(range(len(edges)), 3):
        both = f"n{edges[i][0]} -> n{edges[i][1]}; n{edges[i][0]} <-> n{edges[i][1]}"
        second[i] = rng.choice([both, first[i].replace(" -> ", " <-> ")])
    return "; ".join(first), "; ".join(second)


def _classes(observed: int) -> Callable[[], str]:
    from gdag import classes

    def job() -> str:
        found = classes(observed)
        return f"{found.at_least:,} to {found.at_most:,} classes"

    return job


def rows(seed: int) -> Iterator[Row]:
    rng = random.Random(seed)
    yield Row("`gdag compare`, three nodes", command("compare", "evans", "instrumental"))
    lines = Path(__file__).with_name("pairs.jsonl").read_text(encoding="utf-8").splitlines()
    recorded = [json.loads(line) for line in lines]
    pairs = [(pair["first"], pair["second"]) for pair in recorded]
    expected = [pair["first_simulates_second"] for pair in recorded]
    yield _batch("250 recorded pairs on four nodes", pairs, expected)
    yield _batch("200 random ones with equal skeletons and independences", hard_pairs(rng, 200))
    yield _batch("all 2,556 pairs on three nodes", list(combinations(_specs(3), 2)))
    for nodes in (10, 40):
        pairs = [edited(rng, nodes) for _ in range(10)]
        yield _batch(f"10 graphs of {nodes} nodes with three edges changed", pairs)
    files = (scratch(f"{i}.gdag", spec) for i, spec in enumerate(edited(rng, 100)))
    yield Row("`gdag compare`, 100 nodes with three edges changed", command("compare", *files))
    for observed in (3, 4):
        measure = call(_classes, observed, repeat=1, cap=1200)
        yield Row(f"`classes({observed})`", measure, note=measure.value)
