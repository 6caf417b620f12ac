"""Answers of `inequalities --probabilities`, and an oracle that tries them on random models."""

import random
from collections.abc import Iterator
from functools import cache

import gdag
from benchmarks.certificates.truth import graph_of
from gdag.reasoner.core.result import Json
from helpers.entropy import classical
from helpers.probabilities import slack


def facets(_: random.Random, rounds: int) -> Iterator[Json]:
    cases = [("instrumental", {}), ("bell", {}), ("verma", {}), ("instrumental", {"Z": 3})]
    for model, values in cases[: 2 + rounds]:
        yield gdag.inequalities(model, probabilities=True, values=values).to_json()


def true_facets(answer: Json) -> bool:
    tables = _tables(graph_of(answer["graph"]), tuple(answer["values"].items()))
    return all(slack(p, entry["inequality"]) >= 0 for entry in answer["classes"] for p in tables)


@cache
def _tables(graph: gdag.Graph, values: tuple[tuple[str, int], ...]) -> list[gdag.Distribution]:
    rng = random.Random(0)
    return [classical(rng, graph, dict(values)) for _ in range(60)]
