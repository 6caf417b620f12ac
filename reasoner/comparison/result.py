"""What `compare` answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gdag.dsl.diagram import Diagram
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines

SIDES = ("first", "second")


@dataclass(frozen=True)
class Comparison(Result):
    """Each answer is True, False, or None for unknown. `equivalent` rests on the certificate."""

    first: Diagram
    second: Diagram
    same_skeleton: bool | None = None
    same_independencies: bool | None = None
    equivalent: bool | None = None
    reason: str = "No proof was found either way."
    certificate: Mapping[str, object] | None = None
    steps: Sequence[str] = ()

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "question": "compare",
            "same_skeleton": self.same_skeleton,
            "same_independencies": self.same_independencies,
            "equivalent": self.equivalent,
            "reason": self.reason,
            "graph": self.first.to_json(),
            "second_graph": self.second.to_json(),
            "certificate": self.certificate,
        }

    def blocks(self) -> Iterator[Block]:
        headings = {True: "equivalent", False: "not equivalent", None: "unknown"}
        yield Heading(headings[self.equivalent])
        yield self.reason
        if self.steps:
            yield Lines(self.steps)
        words = {True: "yes", False: "no", None: "unknown"}
        same = {"skeleton": self.same_skeleton, "independences": self.same_independencies}
        yield Lines([f"Same {what}: {words[answer]}" for what, answer in same.items()])
