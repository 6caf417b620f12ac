"""In a graph that meets the HLP condition, the independences are all that there is to test."""

from collections.abc import Iterator
from dataclasses import dataclass

from gdag.asp.criterion import criterion_named
from gdag.reasoner.check.method import Finding, Task
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import find_certificate
from gdag.reasoner.display.blocks import Block


@dataclass(frozen=True)
class Uninteresting(Finding):
    """The criterion's certificate that C = I."""

    proves = True
    hlp: Json

    def certificate(self) -> Json:
        return {"kind": "hlp", "hlp": self.hlp}

    def blocks(self) -> Iterator[Block]:
        yield "The graph meets the HLP condition, so every distribution in I is classical."


def hlp_condition(task: Task) -> Iterator[Finding]:
    """Apply the criterion."""
    deadline = task.deadline.within(task.deadline.remaining / 2)
    if found := find_certificate(criterion_named("hlp"), task.dag, deadline=deadline):
        yield Uninteresting(dict(found))
