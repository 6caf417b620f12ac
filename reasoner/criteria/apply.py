"""Apply one criterion to one graph, and have the checker confirm what it finds."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType

from clingo import Model

from gdag.asp.criterion import Criterion
from gdag.asp.solver import Atoms, Solver, read_atoms
from gdag.deadline import NEVER, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import BugError
from gdag.plugins import module_named
from gdag.reasoner.checker.causal import CausalGraph
from gdag.reasoner.checker.questions.classify import require_verdict
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.evidence import Evidence
from gdag.reasoner.structure.graph import Graph

KINDS = "gdag.reasoner.criteria.kinds"
SHOW_EVIDENCE = "#defined evidence/2. #show evidence/2."

# Deciding shown atoms false first makes the evidence minimal, and so the argument short.
_MINIMAL = ("--heuristic=Domain", "--dom-mod=false,show", "--project=show")


def kind_of(name: str) -> ModuleType:
    """Return the module that builds and explains one kind of certificate."""
    kind = module_named(KINDS, name)
    if kind is None:
        raise BugError(f"there is no kind of certificate called {name!r}")
    return kind


def constants(attempt: Mapping[str, int]) -> list[str]:
    """Return clingo's options for one of a criterion's `attempts`."""
    return [f"--const={name}={value}" for name, value in attempt.items()]


def named_evidence(names: Sequence[str], atoms: Atoms) -> Evidence:
    """Return a model's evidence in the user's names, sorted."""
    evidence: Evidence = defaultdict(list)
    for key, nodes in atoms["evidence"]:
        evidence[tuple(key) if isinstance(key, list) else key].append(nodes)
    for values in evidence.values():
        values[:] = [
            names[nodes] if isinstance(nodes, int) else [names[v] for v in nodes]
            for nodes in sorted(values)
        ]
    return evidence


def certify(criterion: Criterion, dag: GDAG, atoms: Atoms, deadline: Deadline) -> Json | None:
    """Return the certificate that one model gives, unchecked, or None if it gives none."""
    evidence = named_evidence(dag.names, atoms)
    return _labelled(criterion, kind_of(criterion.certificate).certify(dag, evidence, deadline))


def find_certificate(
    criterion: Criterion, dag: GDAG, facts: str = "", deadline: Deadline = NEVER
) -> Json | None:
    """Return the criterion's certificate, unchecked, or None. `facts` join the graph's."""
    if criterion.search:
        return _labelled(criterion, kind_of(criterion.certificate).search(dag, deadline))
    texts = criterion.program(), SHOW_EVIDENCE, numbered_facts(dag), facts
    for attempt in criterion.attempts:
        solver = Solver(*texts, options=[*_MINIMAL, *constants(attempt)], deadline=deadline)
        if found := first_certificate(solver, lambda a: certify(criterion, dag, a, deadline)):
            return found
    return None


def first_certificate(
    solver: Solver, build: Callable[[Atoms], Json | None], assume: Sequence[int] = ()
) -> Json | None:
    """Return the first certificate that `build` makes of a model."""
    first = solver.first(assume)
    found = None if first is None else build(first)
    if first is None or found:
        return found

    def visit(model: Model) -> bool:
        nonlocal found
        atoms = read_atoms(model.symbols(shown=True))
        found = None if atoms == first else build(atoms)
        return not found

    solver.each(visit, assume)
    return found


def confirm(dag: GDAG, certificate: Json, verdict: str, deadline: Deadline = NEVER) -> None:
    """Check a built-in criterion's certificate. A failure is a fault in gdag itself."""
    try:
        graph = CausalGraph(dag.names, dag.n_observed, dag.edges, deadline)
        require_verdict(graph, certificate, verdict)
    except Invalid as fault:
        raise BugError(
            f"a certificate of kind {certificate['kind']} failed its check ({fault}). "
            f"Please report this graph:\n{Graph.from_dag(dag)}"
        ) from None


def apply(criterion: Criterion, dag: GDAG, deadline: Deadline = NEVER) -> Json | None:
    """Return the criterion's checked certificate, or None if it is silent."""
    certificate = find_certificate(criterion, dag, deadline=deadline)
    if certificate:
        confirm(dag, certificate, criterion.proves, deadline)
    return certificate


def _labelled(criterion: Criterion, body: Json | None) -> Json | None:
    return body and {"kind": criterion.certificate, "criterion": criterion.name} | body
