"""Apply a user's criterion to a graph, trusting nothing that it derives. Sandbox only."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from clingo import Model, Symbol, SymbolType

from gdag.asp.solver import Atoms, Solver
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import LimitError, Undecided
from gdag.reasoner.core.confirm import Rejected
from gdag.reasoner.criteria.apply import SHOW_EVIDENCE, certify, confirm, constants
from gdag.reasoner.criteria.kind import Certificate
from gdag.reasoner.user_rules.load import UserCriterion

MAX_MODELS = 100
"""How many of a criterion's models may offer their evidence for one graph."""

_OPTIONS = ("--heuristic=Domain", "--dom-mod=false,show", "--project=show", "--opt-mode=ignore")


class RuleFinding(NamedTuple):
    """What a criterion said of a graph. `note` says why a claim is not verified."""

    status: Literal["verified", "claimed", "silent"]
    certificate: Certificate | None = None
    note: str = ""


SILENT = RuleFinding("silent")


@dataclass
class _Malformed(Exception):
    """A model's evidence makes no certificate."""

    reason: str


def solvers(criterion: UserCriterion, graph: str, deadline: Deadline) -> Iterator[Solver]:
    """Yield the criterion grounded on `graph`, once for each of its attempts."""
    for attempt in criterion.attempts:
        options = [*_OPTIONS, *constants(attempt)]
        texts = graph, SHOW_EVIDENCE, ":- not applies."
        yield criterion.rules.solver(*texts, options=options, deadline=deadline)


def finding_on(criterion: UserCriterion, dag: GDAG, deadline: Deadline) -> RuleFinding:
    """Return the criterion's finding on one graph."""
    grounded = solvers(criterion, numbered_facts(dag), deadline)
    return best_finding(criterion, dag, ((solver, ()) for solver in grounded), deadline)


def best_finding(
    criterion: UserCriterion,
    dag: GDAG,
    runs: Iterable[tuple[Solver, Sequence[int]]],
    deadline: Deadline,
) -> RuleFinding:
    """Return a verified finding if some model gives one. Each run is a solver and assumptions."""
    claim = SILENT
    for solver, assume in runs:
        for evidence in _offers(solver, assume):
            if not criterion.certificate:
                return RuleFinding("claimed", note="its header names no kind of certificate")
            try:
                certificate = _certificate(criterion, dag, evidence, deadline)
                confirm(dag, certificate, criterion.proves, deadline)
                return RuleFinding("verified", certificate)
            except (_Malformed, Rejected) as fault:
                if claim is SILENT and not criterion.proposes:
                    claim = RuleFinding(
                        "claimed", note=f"its evidence was rejected: {fault.reason}"
                    )
            except (Undecided, LimitError):
                if criterion.proposes:
                    deadline.check()
                    continue
                return RuleFinding(
                    "claimed", note="its evidence could not be checked within the limits"
                )
    return claim


def _offers(solver: Solver, assume: Sequence[int]) -> Iterator[Sequence[Symbol]]:
    """Yield the evidence of one model, and only if that will not do, of some more."""
    if first := _shown(solver, assume, 1):
        yield from first
        yield from _shown(solver, assume, MAX_MODELS)[1:]


def _shown(solver: Solver, assume: Sequence[int], limit: int) -> list[Sequence[Symbol]]:
    found: list[Sequence[Symbol]] = []

    def keep(model: Model) -> bool:
        found.append(model.symbols(shown=True))
        return len(found) < limit

    # A blocking call is quicker, and the sandbox enforces the deadline.
    solver.deadline.check()
    solver.control.solve(list(assume), on_model=keep)
    return found


def _certificate(
    criterion: UserCriterion, dag: GDAG, evidence: Sequence[Symbol], deadline: Deadline
) -> Certificate:
    """Return the certificate as a user would store it, unchecked."""
    atoms = Atoms(list, evidence=[_entry(atom, len(dag.names)) for atom in evidence])
    try:
        certificate: Certificate | None = json.loads(
            json.dumps(certify(criterion, dag, atoms, deadline))
        )
    except (Undecided, LimitError, MemoryError):
        raise
    except Exception:
        # The modules that build certificates expect the evidence of a sound rule.
        raise _Malformed(f"it does not have the form of kind {criterion.certificate}") from None
    if certificate is None:
        raise _Malformed(f"the {criterion.certificate} check confirms no witness in it")
    return certificate


@lru_cache(maxsize=2**14)
def _entry(atom: Symbol, count: int) -> list[Any]:
    key, value = atom.arguments
    many = value.type == SymbolType.Function and not value.name
    nodes = value.arguments if many else [value]
    if not all(v.type == SymbolType.Number and 0 <= v.number < count for v in nodes):
        raise _Malformed(f"{str(atom)[:80]} does not end in a node or a tuple of nodes")
    return [_key(key), [v.number for v in nodes] if many else value.number]


def _key(term: Symbol) -> Any:
    if term.type != SymbolType.Function or not term.arguments:
        return str(term)
    return [
        term.name,
        *(a.number if a.type == SymbolType.Number else str(a) for a in term.arguments),
    ]
