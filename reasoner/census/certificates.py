"""Have the checker confirm the verdict of every graph in a shard."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from gdag.deadline import Deadline
from gdag.reasoner.census.graphs import CensusGraph
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.core.nodes import members
from gdag.reasoner.core.result import FORMAT, Json
from gdag.reasoner.criteria.apply import answer
from gdag.reasoner.criteria.kind import Certificate
from gdag.reasoner.enumeration.packed import pack, unpack
from gdag.reasoner.quantum.certificate import gap_answer

GraphClaim = tuple[CensusGraph, str, Certificate]
"""A graph, its verdict, and the certificate of that."""

_facet_list = lru_cache(maxsize=10_000)(members)


def document(graph: CensusGraph, verdict: str, certificate: Certificate) -> Json:
    """Return one graph's answer as `gdag verify` reads it."""
    return answer(graph.to_json(), verdict, certificate["criterion"], certificate)


def gap_document(graph: CensusGraph, rule: str, certificate: Mapping[str, object] | None) -> Json:
    """Return the answer that a graph has a gap, as `gdag verify` reads it."""
    return gap_answer(graph.to_json(), True, rule, certificate)


def confirm_all(claims: Iterable[GraphClaim], deadline: Deadline) -> None:
    """Raise `Rejected` unless each certificate proves its graph's verdict."""
    for each in shared_answers(claims):
        confirm(each, deadline)


def shared_answers(claims: Iterable[GraphClaim]) -> Iterator[Json]:
    """Yield one answer for each GDAG, and one for all the mDAGs on a DAG.

    Those that share a certificate make one case of it.
    """
    on_dag: dict[tuple[int, int], dict[tuple[str, int], Json]] = {}
    for graph, verdict, certificate in claims:
        if graph.gdag:
            yield document(graph, verdict, certificate)
            continue
        n, arrows, facets = unpack(graph.packed)
        cases, key = on_dag.setdefault((n, arrows), {}), (verdict, id(certificate))
        if key not in cases:
            cases[key] = {"verdict": verdict, "certificate": certificate, "graphs": []}
        cases[key]["graphs"].append(_facet_list(facets))
    for (n, arrows), cases in on_dag.items():
        dag = CensusGraph(pack(n, arrows, 0)).to_json()
        yield {"format": FORMAT, "question": "census", "graph": dag, "cases": [*cases.values()]}
