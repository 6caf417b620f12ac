"""Compile a causal structure to the facts that `asp/lib/graph.lp` reads."""

from collections.abc import Sequence

from clingo import String

from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram


def numbered_facts(dag: GDAG) -> str:
    """Return the facts with each node as its number."""
    return _facts(dag, range(len(dag.names)))


def facts(graph: Diagram) -> str:
    """Return the facts with each node as a string, and the roles that its attributes give.

    >>> print(facts(Diagram(edges=[("A", "->", "B")], latent="A")), end="")
    observed("B").
    latent("A").
    edge("A","B").
    """
    dag = graph.dag
    terms = [str(String(name)) for name in dag.names]
    roles = [
        f"{role}({terms[dag.index[name]]}).\n"
        for role in ("exposure", "outcome", "adjusted")
        for name in graph.flagged(role)
    ]
    return _facts(dag, terms) + "".join(roles)


def _facts(dag: GDAG, terms: Sequence[object]) -> str:
    kinds = (("observed", dag.observed), ("selected", dag.selected), ("latent", dag.latent))
    lines = [f"{kind}({terms[v]}).\n" for kind, nodes in kinds for v in nodes]
    lines += [f"edge({terms[u]},{terms[v]}).\n" for u, v in dag.edges]
    return "".join(lines)
