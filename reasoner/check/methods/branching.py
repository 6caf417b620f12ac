"""Refute a district with two sources by branch and bound."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gdag.dsl.names import counted, listed
from gdag.errors import Inexact, TooLarge
from gdag.reasoner.check.method import Finding, Method, Task
from gdag.reasoner.core.result import Json
from gdag.reasoner.display.blocks import Block

if TYPE_CHECKING:
    from gdag.reasoner.linear.certificates import TreeJson


@dataclass(frozen=True)
class Exhausted(Finding):
    """Cases that cover all classical models, each with an inequality that the table breaks."""

    proves = False
    body: "TreeJson"

    def certificate(self) -> Json:
        return {"kind": "branching", **self.body}

    def blocks(self) -> Iterator[Block]:
        nodes = list(dict.fromkeys(variable["node"] for variable in self.body["side"]))
        cases = sum(isinstance(step, list) for step in self.body["tree"])
        first, second = (
            listed(s) for s in self.body["sources"] if self.body["events"][0]["outcome"].keys() & s
        )
        yield (
            f"The table has no model in which the hidden cause of {first} is independent of that "
            f"of {second}. The proof has {counted(cases, 'case')}, by how likely each way of "
            f"responding is for {listed(nodes)}. In each case all models obey a linear inequality "
            "that the table violates; --json prints them."
        )


def search(task: Task) -> Iterator[Finding | None]:
    """Branch on each district that is small enough."""
    from gdag.reasoner.linear.branching import Branching, can_branch
    from gdag.reasoner.linear.certificates import tree_json

    for district in task.districts.unsettled():
        with suppress(TooLarge, Inexact):
            if len(district.sources) != 2 or not can_branch(district.responses):
                continue
            branching = Branching(district.responses)
            for tree in branching.search():
                if tree:
                    yield Exhausted(tree_json(branching, tree))
                yield None
                if district.settled:
                    break


METHOD = Method("branching", (False,), search)
