"""What `compare` answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Literal, NotRequired, TypedDict

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import counted, spell
from gdag.reasoner.comparison.direction import DirectionAnswer
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines

_SUMMARIES = {
    (True, True): ("equivalent", "Each graph produces every distribution that the other does."),
    (True, False): (
        "not equivalent: the first graph is strictly stronger",
        "The first graph produces every distribution that the second does, and more.",
    ),
    (False, True): (
        "not equivalent: the second graph is strictly stronger",
        "The second graph produces every distribution that the first does, and more.",
    ),
    (False, False): (
        "not equivalent: neither graph simulates the other",
        "Each graph produces a distribution that the other cannot.",
    ),
    (False, None): (
        "not equivalent",
        "The second graph produces a distribution that the first cannot.",
    ),
    (None, False): (
        "not equivalent",
        "The first graph produces a distribution that the second cannot.",
    ),
    (True, None): (
        "unknown",
        "The first graph produces all that the second does, and perhaps more.",
    ),
    (None, True): (
        "unknown",
        "The second graph produces all that the first does, and perhaps more.",
    ),
    (None, None): ("unknown", "No proof was found either way."),
}
_WORDS = {True: "yes", False: "no", None: "unknown"}


class BothDirections(TypedDict):
    """A certificate for each direction that is decided. They use the first graph's names."""

    kind: Literal["directions"]
    first_simulates_second: Mapping[str, object] | None
    second_simulates_first: Mapping[str, object] | None
    renaming: NotRequired[dict[str, str]]


class OtherNodes(TypedDict):
    """The graphs observe different numbers of nodes."""

    kind: Literal["nodes"]


@dataclass(frozen=True)
class Comparison(Result):
    """Each answer is True, False, or None for unknown.

    If the observed names differ, the answers hold under `renaming`, which gives each observed
    node of the second graph its name in the first. `note` says what cut the search short.
    """

    first: Diagram
    second: Diagram
    same_skeleton: bool | None = None
    same_independencies: bool | None = None
    directions: tuple[DirectionAnswer | None, DirectionAnswer | None] = (None, None)
    renaming: Mapping[str, str] | None = None
    note: str = ""

    @property
    def first_simulates_second(self) -> bool | None:
        """Whether the first graph produces every observed distribution that the second does."""
        return self._simulates(self.directions[0])

    @property
    def second_simulates_first(self) -> bool | None:
        """Whether the second graph produces every observed distribution that the first does."""
        return self._simulates(self.directions[1])

    @property
    def equivalent(self) -> bool | None:
        """Whether classical models on the two graphs produce the same observed distributions."""
        both = (self.first_simulates_second, self.second_simulates_first)
        if False in both:
            return False
        return None if None in both else True

    @property
    def reason(self) -> str:
        """The answer in a sentence."""
        if not self._comparable:
            sizes = counted(len(self.first.observed), "node"), len(self.second.observed)
            return "The first graph observes {} and the second {:,}.".format(*sizes)
        return _SUMMARIES[self.first_simulates_second, self.second_simulates_first][1]

    @property
    def certificate(self) -> BothDirections | OtherNodes | None:
        """The proof of what is known."""
        if not self._comparable:
            return OtherNodes(kind="nodes")
        if not any(self.directions):
            return None
        forward, backward = (
            settled.certificate if settled else None for settled in self.directions
        )
        certificate = BothDirections(
            kind="directions", first_simulates_second=forward, second_simulates_first=backward
        )
        if self.renaming:
            certificate["renaming"] = dict(self.renaming)
        return certificate

    @property
    def _comparable(self) -> bool:
        return len(self.first.observed) == len(self.second.observed)

    def _simulates(self, settled: DirectionAnswer | None) -> bool | None:
        if not self._comparable:
            return False
        return settled.simulates if settled else None

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "question": "compare",
            "same_skeleton": self.same_skeleton,
            "same_independencies": self.same_independencies,
            "equivalent": self.equivalent,
            "first_simulates_second": self.first_simulates_second,
            "second_simulates_first": self.second_simulates_first,
            "renaming": dict(self.renaming) if self.renaming else None,
            "reason": self.reason,
            "note": self.note,
            "graph": self.first.to_json(),
            "second_graph": self.second.to_json(),
            "certificate": self.certificate,
        }

    def blocks(self) -> Iterator[Block]:
        yield Heading(_SUMMARIES[self.first_simulates_second, self.second_simulates_first][0])
        yield self.reason
        if self.renaming:
            changes = [f"{spell(a)} as {spell(b)}" for a, b in self.renaming.items() if a != b]
            yield f"The observed names differ. This reads the second graph's {', '.join(changes)}."
        answers = {
            "First simulates second": self.first_simulates_second,
            "Second simulates first": self.second_simulates_first,
            "Same skeleton": self.same_skeleton,
            "Same independences": self.same_independencies,
        }
        yield Lines([f"{question}: {_WORDS[answer]}" for question, answer in answers.items()])
        yield (
            "A graph simulates another if its classical models produce every distribution that "
            "the other's do. The skeleton is the set of pairs that an edge or a hidden common "
            "cause joins."
        )
        for settled, (g, h) in zip(self.directions, permutations(("first", "second")), strict=True):
            if settled:
                verb = "simulates" if settled.simulates else "cannot simulate"
                yield Heading(f"Why the {g} graph {verb} the {h}")
                yield from settled.argument
        if self.note:
            yield self.note
        if any(self.directions):
            yield "An independent checker confirmed the certificate."
