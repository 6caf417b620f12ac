"""What a method of `check` is given, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import Inequality
from gdag.reasoner.core.result import Json
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.display.blocks import Block
from gdag.reasoner.entropy.comparisons import Sides

if TYPE_CHECKING:
    from gdag.reasoner.linear.districts import Districts


@dataclass
class Task:
    """A table that breaks none of the graph's independences, and any inequality that it breaks.

    `in_i` is whether it obeys them exactly. `possible` holds the values of `in_C` that may still
    be proved, and `report` tells a waiting user what is being tried. Once a complete method has
    run, the others need not be `thorough`.
    """

    dag: GDAG
    table: Distribution
    in_i: bool
    asked: tuple[Inequality, Sides] | None
    deadline: Deadline
    possible: set[bool]
    report: Callable[[str], None]
    thorough: bool = True
    cleanup: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def districts(self) -> "Districts":
        """What the methods in probabilities share: each district's programs and its model."""
        from gdag.reasoner.linear.districts import Districts, libraries

        self.cleanup.enter_context(libraries().limit(limits=1, user_api="blas"))
        return Districts(self.dag, self.table, self.deadline)


class Finding(ABC):
    """What a method found. Its class declares the value of `in_C` that it proves, if any."""

    proves: ClassVar[bool | None] = None
    unit: ClassVar[str] = "bits"

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Yield the argument as a person reads it."""

    def certificate(self) -> Json | None:
        """Return the proof, with the "kind" by which the checker knows it."""
        return None

    def keys(self) -> Json:
        """Return what it adds to the JSON of the answer."""
        return {}

    @property
    def comparison(self) -> Sides | None:
        """The inequality that it rests on, if any, with its sides in its `unit`."""
        return None

    def latex(self) -> str | None:
        """Return that inequality for LaTeX's math mode."""
        return None


@dataclass(frozen=True)
class Note(Finding):
    """A remark that is shown if the question stays open."""

    text: str

    def blocks(self) -> Iterator[Block]:
        yield self.text


def gave_up(stop: Exception) -> Note:
    """Return the remark on a size limit or a numerical failure."""
    return Note(f"One method gave up: {str(stop) or 'floating point was not precise enough'}.")


class Method(NamedTuple):
    """A search, and the values of `in_C` that it can prove or rule out.

    The search yields its findings, and None at the end of each turn.
    """

    name: str
    concerns: tuple[bool, ...]
    search: Callable[[Task], Iterator[Finding | None]]
