"""The true answers of `gap` that are mutated, and their oracle."""

import random
from collections.abc import Iterator

import gdag
from benchmarks.certificates.truth import true_classification
from gdag.reasoner.core.result import Json
from helpers.gaps import EXAMPLES, strategy_for
from helpers.graphs import random_mdag


def gaps(rng: random.Random, rounds: int) -> Iterator[Json]:
    results = [strategy_for(rule, text) for rule, text in EXAMPLES]
    results += [gdag.gap(random_mdag(rng, 4)) for _ in range(4 * rounds)]
    for result in results:
        # Without the distribution, a change to the strategy is not given away by the table.
        yield result.to_json() | ({"distribution": None} if rng.random() < 0.7 else {})


def true_gap(answer: Json) -> bool:
    """A gap needs an interesting graph, and its distribution has the graph's independences."""
    verdict = "interesting" if answer["gap"] else "uninteresting"
    witness = {"witness": answer.get("distribution")}
    return true_classification(answer | {"verdict": verdict, "certificate": witness})
