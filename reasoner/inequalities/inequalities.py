"""List the inequalities that every classical model of a graph obeys.

>>> found = inequalities("instrumental", probabilities=True)
>>> found.facets, [(entry.name, entry.size) for entry in found.classes]
(12, [('Pearl', 4), ('positivity', 8)])
"""

from collections.abc import Iterable, Mapping
from typing import Literal, overload

from gdag.errors import InputError
from gdag.reasoner.entropy.inequalities import entropic_inequalities
from gdag.reasoner.entropy.result import Inequalities
from gdag.reasoner.inequalities.result import Facets
from gdag.reasoner.structure.graph import GraphLike, as_graph

TIMEOUT = 60.0

_Held = Mapping[str, int | Iterable[object]]


@overload
def inequalities(
    graph: GraphLike,
    *,
    fine_grain: _Held | None = None,
    probabilities: Literal[False] = False,
    timeout: float = TIMEOUT,
) -> Inequalities: ...


@overload
def inequalities(
    graph: GraphLike,
    *,
    probabilities: Literal[True],
    values: Mapping[str, int] | None = None,
    timeout: float = TIMEOUT,
) -> Facets: ...


def inequalities(
    graph: GraphLike,
    *,
    fine_grain: _Held | None = None,
    probabilities: bool = False,
    values: Mapping[str, int] | None = None,
    timeout: float = TIMEOUT,
) -> Inequalities | Facets:
    """List the entropic inequalities, or with `probabilities` the facets of the classical set.

    `fine_grain` maps parentless nodes to their values, or to how many they have. For
    probabilities, `values` says how many values each node has that does not have two.
    """
    graph = as_graph(graph)
    graph.dag.refuse_selection("inequalities")
    for option, given in (("fine_grain", fine_grain), ("values", values)):
        if given is not None and not isinstance(given, Mapping):
            raise InputError(f'{option} maps nodes to numbers, as in {{"X": 3}}, not {given!r}')
    if not probabilities:
        if values:
            raise InputError("--values is for --probabilities; for entropies use --fine-grain X=3")
        return entropic_inequalities(graph, fine_grain or {}, timeout)
    if fine_grain:
        raise InputError("--fine-grain is for entropies; with --probabilities use --values X=3")
    from gdag.reasoner.inequalities.facets import facets

    return facets(graph, values or {}, timeout)
