"""Write any graph as text: in another format, or as the facts that rule files read."""

import os

from gdag.dsl import formats
from gdag.dsl.spec import Spec
from gdag.reasoner.structure.graph import GraphLike, as_graph, load_spec


def convert(graph: GraphLike | Spec, to: str = "gdag") -> formats.Conversion:
    """Return a graph in another format, with what that loses. A spec keeps its questions.

    >>> print(convert("A <- B"), end="")
    B -> A
    """
    if isinstance(graph, str | os.PathLike):
        graph = load_spec(graph)
    return formats.convert(graph if isinstance(graph, Spec) else as_graph(graph), to)


def facts(graph: GraphLike) -> str:
    """Return the facts that rule files read, with each node as a string."""
    from gdag.dsl.facts import facts as named_facts  # It loads clingo.

    return named_facts(as_graph(graph))
