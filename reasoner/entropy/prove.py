"""Prove that an entropic inequality holds in every classical model of a graph.

>>> from gdag import parse
>>> prove(parse("Z -> X -> Y; X <-> Y"), "I(Z:XY) <= H(X)").proved
True
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction

from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import Inequality, Sum
from gdag.dsl.inequalities import InequalityLike, parse_inequality
from gdag.dsl.values import Setting
from gdag.errors import Inexact, LimitError, Undecided
from gdag.reasoner.core.confirm import confirm
from gdag.reasoner.entropy import proofs
from gdag.reasoner.entropy.cone import Cone
from gdag.reasoner.entropy.markov import Triple, observed_independences
from gdag.reasoner.entropy.result import Proof
from gdag.reasoner.entropy.scopes import Scopes
from gdag.reasoner.entropy.shortcuts import along_the_graph, fails_on_a_shared_bit
from gdag.reasoner.entropy.worlds import Vector, Worlds, unfold, why_not_held
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.queries import NumberedQuery
from gdag.reasoner.structure.walks import answer_queries

# So few nodes can be tried by themselves, however large the graph round them is.
_FEW = 8


def prove(
    graph: GraphLike, inequality: InequalityLike, *, timeout: float = DEFAULT_TIMEOUT
) -> Proof:
    """Search for a proof of an inequality such as "I(E:D|A=0) + I(F:D|A=1) <= H(D)"."""
    graph = as_graph(graph)
    deadline, dag = Deadline(timeout), graph.dag
    dag.refuse_selection("prove")
    parsed = parse_inequality(
        inequality, dag.index, lambda name, held: why_not_held(dag, name) if held else None
    )
    try:
        steps = find_proofs(dag, parsed, deadline)
        if steps is None:
            return Proof(graph, parsed, False)
        proof = Proof(graph, parsed, True, steps)
        confirm(proof.to_json(), deadline)
        return proof
    except Undecided as stop:
        return Proof(graph, parsed, None, inexact=isinstance(stop, Inexact))


def find_proofs(
    dag: GDAG, inequality: Inequality, deadline: Deadline
) -> tuple[proofs.Steps, ...] | None:
    """Return a proof of each direction, from the smallest linear program that has them."""
    asked: dict[Setting, set[str]] = {}
    for term in inequality.terms:
        asked.setdefault(term.setting, set()).update(term.nodes)
    slacks = list(inequality.slacks())
    if any(sum(weight for weight, term in slack if not term) < 0 for slack in slacks):
        return None
    if evident := _term_by_term(dag, slacks, deadline):
        return evident
    worlds = unfold(dag, asked, deadline)
    scopes, found = Scopes(worlds, deadline), []
    for slack in slacks:
        derivation = _derive(worlds.vector(slack), worlds, scopes)
        if derivation is None:
            return None
        found.append(proofs.written(worlds, *derivation))
    return tuple(found)


def _term_by_term(
    dag: GDAG, slacks: list[Sum], deadline: Deadline
) -> tuple[proofs.Steps, ...] | None:
    """Return the sums as their own proofs, if each term that they subtract is a separation."""
    if any(term and term.third for slack in slacks for _, term in slack):
        return None
    queries = []
    for term in (term for slack in slacks for weight, term in slack if term and weight < 0):
        if not term.y or len(term.nodes) < len(term.x + term.y + term.given):
            return None
        sets = (*term[:3], dict(term.setting))
        queries.append(NumberedQuery(*([dag.index[name] for name in names] for names in sets)))
    if not all(answer_queries(dag, queries, deadline)):
        return None
    reasons = {True: "shannon", False: "independence"}
    return tuple(
        tuple(proofs.Step(w, str(term), reasons[w > 0]) for w, term in slack if term)
        for slack in slacks
    )


def _derive(
    vector: Vector, worlds: Worlds, scopes: Scopes
) -> tuple[dict[Triple, Fraction], Collection[Triple]] | None:
    """Return a derivation, and a collection that holds those of its terms that are zero."""
    if not scopes.excess:
        if fails_on_a_shared_bit(vector, scopes.markov):
            return None
        with suppress(Inexact):
            if found := along_the_graph(vector, scopes.markov, scopes.deadline):
                return found
    settled = False
    for cone in _cones(worlds, scopes):
        settled = False
        with suppress(Inexact):
            if (weights := cone.derive(vector)) is not None:
                return weights, cone.independences
            settled = True
    # Only the last cone, which is the strongest, can show that there is no proof.
    if not settled:
        raise Inexact
    return None


def _cones(worlds: Worlds, scopes: Scopes) -> Iterator[Cone]:
    """Yield ever stronger cones: the nodes mentioned, their ancestors, then all worlds at once."""
    deadline = scopes.deadline
    if scopes.excess:
        if worlds.dag.n_observed <= _FEW:
            yield Cone([worlds.asked], observed_independences(worlds.dag, deadline), deadline)
        raise LimitError(f"with its ancestors, the inequality needs {scopes.excess}")
    if scopes.mentioned != scopes.full:
        yield Cone(scopes.mentioned, scopes.independences, deadline)
    yield scopes.within()
    if scopes.can_join:
        yield scopes.across()
