"""Tables for `check`: known cases, random classical ones, and a model's by brute force."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from pathlib import Path

import networkx as nx
from flint import fmpq

from gdag import Distribution
from helpers import oracles
from helpers.graphs import digraph


@cache
def cases():
    """Thirty tables with known answers. For two trials, the answer is about their frequencies."""
    lines = (Path(__file__).parents[1] / "check" / "cases.jsonl").read_text().splitlines()
    return {case["name"]: case for case in map(json.loads, lines)}


def rounded(distribution, places):
    cells = {row: f"{float(p):.{places}f}" for row, p in distribution.probabilities.items()}
    return Distribution.from_probabilities(distribution.nodes, cells)


def sample(rng, distribution, size):
    weights = list(map(float, distribution.probabilities.values()))
    rows = rng.choices(list(distribution.probabilities), weights, k=size)
    return Distribution(distribution.nodes, Counter(rows), "sample")


def exact(nodes, chances):
    scale = prod({Fraction(p).denominator for p in chances.values()})
    return Distribution(tuple(nodes), {row: int(p * scale) for row, p in chances.items()})


def noisy(distribution, visibility):
    """The table mixed with the uniform one."""
    rows = list(product(*distribution.values.values()))
    chances, v = distribution.probabilities, Fraction(visibility)
    return exact(distribution.nodes, {r: v * chances.get(r, 0) + (1 - v) / len(rows) for r in rows})


def random_classical(rng, graph, zeros=False, values=2):
    """The table of a random model whose hidden nodes have two to four values."""
    dag = digraph(graph)
    order = list(nx.topological_sort(dag))
    rows = {(): Fraction(1)}
    for v in order:
        parents = [order.index(u) for u in dag.predecessors(v)]
        size, kernel, grown = values if v in graph.observed else rng.randint(2, 4), {}, {}
        for row, p in rows.items():
            if (key := tuple(row[i] for i in parents)) not in kernel:
                draws = [rng.choice([1, 1, 2, 9, 30]) for _ in range(size)]
                if zeros and parents and rng.random() < 0.7:
                    draws = rng.sample([1] + [0] * (size - 1), size)
                kernel[key] = [Fraction(n, sum(draws)) for n in draws]
            grown |= {(*row, x): p * q for x, q in enumerate(kernel[key]) if q}
        rows = grown
    chances = Counter()
    for row, p in rows.items():
        chances[tuple(row[order.index(v)] for v in graph.observed)] += p
    return exact(graph.observed, chances)


def model_gives(graph, model):
    """The probabilities that a model gives, or None if it is not a model of the graph."""
    (arrows, facets), nodes, sources = oracles.projection(graph), model["nodes"], model["sources"]
    weights = [list(map(_number, source["p"])) for source in sources]
    if not all(frozenset(source["nodes"]) in facets for source in sources):
        return None
    for name, node in nodes.items():
        fed = all(name in sources[s]["nodes"] for s in node["sources"])
        if not fed or not all((parent, name) in arrows for parent in node["parents"]):
            return None
    found = Counter()
    for world in product(*(range(len(w)) for w in weights)):
        paths = [({}, prod((w[k] for w, k in zip(weights, world, strict=True)), start=fmpq(1)))]
        for name in filter(nodes.__contains__, nx.topological_sort(digraph(graph))):
            paths = [
                (row | {name: value}, p * q)
                for row, p in paths
                for value, q in _response(model, name, row, world)
            ]
        for row, p in paths:
            found[tuple(row[name] for name in graph.observed)] += p
    return {row: Fraction(int(p.numerator), int(p.denominator)) for row, p in found.items() if p}


def _number(text):
    assert not text.startswith("-")
    return fmpq(text)


def _response(model, name, row, world):
    node, setting, place = model["nodes"][name], 0, 0
    for parent in node["parents"]:
        values = model["nodes"][parent]["values"]
        setting = setting * len(values) + list(map(str, values)).index(str(row[parent]))
    for s in node["sources"]:
        place = place * len(model["sources"][s]["p"]) + world[s]
    response = node["responses"][setting][place]
    if not isinstance(response, list):
        return [(response, 1)]
    return zip(node["values"], map(_number, response), strict=True)
