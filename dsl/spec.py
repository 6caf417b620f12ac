"""What a spec holds beside its graph: questions, expectations and a distribution."""

from dataclasses import dataclass
from typing import NamedTuple

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import listed, quote
from gdag.errors import Place


class Independence(NamedTuple):
    """The statement that `x` and `y` are separated by `given`, once `deleted` is deleted."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()

    def __str__(self) -> str:
        parts = zip(("", " _||_ ", " | ", " deleting "), self, strict=True)
        return "".join(sign + listed(names, ", ") for sign, names in parts if names)


class Claim(NamedTuple):
    """A property of the graph, such as `interesting` or `proved "H(A) <= H(A,B)"`."""

    word: str
    argument: str | None = None

    def __str__(self) -> str:
        return self.word if self.argument is None else f"{self.word} {quote(self.argument)}"


class Question(NamedTuple):
    """A query, or with `expected` set, an expectation."""

    subject: Independence | Claim
    expected: bool | None
    place: Place


class Excerpt(NamedTuple):
    """Text that another reader parses, and where it starts."""

    text: str
    place: Place


@dataclass(frozen=True)
class Spec:
    """A parsed file. `unread` says what else it holds, such as "the probabilities"."""

    graph: Diagram
    questions: tuple[Question, ...] = ()
    distribution: Excerpt | None = None
    unread: tuple[str, ...] = ()
