"""Check an answer of `moral`: a DAG for "yes", or a refutation by cases for "no"."""

from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker import moral_conditions
from gdag.reasoner.checker.morality import Refutation, UndirectedGraph
from gdag.reasoner.checker.reading import field, items, pairs, require

_CONDITIONS = {
    "chordal": moral_conditions.chordal,
    "exterior-cliques": moral_conditions.cycles_meet_exterior_cliques,
    "web": moral_conditions.web,
    "cycle-without-triangle": moral_conditions.cycle_without_triangle,
    "no-exterior-clique": moral_conditions.no_exterior_clique,
}


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    """Return what the certificate proves about the graph."""
    written = field(answer, "graph", dict)
    extra = sorted(written.keys() - {"nodes", "edges"})
    require(not extra, f'the graph must have only "nodes" and "edges", but has {extra}')
    required, forbidden = pairs(answer, "required"), pairs(answer, "forbidden")
    graph = UndirectedGraph(
        items(written, "nodes", str), pairs(written, "edges"), deadline, required, forbidden
    )
    require(answer.get("moral", False) is not None, 'the answer is "unknown", and claims nothing')
    moral = field(answer, "moral", bool)
    require(
        answer.get("certificate", {}) is not None,
        'this "no" rests on the solver alone, and has no certificate',
    )
    certificate = field(answer, "certificate", dict)
    require(field(answer, "verified", bool), "the answer says that it is not verified")
    kind = "dag" if moral else "cases"
    require(field(certificate, "kind", str) == kind, f'this answer needs the kind "{kind}"')
    if moral:
        graph.confirm_dag(pairs(answer, "dag"))
        require(not pairs(answer, "obstacle"), "a moral graph has no obstacle")
    else:
        require(answer.get("dag", []) is None, '"dag" must be null when there is no DAG')
        steps = items(certificate, "steps", dict)
        Refutation(graph).confirm(steps)
        used = {frozenset(arrow) for step in steps for arrow in step.get("forced", ())}
        shown = set(map(frozenset, pairs(answer, "obstacle")))
        require(shown == used, '"obstacle" is not the edges that the cases use')
    for name in items(answer, "tests", str):
        # The DAG, read from its sinks, is itself a marked elimination.
        holds = name in _CONDITIONS and _CONDITIONS[name](graph)
        require(holds or (moral and name == "marked-elimination"), f"{name} does not apply")
    claim = "the graph is moral" if moral else "the graph is not moral"
    if required or forbidden:
        claim += " with the required and forbidden arrows"
    if "orientations" in answer:
        for dag in items(field(answer, "orientations", dict), "dags", list):
            graph.confirm_dag(pairs({"dags": dag}, "dags"))
        claim += "; the number of DAGs has no certificate"
    return claim
