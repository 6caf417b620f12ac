"""In a graph that meets the HLP condition, the independences are all that there is to test."""

from collections.abc import Iterator
from dataclasses import dataclass

from gdag.asp.children import bounded
from gdag.asp.criterion import criterion_named
from gdag.reasoner.check.method import Finding, Method, Task
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.apply import find_certificate
from gdag.reasoner.criteria.kind import Certificate
from gdag.reasoner.display.blocks import Block


@dataclass(frozen=True)
class Uninteresting(Finding):
    """The criterion's certificate that C = I."""

    proves = True
    hlp: Certificate

    def certificate(self) -> Json:
        return {"kind": "hlp", "hlp": self.hlp}

    def blocks(self) -> Iterator[Block]:
        yield (
            "The graph meets the HLP condition, so every distribution with its independences is "
            "classical."
        )


def search(task: Task) -> Iterator[Finding]:
    """Apply the criterion. If it holds, no other method can refute the table."""
    deadline = task.deadline.within(task.deadline.remaining / 2)
    dag, criterion = task.dag, criterion_named("hlp")
    steps = len(dag.names) * (len(dag.edges) + dag.n_observed**2)
    if found := bounded(find_certificate, criterion, dag, "", deadline=deadline, steps=steps):
        task.possible.discard(False)
        if task.in_i and True in task.possible:
            yield Uninteresting(found)


METHOD = Method("hlp", (True, False), search)
