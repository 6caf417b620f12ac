"""Apply users' criteria during `classify`."""

from collections.abc import Iterator, Sequence

from gdag.asp.children import in_child
from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.reasoner.classification.result import Attempt, RuleVerdict
from gdag.reasoner.user_rules.apply import finding_on
from gdag.reasoner.user_rules.blame import blaming, suspect
from gdag.reasoner.user_rules.load import UserCriterion


def apply_own(
    criteria: Sequence[UserCriterion], dag: GDAG, deadline: Deadline
) -> Iterator[tuple[Attempt, RuleVerdict | None]]:
    """Yield what each criterion says. Together they may use half of the time."""
    budget = deadline.within(deadline.remaining / 2)
    for i, criterion in enumerate(criteria):
        name = str(criterion)
        if not criterion.fits(dag.n_observed):
            yield Attempt(name, "too large", "see max_observed in its header"), None
            continue
        share = budget.within(budget.remaining / (len(criteria) - i))
        try:
            with blaming(criterion.rules):
                status, certificate, note = in_child(finding_on, criterion, dag, deadline=share)
        except OutOfTime:
            yield Attempt(name, "out of time", suspect(criterion.rules)), None
            continue
        if status == "silent":
            yield Attempt(name, "silent", "it does not apply to this graph"), None
        else:
            path, source = criterion.file.path, criterion.source
            claim = RuleVerdict(criterion.name, path, criterion.proves, source, certificate, note)
            yield Attempt(name, "fired" if certificate else "claimed"), claim
