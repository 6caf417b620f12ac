"""What a method of `check` is given, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import Inequality
from gdag.reasoner.core.result import Json
from gdag.reasoner.data.distribution import Distribution
from gdag.reasoner.display.blocks import Block
from gdag.reasoner.entropy.comparisons import Comparison


class Task(NamedTuple):
    """A table that breaks none of the graph's independences, and any inequality that it breaks."""

    dag: GDAG
    table: Distribution
    asked: tuple[Inequality, Comparison] | None
    deadline: Deadline


class Finding(ABC):
    """What a method found. Its class declares the value of `in_C` that it proves, if any."""

    proves: ClassVar[bool | None] = None

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Yield the argument as a person reads it."""

    def certificate(self) -> Json | None:
        """Return the proof, with the "kind" by which the checker knows it."""
        return None

    @property
    def comparison(self) -> Comparison | None:
        """The inequality that it rests on, if any."""
        return None


@dataclass(frozen=True)
class Note(Finding):
    """A remark that is shown if the question stays open."""

    text: str

    def blocks(self) -> Iterator[Block]:
        yield self.text


Method = Callable[[Task], Iterator[Finding | None]]
"""A generator of findings. It yields None to let other methods have a turn."""
