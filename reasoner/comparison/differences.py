"""Find where two mDAGs on the same observed nodes differ."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

from gdag.asp.rules import program
from gdag.asp.solver import Solver, derive
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import listed
from gdag.reasoner.comparison.result import SIDES
from gdag.reasoner.structure.independencies import Statement
from gdag.reasoner.structure.mdag import MDAG


class Settled(NamedTuple):
    """The last fields of a `Comparison`."""

    equivalent: bool
    reason: str
    certificate: Mapping[str, object]
    steps: Sequence[str] = ()


class OwnIndependence(TypedDict):
    """Only the graph on this side separates x from y."""

    kind: Literal["independence"]
    side: str
    x: str
    y: str
    given: list[str]


class OwnAgreement(TypedDict):
    """Only the graph on this side can correlate these nodes perfectly."""

    kind: Literal["agreement"]
    side: str
    nodes: list[str]


def skeleton_difference(a: MDAG, b: MDAG, deadline: Deadline) -> Settled | None:
    """Return a pair that only one graph joins, or None if there is none."""
    atoms = derive(program("comparison/skeletons"), _facts(a, b), deadline=deadline)
    return _agreement(a.names, min(atoms["only_here"])) if atoms["only_here"] else None


def independence_difference(a: MDAG, b: MDAG, deadline: Deadline) -> Settled | None:
    """Return a statement that holds in only one graph, or None if there is none."""
    atoms = derive(program("comparison/independences"), _facts(a, b), deadline=deadline)
    names = a.names + b.names
    given: dict[tuple[int, int], list[str]] = {(x, y): [] for x, y in sorted(atoms["differs"])}
    for x, y, z in sorted(atoms["separator"]):
        given[x, y].append(names[z])
    if not given:
        return None
    x, y = min(given, key=lambda pair: len(given[pair]))
    side, held = SIDES[x // len(a.names)], given[x, y]
    found = OwnIndependence(kind="independence", side=side, x=names[x], y=names[y], given=held)
    statement = Statement(names[x], names[y], tuple(held))
    return Settled(False, f"Only the {side} graph implies {statement}.", found)


def agreement_difference(a: MDAG, b: MDAG, deadline: Deadline) -> Settled | None:
    """Return nodes that only one graph can correlate perfectly, or None if there are none."""
    atoms = Solver(program("comparison/agreement"), _facts(a, b), deadline=deadline).first()
    return None if atoms is None else _agreement(a.names, sorted(v for (v,) in atoms["agrees"]))


def _agreement(names: Sequence[str], nodes: list[int]) -> Settled:
    side, named = SIDES[nodes[0] // len(names)], [names[v % len(names)] for v in nodes]
    reason = (
        f"Only the {side} graph can make {listed(named)} agree on a random bit while any other "
        "nodes stay constant."
    )
    return Settled(False, reason, OwnAgreement(kind="agreement", side=side, nodes=named))


def _facts(a: MDAG, b: MDAG) -> str:
    """Return the two graphs side by side, the second on the nodes from n on."""
    n = len(a.names)
    arrows = [*a.arrows, *((u + n, v + n) for u, v in b.arrows)]
    facets = [*a.facets, *([v + n for v in facet] for facet in b.facets)]
    both = GDAG.canonical([str(v) for v in range(2 * n)], arrows, facets)
    return numbered_facts(both) + "".join(f"twin({v},{v + n}).twin({v + n},{v})." for v in range(n))
