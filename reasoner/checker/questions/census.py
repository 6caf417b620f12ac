"""Check verdicts of `classify` for many mDAGs that differ only in their facets.

The "graph" is the DAG that they share. Each of the "cases" has a "verdict", a "certificate" and
the "graphs" that it serves. Each of those is a list of facets, and a facet is a number with bit v
for the v-th observed node.

A path sees only whether two nodes have a hidden common cause, so graphs that confound the same
pairs have the same separations. If a kind's module has `check_pairs`, that runs once for all such
graphs, and returns the test that is left for each one's facets, if any is.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import FacetTest
from gdag.reasoner.checker.questions.classify import checker_of
from gdag.reasoner.checker.reading import Invalid, field, items, require

_MAX_OBSERVED = 8


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    dag = CausalGraph.from_json(field(answer, "graph", dict), deadline)
    require(not dag.latent, "the graphs must share a DAG without latent nodes")
    require(dag.n_observed <= _MAX_OBSERVED, f"a census has up to {_MAX_OBSERVED} observed nodes")

    @cache
    def confounding(pairs: int) -> CausalGraph:
        return _with_facets(dag, list(bits(pairs)))

    count = 0
    for case in items(answer, "cases", dict):
        certificate = field(case, "certificate", dict)
        checker = checker_of(certificate, field(case, "verdict", str))
        tests: dict[int, FacetTest | None] = {}
        for facets in items(case, "graphs", list):
            deadline.check()
            pairs = _confounded(facets, dag.observed)
            try:
                if not hasattr(checker, "check_pairs"):
                    checker.check(_with_facets(dag, facets), certificate)
                elif pairs not in tests:
                    tests[pairs] = checker.check_pairs(confounding(pairs), certificate)
                if test := tests.get(pairs):
                    test(facets)
            except Invalid as fault:
                shown = ", ".join(map(dag.show, facets))
                raise Invalid(f"with the facets [{shown}], {fault}") from None
            count += 1
    require(count, "there are no graphs")
    return f"each of {count:,} graphs has its verdict"


def _confounded(facets: list[Any], observed: int) -> int:
    """Return a set with bit p for each pair of nodes p that lies in a facet."""
    pairs = 0
    for facet in facets:
        if type(facet) is not int or not 0 < facet <= observed:
            raise Invalid("a facet must be a number that stands for observed nodes")
        pairs |= _pairs_in(facet)
    return pairs


@cache
def _pairs_in(facet: int) -> int:
    return sum(1 << (1 << u | 1 << v) for u, v in combinations(bits(facet), 2))


def _with_facets(dag: CausalGraph, facets: Sequence[int]) -> CausalGraph:
    n = dag.n_observed
    names = [*dag.names, *(f"U{i + 1}" for i in range(len(facets)))]
    edges = [(n + i, v) for i, facet in enumerate(facets) for v in bits(facet)]
    return CausalGraph(names, n, dag.edges + edges, dag.deadline)
