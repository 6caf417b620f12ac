"""Answers about many mDAGs at once, as a census puts them to the checker, and their oracle."""

import random
from collections.abc import Iterator

from benchmarks.certificates.truth import true_classification
from gdag.deadline import NEVER
from gdag.reasoner.census.certificates import shared_answers
from gdag.reasoner.census.graphs import CensusGraph
from gdag.reasoner.core.nodes import members
from gdag.reasoner.core.result import Json
from gdag.reasoner.enumeration.decide import Decider, census_criteria
from gdag.reasoner.enumeration.graphs import facet_sets, unlabelled_dags
from gdag.reasoner.enumeration.packed import pack


def families(rng: random.Random, rounds: int) -> Iterator[Json]:
    """Yield each case by itself, so that many of its mutants are still true."""
    decider = Decider(census_criteria(graphical=False), certificates=True, outcomes=4)
    for arrows in rng.sample(unlabelled_dags(4), min(2 * rounds, 31)):
        decided = decider.decide([pack(4, arrows, code) for code in facet_sets(4, arrows)], NEVER)
        claims = [(CensusGraph(g), d.criterion.proves, d.certificate) for g, d in decided.items()]
        for answer in shared_answers(claims):
            yield from (answer | {"cases": [case]} for case in answer["cases"])


def true_family(answer: Json) -> bool:
    observed, arrows = answer["graph"]["observed"], answer["graph"]["edges"]

    def graph(facets: list[int]) -> Json:
        latent = [f"hidden {i}" for i in range(len(facets))]
        edges = [[u, observed[v]] for u, f in zip(latent, facets, strict=True) for v in members(f)]
        return {"observed": observed, "latent": latent, "edges": arrows + edges}

    return all(
        true_classification(case | {"graph": graph(facets)})
        for case in answer["cases"]
        for facets in case["graphs"]
    )
