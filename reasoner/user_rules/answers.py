"""Enumerate the answers of a user's rules on one graph. Sandbox only."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from clingo import Model, Symbol

from gdag.asp.solver import Solver
from gdag.deadline import Deadline, OutOfTime
from gdag.errors import Place, RuleError
from gdag.reasoner.user_rules.rules import Rules
from gdag.reasoner.user_rules.terms import ShownValue, sort_key, value_of
from gdag.reasoner.user_rules.vocabulary import vocabulary

Stop = Literal["limit", "timeout"] | None


class Enumeration(NamedTuple):
    """Each distinct value once, in order, and each answer as positions in that list."""

    values: Sequence[ShownValue]
    answers: Sequence[Sequence[int]]
    stopped: Stop


def enumerate_answers(
    rules: Rules, facts: str, minimal: bool, limit: int, deadline: Deadline
) -> Enumeration:
    """Return the distinct answers, smallest first. A `limit` of 0 is none."""
    options = ["--project=show", "--opt-mode=optN"]
    if minimal:
        # Without --eq=0, an atom and its negation share a variable, and answers go missing.
        options = ["--heuristic=Domain", "--dom-mod=false,show", "--enum-mode=domRec", "--eq=0"]
    # Sorting and sending the answers must fit in the time too.
    deadline = deadline.within(deadline.remaining * 0.85)
    solver = rules.solver(facts, _default_output(rules), options=options, deadline=deadline)
    found, stopped = _distinct(solver, limit)
    try:
        converted = {symbol: value_of(symbol) for symbol in frozenset().union(*found)}
        order = sorted(converted, key=lambda symbol: sort_key(converted[symbol]))
    except RecursionError:
        raise RuleError("an answer is nested too deeply to show", Place(rules.file.path)) from None
    rank = {symbol: i for i, symbol in enumerate(order)}
    answers = [sorted(map(rank.__getitem__, answer)) for answer in found]
    answers.sort(key=lambda answer: (len(answer), answer))
    return Enumeration([converted[symbol] for symbol in order], answers, stopped)


def _distinct(solver: Solver, limit: int) -> tuple[list[frozenset[Symbol]], Stop]:
    found: dict[frozenset[Symbol], None] = {}

    def keep(model: Model) -> bool:
        if model.optimality_proven or not model.cost:
            found[frozenset(model.symbols(shown=True))] = None
        return not limit or len(found) <= limit

    try:
        solver.each(keep)
    except OutOfTime:
        return list(found), "timeout"
    return (list(found)[:limit], "limit") if 0 < limit < len(found) else (list(found), None)


def _default_output(rules: Rules) -> str:
    """Without a #show, show the user's own predicates, except those that start with _."""
    if rules.shows:
        return ""
    public = [s for s in rules.derives if not s.lstrip("-").startswith("_")]
    own = [signature for signature in public if signature not in vocabulary()]
    queried = {vocabulary()[s].library for s in public if s not in own}
    results = [s for s, p in vocabulary().items() if p.library in queried and p.role == "derives"]
    return "".join(f"#show {signature}." for signature in own or results)
