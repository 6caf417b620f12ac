"""Use what `classify` knows: an uninteresting graph produces all that obeys its independences."""

from collections.abc import Mapping
from typing import Literal, TypedDict, cast

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.reasoner.classification.classify import classify
from gdag.reasoner.comparison.direction import Direction, DirectionAnswer, distribution_table
from gdag.reasoner.comparison.plans import PlanStep, following
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import MAX_NODES, MAX_OBSERVED
from gdag.reasoner.criteria.evidence import edge_list
from gdag.reasoner.criteria.kinds.hlp import Simulation
from gdag.reasoner.display.blocks import Block
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.structure.queries import NumberedQuery
from gdag.reasoner.structure.walks import answer_queries


class OppositeVerdicts(TypedDict):
    """`graph` is G, with the proof that it is interesting. H produces all that obeys it."""

    kind: Literal["verdicts"]
    graph: Json
    interesting: Mapping[str, object]
    uninteresting: Mapping[str, object]


def by_uninteresting(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Return the plan by which G follows a latent-free DAG whose independences H obeys."""
    found = _followed(direction.g, direction.h, deadline)
    if found is None:
        return None
    dag, proof = found
    groups = {name: [name] for name in dag.names}
    for child, parent in proof["copies"]:
        groups[parent].append(child)
    steps = [PlanStep(draw=dag.names[v], group=groups[dag.names[v]]) for v in dag.order]
    return following(direction, steps)


def by_verdicts(direction: Direction, deadline: Deadline) -> DirectionAnswer | None:
    """Refute by the witness that G is interesting, if H is uninteresting and allows it."""
    found = _followed(direction.h, direction.g, deadline)
    if found is None or not _classifiable(direction.g):
        return None
    graph = Graph.from_dag(direction.g.dag)
    result = classify(graph, timeout=deadline.remaining)
    if result.verdict != "interesting" or not result.certificate:
        return None
    argument: list[Block] = [
        f"Some distribution obeys the independences of {direction.g_name} and has no model in "
        f"it. The criterion {result.criterion} shows that, and `gdag classify` gives the argument."
    ]
    if result.witness:
        argument.append(distribution_table(result.witness))
    argument += [
        f"In {direction.h_name}, each node can draw its value given its parents in this DAG, which "
        "gives every distribution with those independences:",
        edge_list(found[1]["dag"]),
    ]
    certificate = OppositeVerdicts(
        kind="verdicts",
        graph=graph.to_json(),
        interesting=result.certificate,
        uninteresting=found[1],
    )
    return DirectionAnswer(False, certificate, argument)


def _classifiable(graph: MDAG) -> bool:
    return len(graph.names) <= MAX_OBSERVED and len(graph.dag.names) <= MAX_NODES


def _followed(graph: MDAG, other: MDAG, deadline: Deadline) -> tuple[GDAG, Simulation] | None:
    """Return the DAG of one graph's HLP condition, if its independences hold in the other."""
    if not _classifiable(graph):
        return None
    found = classify(Graph.from_dag(graph.dag), only="hlp", timeout=deadline.remaining).certificate
    if not found:
        return None
    proof, index = cast(Simulation, found), graph.dag.index
    dag = GDAG.canonical(graph.names, [(index[a], index[b]) for a, b in proof["dag"]], ())
    queries = [
        NumberedQuery([v], others, dag.parents[v])
        for i, v in enumerate(dag.order)
        if (others := set(dag.order[:i]).difference(dag.parents[v]))
    ]
    return (dag, proof) if all(answer_queries(other.dag, queries, deadline)) else None
