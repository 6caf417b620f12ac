"""Apply one criterion to one graph, and have the checker confirm what it finds."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from clingo import Model

from gdag.asp.children import bounded
from gdag.asp.criterion import Criterion
from gdag.asp.solver import Atoms, Solver, read_atoms
from gdag.deadline import NEVER, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram
from gdag.dsl.facts import numbered_facts
from gdag.errors import LimitError
from gdag.reasoner.core.confirm import confirm as confirm_answer
from gdag.reasoner.core.result import FORMAT, Json
from gdag.reasoner.criteria.evidence import Evidence
from gdag.reasoner.criteria.kind import Certificate, SearchOptions, kind_named

MAX_OBSERVED = 2_000
MAX_NODES = 20_000

SHOW_EVIDENCE = "#defined evidence/2. #show evidence/2."

# Deciding shown atoms false first makes the evidence minimal, and so the argument short.
_MINIMAL = ("--heuristic=Domain", "--dom-mod=false,show", "--project=show")


def within_limits(graph: Diagram, command: str) -> GDAG:
    """Return the graph's DAG, or refuse one that the criteria cannot take."""
    dag = graph.dag
    dag.refuse_selection(command)
    if dag.n_observed > MAX_OBSERVED or len(dag.names) > MAX_NODES:
        raise LimitError(
            f"{command} takes up to {MAX_OBSERVED:,} observed nodes and {MAX_NODES:,} in all, "
            f"and this graph has {dag.n_observed:,} and {len(dag.names):,}",
            graph.place(),
        )
    return dag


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


def certify(
    criterion: Criterion, dag: GDAG, atoms: Atoms, deadline: Deadline
) -> Certificate | None:
    """Return the certificate that one model gives, unchecked, or None if it gives none."""
    build = kind_named(criterion.certificate).certify
    assert build, "a criterion's header names one of `rule_kinds`"
    return _labelled(criterion, build(dag, named_evidence(dag.names, atoms), deadline))


def search(
    criterion: Criterion, dag: GDAG, deadline: Deadline, options: SearchOptions
) -> Certificate | None:
    """Return what the kind's own search finds, unchecked, for a criterion with `search`."""
    run = kind_named(criterion.certificate).search
    assert run, f"the kind of {criterion} has no search"
    return _labelled(criterion, run(dag, deadline, options))


def find_certificate(
    criterion: Criterion, dag: GDAG, facts: str = "", deadline: Deadline = NEVER
) -> Certificate | None:
    """Return the criterion's certificate, unchecked, or None. `facts` join the graph's."""
    if criterion.search:
        return search(criterion, dag, deadline, SearchOptions())
    texts = criterion.program(), SHOW_EVIDENCE, numbered_facts(dag), facts
    for attempt in criterion.attempts:
        solver = Solver(*texts, options=[*_MINIMAL, *constants(attempt)], deadline=deadline)
        if found := first_certificate(solver, lambda a: certify(criterion, dag, a, deadline)):
            return found
    return None


def find_in_time(
    criterion: Criterion, dag: GDAG, deadline: Deadline, facts: str = ""
) -> Certificate | None:
    """Do as `find_certificate`, and keep the deadline even on a graph that is slow to ground."""
    steps = grounding_steps(dag)
    return bounded(find_certificate, criterion, dag, facts, deadline=deadline, steps=steps)


def grounding_steps(dag: GDAG) -> int:
    """Estimate the rule instances that a criterion grounds on a graph."""
    return dag.n_observed**3 + len(dag.edges) ** 2 // 2


def first_certificate(
    solver: Solver, build: Callable[[Atoms], Certificate | None], assume: Sequence[int] = ()
) -> Certificate | None:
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


def confirm(dag: GDAG, certificate: Certificate, verdict: str, deadline: Deadline = NEVER) -> None:
    """Have the checker confirm that a certificate proves a verdict, or raise `Rejected`."""
    names = dag.names
    graph = {
        "observed": list(names[: dag.n_observed]),
        "latent": list(names[dag.n_observed :]),
        "edges": [[names[u], names[v]] for u, v in dag.edges],
    }
    confirm_answer(answer(graph, verdict, certificate["criterion"], certificate), deadline)


def answer(
    graph: Json, verdict: str, criterion: str | None, certificate: Certificate | None
) -> Json:
    """Return the part of an answer of `classify` that the checker reads."""
    return {
        "format": FORMAT,
        "question": "classify",
        "verdict": verdict,
        "criterion": criterion,
        "graph": graph,
        "certificate": certificate,
    }


def apply(criterion: Criterion, dag: GDAG, deadline: Deadline = NEVER) -> Certificate | None:
    """Return the criterion's checked certificate, or None if it is silent."""
    certificate = find_certificate(criterion, dag, deadline=deadline)
    if certificate:
        confirm(dag, certificate, criterion.proves, deadline)
    return certificate


def _labelled(criterion: Criterion, body: Mapping[str, Any] | None) -> Certificate | None:
    labels = {"kind": criterion.certificate, "criterion": criterion.name}
    return cast(Certificate, {**labels, **body}) if body else None
