"""All inequalities in probabilities, for a graph in which each district has one source.

The districts constrain their own factors, one apart from another (Tian and Pearl 2002). With one
source, a classical factor is exactly a mixture of deterministic strategies.
"""

from collections.abc import Mapping
from operator import index

from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.dsl.names import listed, spell
from gdag.errors import InputError, LimitError, Undecided
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.inequalities.district import DistrictPolytope
from gdag.reasoner.inequalities.polytope import facet_classes
from gdag.reasoner.inequalities.result import Facets, ListedClass
from gdag.reasoner.linear.network import Network
from gdag.reasoner.structure.projection import mdag

MAX_OBSERVED = 200

# The rest of the time is for checking what has been found.
_SEARCH_SHARE = 0.85


def facets(graph: Diagram, values: Mapping[str, int], timeout: float) -> Facets:
    """Return one facet of each class. `values` counts the values of nodes that do not have two."""
    deadline, sizes = Deadline(timeout), _sizes(graph, values)
    search = deadline.within(timeout * _SEARCH_SHARE)
    found: list[ListedClass] = []
    districts: list[DistrictPolytope] = []
    stopped = None
    try:
        try:
            network = Network(mdag(graph.dag), [range(n) for n in sizes.values()], search)
            districts = [DistrictPolytope(network, nodes) for nodes in _confounded(network, graph)]
            for district in districts:
                for facet in facet_classes(district.points, district.moves, search):
                    found.append(district.listed(facet))
        except Undecided as stop:
            stopped = _cause(stop)
        found.sort(key=lambda c: (c.trivial, not c.name, len(c.inequality), c.inequality))
        equalities = tuple(equality for district in districts for equality in district.equalities())
        answer = Facets(graph, sizes, tuple(found), equalities, stopped)
        if found or not stopped:
            confirm(answer.to_json(), deadline)
        return answer
    except Undecided as stop:
        return Facets(graph, sizes, (), (), _cause(stop))


def _cause(stop: Undecided) -> str:
    if isinstance(stop, OutOfTime):
        return "the time ran out; raise --timeout"
    return str(stop) or "floating point failed"


def _sizes(graph: Diagram, values: Mapping[str, int]) -> dict[str, int]:
    dag = graph.dag
    if dag.n_observed > MAX_OBSERVED:
        message = (
            f"--probabilities takes up to {MAX_OBSERVED} observed nodes, not {dag.n_observed:,}"
        )
        raise LimitError(message, graph.place())
    sizes = dict.fromkeys(dag.named(dag.observed), 2)
    for name, count in values.items():
        if dag.number(name) not in dag.observed:
            raise InputError(f"{spell(name)} is latent, and may have any number of values")
        if isinstance(count, bool) or not hasattr(count, "__index__") or not 2 <= count <= 10**6:
            raise InputError(f"{spell(name)} needs from 2 to 1,000,000 values, not {count!r}")
        sizes[name] = index(count)
    return sizes


def _confounded(network: Network, graph: Diagram) -> list[tuple[int, ...]]:
    """Return the districts that have a source, or refuse the graph if one has several."""
    found = [nodes for nodes in network.districts if len(nodes) > 1]
    for nodes in found:
        if (count := len(network.sources(nodes))) > 1:
            raise InputError(
                f"{listed([network.names[v] for v in nodes])} are linked by {count} hidden causes, "
                "and --probabilities needs one that is common to them all: with several, linear "
                "inequalities need not describe the classical distributions. `check` tests a "
                "table, and `inequalities` without --probabilities lists entropic ones",
                graph.place(),
            )
    return found
