"""The answers of `prove` and `inequalities`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gdag.dsl.diagram import Diagram
from gdag.dsl.entropies import Inequality
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines
from gdag.reasoner.entropy import proofs


@dataclass(frozen=True)
class Proof(Result):
    """`proved` is False if Shannon's inequalities do not suffice, and None if that is unknown.

    `steps` holds one proof, or two for an equation. An unknown answer is `inexact` if floating
    point ran out, and not time.
    """

    graph: Diagram
    inequality: Inequality
    proved: bool | None
    steps: tuple[proofs.Steps, ...] = ()
    inexact: bool = False

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "question": "prove",
            "proved": self.proved,
            "inequality": str(self.inequality),
            "graph": self.graph.to_json(),
            "certificate": {"proofs": list(map(proofs.to_json, self.steps))}
            if self.proved
            else None,
        }

    def blocks(self) -> Iterator[Block]:
        word = {True: "proved", False: "not proved", None: "unknown"}[self.proved]
        yield Heading(f"{word}: {self.inequality}")
        if self.inexact:
            yield "Floating point could not settle it. Try coefficients that are closer in size."
        elif self.proved is None:
            yield "The search ran out of time; raise --timeout."
        elif not self.proved:
            yield (
                "No proof was found from Shannon's inequalities and the graph's independences. "
                "That does not make it false."
            )
        yield from proofs.explain_sides(self.inequality, self.steps)


class Constraint(NamedTuple):
    """A proved inequality. It is `causal` if the observed independences do not imply it."""

    inequality: Inequality
    causal: bool
    steps: proofs.Steps


@dataclass(frozen=True)
class Inequalities(Result):
    """Constraints that no others in the list imply. None means that the search gave up.

    They are `complete` if, with the `equations` of the observed independences, they imply all
    that Shannon's inequalities can show.
    """

    graph: Diagram
    inequalities: tuple[Constraint, ...] | None
    complete: bool = False
    equations: tuple[Inequality, ...] = ()

    def latex(self) -> str:
        """Return the list as an amsmath environment, with a star on each causal inequality."""
        rows = [
            f"& {c.inequality.latex()}" + (r" \tag{$*$}" if c.causal else "")
            for c in self.inequalities or ()
        ]
        rows += [f"& {equation.latex()}" for equation in self.equations]
        warning = "" if self.complete else "% The search was cut short, so there may be more.\n"
        return warning + "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def to_json(self) -> Json:
        found = self.inequalities or ()
        listed = [
            {"inequality": str(c.inequality), "causal": c.causal, "latex": c.inequality.latex()}
            for c in found
        ]
        certificate = {"proofs": [proofs.to_json(c.steps) for c in found]}
        return {
            "format": FORMAT,
            "question": "inequalities",
            "inequalities": None if self.inequalities is None else listed,
            "equations": list(map(str, self.equations)),
            "complete": self.complete,
            "graph": self.graph.to_json(),
            "certificate": None if self.inequalities is None else certificate,
        }

    def blocks(self) -> Iterator[Block]:
        if self.inequalities is None:
            yield Heading("unknown: the search was cut short; try a longer --timeout")
            return
        count = sum(c.causal for c in self.inequalities)
        yield Heading(f"inequalities: {len(self.inequalities)}, beyond the independences: {count}")
        titles = {
            True: "These do not follow from the observed independences:",
            False: "These hold for every distribution in I:",
        }
        for causal, title in titles.items():
            if lines := [f"  {c.inequality}" for c in self.inequalities if c.causal == causal]:
                yield title
                yield Lines(lines)
        if self.equations:
            yield "The observed independences:"
            yield Lines([f"  {equation}" for equation in self.equations])
        if not self.complete:
            yield "The search was cut short, so there may be more or stronger ones; see --timeout."
