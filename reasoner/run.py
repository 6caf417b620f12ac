"""Answer the queries in a spec, and check its expectations."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gdag.deadline import DEFAULT_TIMEOUT, Deadline
from gdag.dsl.names import listed
from gdag.dsl.spec import Claim, Independence, Question, Spec
from gdag.errors import GdagError, InputError, Place, Undecided, suggestion
from gdag.files import StrPath
from gdag.reasoner.classification.classify import classify
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Table
from gdag.reasoner.quantum.gap import gap
from gdag.reasoner.structure.graph import Graph, load_spec
from gdag.reasoner.structure.queries import NumberedQuery, numbered
from gdag.reasoner.structure.separation import adjusted_not_given, separation
from gdag.reasoner.structure.walks import answer_queries

_VERDICTS = ("interesting", "uninteresting", "unknown")
_WORDS = (*_VERDICTS, "verdict", "gap", "moral", "classical", "proved")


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
    deadline, loaded = Deadline(timeout), load_spec(spec)
    graph = Graph.of(loaded.graph)
    questions = loaded.questions or [Question(Claim("verdict"), None, Place(""))]
    queries: dict[int, NumberedQuery] = {}
    for k, (subject, expected, place) in enumerate(questions):
        if expected is not None and subject == Claim("verdict"):
            raise InputError("say which: expect interesting, uninteresting or unknown", place)
        if isinstance(subject, Independence):
            with _located(place):
                queries[k] = numbered(graph.separation_dag, subject)
    # The separations are decided together and first. Their paths get what time is left.
    separates: dict[int, bool] = {}
    if queries:
        with suppress(Undecided):
            verdicts = answer_queries(graph.separation_dag, queries.values(), deadline)
            separates = dict(zip(queries, verdicts, strict=True))
    answer, found = _answerer(loaded, graph, deadline), {}
    for k, (subject, _, place) in enumerate(questions):
        if isinstance(subject, Claim):
            with _located(place if loaded.questions else None):
                found[k] = answer(subject)
    answers, adjusted = [], graph.flagged("adjusted")
    for k, (subject, expected, place) in enumerate(questions):
        holds, text = found.get(k) or _separation(
            graph, adjusted, queries[k], separates.get(k), deadline
        )
        asked = {None: "", True: "expect ", False: "expect not "}[expected] + str(subject)
        met = None if expected is None else holds == expected
        answers.append(Answer(place.line, asked, holds, text, met))
    return Run(tuple(answers))


@contextmanager
def _located(place: Place | None) -> Iterator[None]:
    try:
        yield
    except GdagError as error:
        if error.place or place is None:
            raise
        raise type(error)(str(error), place) from None


def _separation(
    graph: Graph,
    adjusted: Sequence[str],
    query: NumberedQuery,
    holds: bool | None,
    deadline: Deadline,
) -> tuple[bool | None, str]:
    if holds is None:
        return None, "unknown"
    text = "separated" if holds else "connected"
    if deadline.remaining and (not holds or query.deleted):
        with suppress(Undecided):
            found = separation(graph, query, deadline)
            if not holds:
                text += f": {found.path_text}"
            if found.below_deleted:
                text += f" (given, but below a deleted node: {listed(found.below_deleted)})"
    if names := adjusted_not_given(adjusted, graph.separation_dag, query):
        text += f" (adjusted, but not given: {listed(names)})"
    return holds, text


def _answerer(
    spec: Spec, graph: Graph, deadline: Deadline
) -> Callable[[Claim], tuple[bool | None, str]]:
    classified = cache(lambda: classify(graph, timeout=deadline.remaining))

    def answer(subject: Claim) -> tuple[bool | None, str]:
        word, argument = subject
        if word not in _WORDS:
            hint = suggestion(word, _WORDS) or f"; use one of {', '.join(_WORDS)}"
            raise InputError(f"a spec cannot ask for {word}{hint}")
        if (word == "proved") != (argument is not None):
            raise InputError('only proved takes text in quotes, as in proved "I(A:B) <= H(A)"')
        if argument is not None:
            from gdag.reasoner.entropy.prove import prove

            return _worded(prove(graph, argument, timeout=deadline.remaining).proved, word)
        if word == "gap":
            found = gap(graph, timeout=deadline.remaining)
            wording = {True: f"gap ({found.criterion})", False: "no gap", None: "unknown"}
            return found.gap, wording[found.gap]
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
