"""The answers of `ask` and of the rule test, and how they read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gdag.asp.criterion import Criterion
from gdag.dsl.dag import GDAG
from gdag.dsl.names import counted
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Picture, Table
from gdag.reasoner.structure.graph import Graph
from gdag.reasoner.user_rules.answers import Stop
from gdag.reasoner.user_rules.blame import suspect
from gdag.reasoner.user_rules.load import UserCriterion
from gdag.reasoner.user_rules.terms import ShownValue, Term, to_json, to_text

_OPPOSITE = {"interesting": "uninteresting", "uninteresting": "interesting"}


@dataclass(frozen=True)
class Answers(Result):
    """What each model shows, smallest first. `stopped` says why there may be more."""

    answers: tuple[tuple[ShownValue, ...], ...]
    stopped: Stop = None
    note: str = ""

    @property
    def complete(self) -> bool:
        """Whether these are all the answers."""
        return self.stopped is None

    @property
    def satisfiable(self) -> bool | None:
        """Whether there is an answer, or None if time ran out before one was found."""
        return True if self.answers else False if self.complete else None

    def to_json(self) -> Json:
        known = {value: to_json(value) for value in set().union(*self.answers)}
        return {
            "satisfiable": self.satisfiable,
            "complete": self.complete,
            "stopped": self.stopped,
            "note": self.note,
            "answers": [[known[value] for value in answer] for answer in self.answers],
        }

    def blocks(self) -> Iterator[Block]:
        count = len(self.answers)
        title = counted(count, "answer") if count else "no answer"
        if self.stopped == "limit":
            title = f"{title}, and there are more; --limit 0 lists them all"
        elif self.stopped:
            title = f"{title} before time ran out" if count else "unknown: time ran out"
        yield Heading(title)
        words = {value: to_text(value) for value in set().union(*self.answers)}
        if count == 1 and any(isinstance(value, Term | frozenset) for value in words):
            yield Lines([words[value] for value in self.answers[0]])
        elif count:
            yield Lines(["{" + ", ".join([words[v] for v in each]) + "}" for each in self.answers])
        if self.note:
            yield Lines([self.note])


class ShownGraph(NamedTuple):
    """A graph to show, and why: the criterion that refutes the rule, or the checker's words."""

    dag: GDAG
    reason: str = ""


@dataclass
class Score:
    """Counts of "graphs", "verified", "claimed", "new" and "new verified", and first cases."""

    counts: Counter[str] = field(default_factory=Counter)
    counterexample: ShownGraph | None = None
    unverified: ShownGraph | None = None
    new: ShownGraph | None = None

    def add(self, later: "Score") -> None:
        """Count a later stage too."""
        self.counts += later.counts
        self.counterexample = self.counterexample or later.counterexample
        self.unverified = self.unverified or later.unverified
        self.new = self.new or later.new


class Example(NamedTuple):
    """One entry of `fires_on` or `silent_on`, and what happened."""

    graph: str
    should_fire: bool
    fired: bool


@dataclass(frozen=True)
class Trial(Result):
    """The outcome of the rule test. `complete` is false if time ran out."""

    criterion: Criterion
    examples: tuple[Example, ...]
    score: Score
    complete: bool
    scope: str

    @property
    def passed(self) -> bool | None:
        """Whether the rule passed, or None if time ran out before any fault was found."""
        if self.score.counterexample or any(e.fired != e.should_fire for e in self.examples):
            return False
        return True if self.complete else None

    @property
    def counterexample(self) -> Graph | None:
        """A smallest graph of the sweep on which the rule gives the wrong verdict."""
        return _graph(self.score.counterexample)

    @property
    def exit_status(self) -> int:
        return int(self.passed is False)

    def to_json(self) -> Json:
        score = self.score
        cases = {
            "counterexample": score.counterexample,
            "first_unverified": score.unverified,
            "first_new": score.new,
        }
        counts = ("graphs", "verified", "claimed", "new", "new verified")
        return {
            "criterion": self.criterion.name,
            "passed": self.passed,
            "complete": self.complete,
            "examples": [example._asdict() for example in self.examples],
            **{key.replace(" ", "_"): score.counts[key] for key in counts},
            **{key: case and str(_graph(case)) for key, case in cases.items()},
        }

    def blocks(self) -> Iterator[Block]:
        word = {True: "passed", False: "FAILED", None: "unknown, time ran out"}[self.passed]
        yield Heading(f"{self.criterion.name}: {'REFUTED' if self.counterexample else word}")
        for graph, should_fire, fired in self.examples:
            if fired != should_fire:
                key, did = ("fires_on", "is silent") if should_fire else ("silent_on", "fires")
                yield f"The header lists {graph} under {key}, but the rule {did} on it."
        if (case := self.score.counterexample) and (wrong := self.counterexample):
            truth = _OPPOSITE[self.criterion.proves]
            yield (
                f"The rule calls this graph {self.criterion.proves}, but the {case.reason} "
                f"criterion proves it {truth}. The sweep has no smaller counterexample."
            )
            yield Lines([*wrong.to_dsl().splitlines(), f"expect {truth}"])
            yield Picture(wrong)
        else:
            yield from self._counts()
        if not self.complete and isinstance(self.criterion, UserCriterion):
            yield Lines([suspect(self.criterion.rules)])

    def _counts(self) -> Iterator[Block]:
        counts = self.score.counts
        scope = self.scope if self.complete else "as far as the sweep got; raise --timeout"
        yield f"No counterexample among {counts['graphs']:,} graphs: {scope}."
        new = "not decided by the built-in graphical criteria"
        rows = [
            ("the rule fires", counts["verified"], counts["claimed"]),
            (new, counts["new verified"], counts["new claimed"]),
        ]
        yield Table(("graphs", "verified", "only claimed"), rows)
        if case := self.score.unverified:
            yield f"The first verdict that is not verified, since {case.reason}:"
            yield Lines(str(_graph(case)).splitlines())
        if self.score.new:
            yield "The first graph that only this rule decides:"
            yield Lines(str(_graph(self.score.new)).splitlines())


def _graph(case: ShownGraph | None) -> Graph | None:
    return Graph.from_dag(case.dag) if case else None
