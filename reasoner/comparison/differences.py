"""Find where two mDAGs on the same observed nodes differ."""

from gdag.asp.rules import program
from gdag.asp.solver import Solver, derive
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.core.result import Json
from gdag.reasoner.structure.mdag import MDAG

Names = tuple[str, ...]

SIDES = ("first", "second")


def skeleton_difference(names: Names, a: MDAG, b: MDAG, deadline: Deadline) -> Json | None:
    """Return the certificate of a pair that only one graph joins, or None if there is none."""
    atoms = derive(program("comparison/skeletons"), _facts(len(names), a, b), deadline=deadline)
    return _agreement(names, min(atoms["only_here"])) if atoms["only_here"] else None


def independence_difference(names: Names, a: MDAG, b: MDAG, deadline: Deadline) -> Json | None:
    """Return the certificate of a statement that holds in only one graph, or None."""
    n = len(names)
    atoms = derive(program("comparison/independences"), _facts(n, a, b), deadline=deadline)
    given: dict[tuple[int, int], list[int]] = {(x, y): [] for x, y in sorted(atoms["differs"])}
    for x, y, z in sorted(atoms["separator"]):
        given[x, y].append(z)
    if not given:
        return None
    x, y = min(given, key=lambda pair: len(given[pair]))
    statement = {"x": names[x % n], "y": names[y % n], "given": [names[z % n] for z in given[x, y]]}
    return {"kind": "independence", "side": SIDES[x // n], **statement}


def agreement_difference(names: Names, a: MDAG, b: MDAG, deadline: Deadline) -> Json | None:
    """Return the certificate of nodes that only one graph can correlate perfectly, or None."""
    atoms = Solver(
        program("comparison/agreement"), _facts(len(names), a, b), deadline=deadline
    ).first()
    return None if atoms is None else _agreement(names, sorted(v for (v,) in atoms["agrees"]))


def _agreement(names: Names, nodes: list[int]) -> Json:
    n = len(names)
    return {
        "kind": "agreement",
        "side": SIDES[nodes[0] // n],
        "nodes": [names[v % n] for v in nodes],
    }


def _facts(n: int, a: MDAG, b: MDAG) -> str:
    """Return the two graphs side by side, the second on the nodes from n on."""
    arrows = [*a.arrows, *((u + n, v + n) for u, v in b.arrows)]
    facets = [*a.facets, *([v + n for v in facet] for facet in b.facets)]
    both = GDAG.canonical([str(v) for v in range(2 * n)], arrows, facets)
    return numbered_facts(both) + "".join(f"twin({v},{v + n}).twin({v + n},{v})." for v in range(n))
