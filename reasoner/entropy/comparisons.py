"""How a distribution fares in an inequality, as certificates and people read it."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict, cast

from gdag.reasoner.display.blocks import Block, Lines
from gdag.reasoner.entropy import proofs


class Sides(NamedTuple):
    """The two sides of an inequality.

    `violated` is None if the excess is within `margin`, which is how much of it rounding or
    sampling could account for. `p` bounds a sample's p-value. `noise` is a share of white
    noise that a violation survives.
    """

    inequality: str
    lhs: float
    rhs: float
    violated: bool | None
    margin: float = 0.0
    p: float | None = None
    noise: float | None = None


class SidesJson(TypedDict):
    """The same as certificates hold it, in entropies or in probabilities."""

    inequality: str
    lhs: float
    rhs: float
    violated: bool | None
    margin: float
    p: float | None
    noise: float | None


class ViolationJson(SidesJson):
    """A comparison, and the proof of each direction of its inequality."""

    proofs: list[list[proofs.StepJson]]


class Violation(NamedTuple):
    """A proved inequality, and how the distribution fares in it."""

    comparison: Sides
    steps: tuple[proofs.Steps, ...]

    def to_json(self) -> ViolationJson:
        """Return what a certificate holds."""
        steps = list(map(proofs.to_json, self.steps))
        return cast(ViolationJson, self.comparison._asdict() | {"proofs": steps})


def describe(comparison: Sides) -> Iterator[Block]:
    """Yield an inequality, its two sides, and how safe a violation is."""
    text, lhs, rhs, violated, margin, p, noise = comparison
    yield Lines([f"  {text}"])
    sides = f"The left side is {lhs:.6g} and the right side {rhs:.6g}, in bits"
    words = [f"{sides}, so it holds." if violated is False else f"{sides}."]
    if margin:
        cause = "Rounding" if p is None else "Sampling"
        bound = "" if p is None or p == 1 else f" (p <= {p:g})"
        verdict = "so it is violated" if violated else "so this shows no violation"
        words.append(f"{cause} could account for {margin:.2g} of the difference, {verdict}{bound}.")
    if noise is not None:
        share = f"{noise:.2%}" if noise else "under 0.01%"
        words.append(f"The violation survives {share} white noise.")
    yield " ".join(words)
