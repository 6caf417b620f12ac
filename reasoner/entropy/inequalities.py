"""List the constraints that a graph puts on the entropies of its observed nodes.

The cone of observed entropies is found from outside. Each extreme ray of what is known so far
either extends to the hidden nodes, or yields an inequality that cuts it off.

>>> from gdag import parse
>>> found = entropic_inequalities(parse("Z -> X -> Y; X <-> Y"), {}, 60)
>>> [str(entry.inequality) for entry in found.inequalities if entry.causal]
['I(Z:X,Y) <= H(X)']
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import prod

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.dsl.entropies import Inequality
from gdag.dsl.names import spell
from gdag.dsl.values import Setting, as_value
from gdag.errors import InputError, LimitError, Undecided
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.core.linear import Column, Program, lowest_terms
from gdag.reasoner.core.nodes import singletons, subsets
from gdag.reasoner.entropy.classes import classes
from gdag.reasoner.entropy.cone import Cone
from gdag.reasoner.entropy.elimination import Elimination, InequalityFinder
from gdag.reasoner.entropy.markov import Triple, generators
from gdag.reasoner.entropy.rays import Ray, Rays, dot
from gdag.reasoner.entropy.result import Constraint, Inequalities
from gdag.reasoner.entropy.worlds import MAX_WORLDS, why_not_held

MAX_OBSERVED = 8

# The rest of the time is for pruning, simplifying and checking what has been found.
_SEARCH_SHARE, _PROOF_SHARE = 0.6, 0.7
# An unfinished search leaves many weak cuts, of which so many of the simplest are kept.
_PARTIAL = 50


def entropic_inequalities(
    graph: Diagram, fine_grain: Mapping[str, int | Iterable[object]], timeout: float
) -> Inequalities:
    """Eliminate the latent nodes from Shannon's inequalities and the graph's independences.

    `fine_grain` maps parentless nodes to their values, or to how many they have.
    """
    deadline, dag = Deadline(timeout), graph.dag
    dag.refuse_selection("inequalities")
    settings = _settings(dag, fine_grain)
    if (count := dag.n_observed - len(settings[0])) > MAX_OBSERVED:
        message = f"inequalities takes up to {MAX_OBSERVED} observed nodes, not {count:,}"
        raise LimitError(message, graph.place())
    try:
        elimination = Elimination(dag, graph.observed, settings, deadline)
        if excess := elimination.scopes.excess:
            raise LimitError(f"the graph needs {excess}", graph.place())
        cone, kept, searched = _search(elimination, deadline.within(timeout * _SEARCH_SHARE))
        found, proved = _constraints(
            elimination, cone, kept, deadline.within(deadline.remaining * _PROOF_SHARE)
        )
        grouped = classes(dag, settings, elimination, [column for column, _ in found])
        answer = Inequalities(
            graph,
            _in_order([[found[k][1] for k in members] for members in grouped]),
            searched and proved,
            _equations(elimination),
            tuple(name for name, _ in settings[0]),
        )
        confirm(answer.to_json(), deadline)
        return answer
    except Undecided:
        return Inequalities(graph, None)


def _settings(dag: GDAG, fine_grain: Mapping[str, int | Iterable[object]]) -> list[Setting]:
    choices = []
    for name, given in sorted(fine_grain.items()):
        if reason := why_not_held(dag, name):
            raise InputError(reason)
        listed = range(min(given, MAX_WORLDS + 1)) if isinstance(given, int) else given
        choices.append([(name, value) for value in dict.fromkeys(map(as_value, listed))])
        if not choices[-1]:
            raise InputError(f"{spell(name)} needs at least one value")
    if prod(map(len, choices)) > MAX_WORLDS:
        raise LimitError(f"the values make more settings than the limit of {MAX_WORLDS}")
    return list(product(*choices))


def _search(elimination: Elimination, deadline: Deadline) -> tuple[Cone, list[Column], bool]:
    """Search inside the worlds, then across them. Return the last cone, the cuts, and if done."""
    scopes = elimination.scopes
    kept: list[Column] = []
    for build in [scopes.within, scopes.across] if scopes.can_join else [scopes.within]:
        cone = build()
        cuts, searched = _cuts(elimination, cone, deadline)
        cuts.sort(key=lambda cut: sum(map(abs, cut.values())), reverse=True)
        if not searched:
            return cone, cuts[-_PARTIAL:] + kept, False
        kept = cuts
    return cone, kept, True


def _constraints(
    elimination: Elimination, cone: Cone, cuts: list[Column], deadline: Deadline
) -> tuple[list[tuple[Column, Constraint]], bool]:
    """Return the constraints that are needed, and whether there was time to prove them all."""
    basic, found = elimination.observed_cone, []
    needed = list(_irredundant(cuts, basic, deadline))
    for column in reversed(needed):
        if not deadline.remaining:
            break
        causal = basic.program.solve(column) is None
        inequality, steps = elimination.readable(column, cone if causal else basic)
        found.append((column, Constraint(inequality, causal, steps)))
    return found, len(found) == len(needed)


def _in_order(groups: list[list[Constraint]]) -> tuple[Constraint, ...]:
    """Number the classes and list them in turn, each with its shortest member first."""

    def length(c: Constraint) -> tuple[bool, int, int, str]:
        return not c.causal, len(c.inequality.terms), len(str(c)), str(c)

    ordered = sorted((sorted(group, key=length) for group in groups), key=lambda g: length(g[0]))
    return tuple(c._replace(group=k) for k, group in enumerate(ordered) for c in group)


def _equations(elimination: Elimination) -> tuple[Inequality, ...]:
    """Return the observed independences, less those that others give by weak union."""
    seen = {t for t in elimination.scopes.independences if elimination.is_observed(sum(t))}
    triples = set[Triple]()
    for scope in elimination.scopes.mentioned:
        triples.update(generators({triple for triple in seen if not sum(triple) & ~scope}))
    covered, equations = set[Triple](), []
    for x, others, given in sorted(triples, key=lambda t: (-t[1].bit_count(), t)):
        parts = {
            (min(x, y), max(x, y), given | more)
            for y in singletons(others)
            for more in subsets(others ^ y)
        }
        if not parts <= covered:
            covered |= parts
            term = elimination.worlds.term(x, others, given)
            equations.append(Inequality(((Fraction(1), term),), "=", ()))
    return tuple(equations)


def _cuts(elimination: Elimination, cone: Cone, deadline: Deadline) -> tuple[list[Column], bool]:
    """Return valid constraints, and whether with the basic ones they describe the whole cone."""
    basic = elimination.observed_cone
    if len(basic.free) == len(cone.free):
        return [], True
    normals = [_dense(column, basic) for column in basic.columns]
    separator, outer = (
        InequalityFinder(elimination, cone, deadline),
        Rays(len(basic.free), deadline),
    )
    for normal in normals:
        outer.cut_line(normal)
    cuts: list[Column] = []
    inside: set[Ray] = set()
    try:
        while pending := [ray for ray in outer if ray not in inside]:
            deadline.check()
            # Rays of the basic cone come first, so that a search cut short has something to show.
            for ray in (r for r in pending if all(dot(normal, r) >= 0 for normal in normals)):
                point = {nodes: h / max(ray) for nodes, h in zip(basic.free, ray, strict=True)}
                cut = lowest_terms(next(separator.broken_by(point), {}))
                if dot(_dense(cut, basic), ray) < 0:
                    cuts.append(cut)
                    outer.cut(_dense(cut, basic))
                    break
                inside.add(ray)
            else:
                broken = (n for n in normals if any(dot(n, ray) < 0 for ray in pending))
                if normal := next(broken, ()):
                    normals.remove(normal)
                    outer.cut(normal)
    except Undecided:
        return cuts, False
    return cuts, True


def _dense(column: Column, cone: Cone) -> Ray:
    return tuple(column.get(nodes, 0) for nodes in cone.free)


def _irredundant(cuts: list[Column], basic: Cone, deadline: Deadline) -> Iterator[Column]:
    """Yield the constraints that are no sum of the others that remain."""
    columns = [*cuts, *basic.columns]
    program = Program(columns, [0.0] * len(columns), deadline)
    for k in range(len(columns) - len(basic.equations)):
        program.forbid(k)
        if program.solve(columns[k]) is None:
            program.forbid(k, False)
            yield columns[k]
