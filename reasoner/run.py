"""Answer the queries in a spec, and check its expectations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.spec import Claim, Independence, Question, Spec
from gdag.errors import GdagError, InputError, Place, suggestion
from gdag.files import StrPath
from gdag.reasoner.classification.classify import classify
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Table
from gdag.reasoner.structure.graph import Graph, load_spec
from gdag.reasoner.structure.separation import separated

_VERDICTS = ("interesting", "uninteresting", "unknown")
_WORDS = (*_VERDICTS, "verdict", "moral", "classical", "proved")


class Answer(NamedTuple):
    """One question's answer. `holds` is None for unknown, and `met` is None for a plain query."""

    line: int | None
    question: str
    holds: bool | None
    answer: str
    met: bool | None


@dataclass(frozen=True)
class Run(Result):
    """The answers to a spec's questions, in their order."""

    answers: tuple[Answer, ...]

    @property
    def passed(self) -> bool:
        """Whether every expectation is met. An unknown answer meets only `expect unknown`."""
        return all(answer.met is not False for answer in self.answers)

    @property
    def exit_status(self) -> int:
        return 0 if self.passed else 1

    def to_json(self) -> Json:
        return {"passed": self.passed, "answers": [answer._asdict() for answer in self.answers]}

    def blocks(self) -> Iterator[Block]:
        marks = {True: "ok", False: "FAILED", None: ""}
        rows = [(a.line or "", a.question, a.answer, marks[a.met]) for a in self.answers]
        yield Table(("line", "question", "answer", ""), rows)
        if checked := [answer.met for answer in self.answers if answer.met is not None]:
            yield Heading(f"Expectations met: {sum(checked)} of {len(checked)}")


def run(spec: StrPath, *, timeout: float = DEFAULT_TIMEOUT) -> Run:
    """Answer the questions in a file or a bundled model. One without any is classified."""
    loaded = load_spec(spec)
    answer = _answerer(loaded, Deadline(timeout))
    answers = []
    default = Question(Claim("verdict"), None, Place(""))
    for subject, expected, place in loaded.questions or [default]:
        try:
            holds, text = answer(subject)
        except GdagError as error:
            if error.place or not loaded.questions:
                raise
            raise type(error)(str(error), place) from None
        if expected is not None and subject == Claim("verdict"):
            raise InputError("say which: expect interesting, uninteresting or unknown", place)
        asked = {None: "", True: "expect ", False: "expect not "}[expected] + str(subject)
        met = None if expected is None else holds == expected
        answers.append(Answer(place.line, asked, holds, text, met))
    return Run(tuple(answers))


def _answerer(
    spec: Spec, deadline: Deadline
) -> Callable[[Independence | Claim], tuple[bool | None, str]]:
    graph = Graph.of(spec.graph)
    classified = cache(lambda: classify(graph, timeout=deadline.remaining))

    def answer(subject: Independence | Claim) -> tuple[bool | None, str]:
        if isinstance(subject, Independence):
            found = separated(graph, *subject)
            return found.separated, "separated" if found else f"connected: {found.path_text}"
        word, argument = subject
        if word not in _WORDS:
            hint = suggestion(word, _WORDS) or f"; use one of {', '.join(_WORDS)}"
            raise InputError(f"a spec cannot ask for {word}{hint}")
        if (word == "proved") != (argument is not None):
            raise InputError('only proved takes text in quotes, as in proved "I(A:B) <= H(A)"')
        if argument is not None:
            from gdag.reasoner.entropy.prove import prove

            return _worded(prove(graph, argument, timeout=deadline.remaining).proved, word)
        if word == "moral":
            from gdag.reasoner.morality.moral import moral

            return _worded(moral(graph, timeout=deadline.remaining).moral, word)
        if word == "classical":
            if spec.distribution is None:
                raise InputError("the spec has no distribution { ... } to check")
            from gdag.reasoner.check.check import check

            return _worded(check(graph, spec.distribution, timeout=deadline.remaining).in_C, word)
        result = classified()
        undecided = word == "verdict" or result.verdict == "unknown" != word
        text = f"{result.verdict} ({result.criterion})" if result.criterion else result.verdict
        return None if undecided else result.verdict == word, text

    return answer


def _worded(holds: bool | None, word: str) -> tuple[bool | None, str]:
    return holds, {True: word, False: f"not {word}", None: "unknown"}[holds]
