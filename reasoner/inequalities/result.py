"""The answer of `inequalities --probabilities`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

from gdag.dsl.diagram import Diagram
from gdag.dsl.names import counted, listed, spell
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines

if TYPE_CHECKING:
    from gdag.reasoner.linear.writing import Written

_SHOWN = 20


class ListedClass(NamedTuple):
    """One of `size` facets that differ by relabelling. `usual` is its form in correlators."""

    inequality: str
    latex: str
    size: int
    name: str | None = None
    usual: "Written | None" = None

    @property
    def trivial(self) -> bool:
        """Whether it says only that a probability is not negative."""
        return self.name == "positivity"

    def __str__(self) -> str:
        return self.inequality


class Equality(NamedTuple):
    """The `factor`, summed over some nodes, is the same at all values of some others."""

    factor: str
    summed: tuple[str, ...]
    independent_of: tuple[str, ...]

    def __str__(self) -> str:
        others = listed(self.independent_of, " or ")
        return f"the sum over {listed(self.summed)} of {self.factor} does not depend on {others}"


class StrategiesCertificate(TypedDict):
    """The checker tries each inequality, as it is written, on every deterministic strategy."""

    kind: Literal["strategies"]


@dataclass(frozen=True)
class Facets(Result):
    """The facets of the classical distributions, when each node has so many `values`.

    `stopped` says why the search ended early, if it did. There may then be more `classes`.
    """

    graph: Diagram
    values: Mapping[str, int]
    classes: tuple[ListedClass, ...]
    equalities: tuple[Equality, ...]
    stopped: str | None

    @property
    def complete(self) -> bool:
        """Whether every class is listed."""
        return self.stopped is None

    @property
    def at_least(self) -> int:
        """The number of facets in the classes that are listed."""
        return sum(entry.size for entry in self.classes)

    @property
    def facets(self) -> int | None:
        """The number of facets, positivity included, or None if that is unknown."""
        return self.at_least if self.complete else None

    def listing(self) -> str:
        """Return one inequality of each class on a line of its own."""
        warning = [] if self.complete else [f"# There may be more: {self.stopped}."]
        return "\n".join([*warning, *map(str, self.classes)])

    def latex(self) -> str:
        """Return one inequality of each class in an amsmath environment, with the class's size."""
        rows = [f"& {c.usual.latex if c.usual else c.latex} && ({c.size})" for c in self.classes]
        warning = "" if self.complete else "% The search was cut short, so there may be more.\n"
        return warning + "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def to_json(self) -> Json:
        classes = [c._asdict() | {"usual": c.usual.text if c.usual else None} for c in self.classes]
        equalities = [
            {"factor": factor, "summed": list(summed), "independent_of": list(others)}
            for factor, summed, others in self.equalities
        ]
        certified = self.complete or self.classes
        return {
            "format": FORMAT,
            "question": "facets",
            "facets": self.facets,
            "at_least": self.at_least,
            "complete": self.complete,
            "classes": classes,
            "equalities": equalities,
            "values": dict(self.values),
            "graph": self.graph.to_json(),
            "certificate": StrategiesCertificate(kind="strategies") if certified else None,
        }

    def blocks(self) -> Iterator[Block]:
        if not self.classes:
            if self.stopped:
                yield Heading(f"unknown: {self.stopped}")
            else:
                yield Heading("inequalities in probabilities: 0")
                yield "No hidden cause is common to two observed nodes."
            return
        amount = f"{self.at_least:,}, in {len(self.classes):,} "
        amount += "class" if len(self.classes) == 1 else "classes"
        if self.stopped:
            yield Heading(f"inequalities in probabilities: unknown, but at least {amount}")
        else:
            yield Heading(f"inequalities in probabilities: {amount}")
        yield (
            f"{self._values_in_words()} Every classical model obeys these. One of each class is "
            "shown; the others come from it by renaming values and exchanging nodes."
        )
        shown = self.classes[:_SHOWN]
        for number, entry in enumerate(shown, 1):
            title = f"The {entry.name} inequality" if entry.name else f"Class {number}"
            if entry.trivial:
                title = "No probability is negative"
            lines = [f"{title} ({counted(entry.size, 'version')}):"]
            if entry.usual:
                lines += [f"  {entry.usual.text}", "or, in probabilities,"]
            yield Lines([*lines, f"  {entry}"])
            if entry.usual:
                yield entry.usual.legend
        if len(shown) < len(self.classes):
            yield f"--all and --json list the other {len(self.classes) - len(shown):,} classes too."
        if self.equalities:
            yield "Every model also obeys these equalities:"
            yield Lines([f"  {equality}" for equality in self.equalities])
        if self.stopped:
            yield f"There may be more: {self.stopped}."
        else:
            yield (
                "The list is complete: a distribution with no probability of 0 is classical "
                "exactly when it obeys all this and the graph's independences."
            )
        yield "The independent checker confirmed that each one holds and could not be tighter."

    def _values_in_words(self) -> str:
        others = [f"{spell(name)} has {n}" for name, n in self.values.items() if n != 2]
        if not others:
            return "Each node has 2 values (see --values)."
        rest = ", and each other node 2" if len(others) < len(self.values) else ""
        return f"Numbers of values: {', '.join(others)}{rest}."
