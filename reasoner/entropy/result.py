"""The answers of `prove` and `inequalities`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from shlex import quote
from typing import NamedTuple

from gdag.dsl.diagram import Diagram
from gdag.dsl.entropies import Inequality
from gdag.reasoner.core.result import FORMAT, Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Table
from gdag.reasoner.entropy import proofs

_ALIGNED = 72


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
        yield from proofs.explain_sides(self.inequality, self.steps, self.graph.dag)


class Constraint(NamedTuple):
    """A proved inequality. It is `causal` if the observed independences do not imply it.

    Those with one `group` are images of one another under the graph's symmetries.
    """

    inequality: Inequality
    causal: bool
    steps: proofs.Steps
    group: int = 0

    def __str__(self) -> str:
        return str(self.inequality)


@dataclass(frozen=True)
class Inequalities(Result):
    """Constraints that no others in the list imply. None means that the search gave up.

    They are `complete` if, with the `equations` of the observed independences, they imply all
    that Shannon's inequalities can show. `held` names the nodes that were fine-grained.
    """

    graph: Diagram
    inequalities: tuple[Constraint, ...] | None
    complete: bool = False
    equations: tuple[Inequality, ...] = ()
    held: tuple[str, ...] = ()

    @property
    def classes(self) -> list[list[Constraint]]:
        """The inequalities, grouped under the symmetries. Each class starts with its shortest."""
        return [list(group) for _, group in groupby(self.inequalities or (), lambda c: c.group)]

    def listing(self) -> str:
        """Return every inequality and equation on a line of its own."""
        warning = [] if self.complete else ["# The search was cut short, so there may be more."]
        return "\n".join([*warning, *map(str, (*(self.inequalities or ()), *self.equations))])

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
            {
                "inequality": str(c.inequality),
                "causal": c.causal,
                "latex": c.inequality.latex(),
                "class": c.group,
            }
            for c in found
        ]
        classes = [
            {"inequality": str(g[0]), "size": len(g), "causal": g[0].causal} for g in self.classes
        ]
        certificate = {"proofs": [proofs.to_json(c.steps) for c in found]}
        return {
            "format": FORMAT,
            "question": "inequalities",
            "inequalities": None if self.inequalities is None else listed,
            "classes": None if self.inequalities is None else classes,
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
            False: "These hold for every distribution that has the observed independences:",
        }
        for causal, title in titles.items():
            groups = [group for group in self.classes if group[0].causal == causal]
            if groups:
                yield title
                width = min(_ALIGNED, max(len(str(group[0])) for group in groups))
                yield Lines([_class_line(group, width) for group in groups])
        if self.equations:
            yield "The observed independences:"
            yield Lines([f"  {equation}" for equation in self.equations])
        if not self.complete:
            yield "The search was cut short, so there may be more or stronger ones; see --timeout."
        yield proofs.NOTATION
        terms = [term for c in self.inequalities for term in c.inequality.terms]
        yield from proofs.further_notation(terms)
        if len(self.classes) < len(self.inequalities):
            values = ", or rename the values after =" if self.held else ""
            yield (
                "The others in each class exchange nodes that play the same part in the "
                f"graph{values}. --all lists every one."
            )
        if not count:
            yield from self._further_searches()

    def _further_searches(self) -> Iterator[Block]:
        dag = self.graph.dag
        if not dag.latent:
            yield "The graph has no hidden cause, so its independences are all that it implies."
            return
        roots = [v for v in dag.observed if dag.children[v] and not dag.parents[v]]
        options = [f"--fine-grain {quote(name)}" for name in dag.named(roots)]
        yield "The graph may still forbid more than its independences do. These look further:"
        rows = [("--probabilities", "inequalities in probabilities, such as Bell's")]
        if len(roots) > len(self.held):
            rows.append((" ".join(options), "entropies at each value of a node without parents"))
        yield Table(("option", "lists"), rows)


def _class_line(group: list[Constraint], width: int) -> str:
    if len(group) == 1:
        return f"  {group[0]}"
    return f"  {group[0]!s:{width}}  (and {len(group) - 1} more like it)"
