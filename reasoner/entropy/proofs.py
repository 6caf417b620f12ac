"""Proofs as people and certificates hold them.

A proof writes an inequality's larger side minus its smaller as a weighted sum of steps. Each
step is a term that cannot be negative, or one that the graph makes zero.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypedDict

from gdag.dsl.entropies import Inequality
from gdag.reasoner.display.blocks import Block, Table
from gdag.reasoner.entropy.markov import Triple, entropies
from gdag.reasoner.entropy.worlds import Worlds

_RIGHT_LESS_LEFT = "the right side minus the left"
_REASONS = {
    ("shannon", "I"): (">= 0", "information is not negative"),
    ("shannon", "H"): (">= 0", "entropy is not negative"),
    ("independence", "I"): ("= 0", "d-separation"),
}


class Step(NamedTuple):
    """A multiple of one term. `reason` is "shannon" or "independence"."""

    weight: Fraction
    term: str
    reason: str


Steps = tuple[Step, ...]


class StepJson(TypedDict):
    """A step as a certificate holds it."""

    weight: str
    term: str
    reason: str


class _Part(NamedTuple):
    triple: Triple
    weight: Fraction
    zero: bool
    entropies: dict[int, int]


def written(
    worlds: Worlds, weights: Mapping[Triple, Fraction], independences: Collection[Triple]
) -> Steps:
    """Return a derivation as steps, with as many joined by the chain rule as can be."""
    parts: list[_Part] = []
    for triple, weight in weights.items():
        part = _Part(triple, weight, triple in independences, entropies(*triple))
        while found := next(((p, j) for p in parts if (j := _joined(p, part))), None):
            parts.remove(found[0])
            part = found[1]
        parts += [part] if weight else []
    parts.sort(key=lambda p: (p.zero, sum(p.triple).bit_count(), p.triple))
    return tuple(
        Step(p.weight, worlds.write(*p.triple), "independence" if p.zero else "shannon")
        for p in parts
    )


def _joined(a: _Part, b: _Part) -> _Part | None:
    """Return two steps as one, if their sum is a single term whose sign is as evident."""
    if a.entropies.keys().isdisjoint(b.entropies) or abs(a.weight) != abs(b.weight):
        return None
    sign, both = 1 if a.weight == b.weight else -1, dict(a.entropies)
    for nodes, entry in b.entropies.items():
        if left := both.pop(nodes, 0) + sign * entry:
            both[nodes] = left
    if not 0 < len(both) <= 4:
        return None
    *inner, whole = sorted(both)
    if len(both) <= 2:
        given = inner[0] if inner else 0
        x, y = whole & ~given, 0
    else:
        given = inner[-2] & inner[-1]
        x, y = inner[-2] & ~given, inner[-1] & ~given
    term, zero = entropies(x, y, given), a.zero and b.zero
    for flip in (1, -1):
        if x and both == {nodes: flip * entry for nodes, entry in term.items()}:
            weight = flip * a.weight
            return _Part((x, y, given), weight, zero, term) if zero or weight > 0 else None
    return None


def to_json(steps: Iterable[Step]) -> list[StepJson]:
    """Return steps as a certificate holds them."""
    return [StepJson(weight=str(weight), term=term, reason=why) for weight, term, why in steps]


def from_json(steps: Iterable[StepJson]) -> Steps:
    """Undo `to_json`."""
    return tuple(Step(Fraction(s["weight"]), s["term"], s["reason"]) for s in steps)


def explain_sides(inequality: Inequality, proofs: Sequence[Steps]) -> Iterator[Block]:
    """Yield the proof of each direction of an inequality."""
    sides = [_RIGHT_LESS_LEFT, "the left side minus the right"][inequality.relation == ">=" :]
    for steps, side, slack in zip(proofs, sides, inequality.slacks(), strict=False):
        constant = sum(weight for weight, term in slack if not term)
        yield from explain(steps, f"{side}, less {constant}," if constant else side)


def explain(steps: Steps, difference: str = _RIGHT_LESS_LEFT) -> Iterator[Block]:
    """Yield a proof, with the reason for each step."""
    if not steps:
        yield f"Proof: {difference} cancels once it is written in joint entropies."
        return
    yield f"Proof: {difference} is the sum of these terms."
    rows = []
    for weight, term, reason in steps:
        size = "" if abs(weight) == 1 else f"{abs(weight)} "
        rows.append([f"{'-' if weight < 0 else '+'} {size}{term}", *_REASONS[reason, term[0]]])
    yield Table(["term", "is", "because"], rows)
    if any("=" in step.term for step in steps):
        note = (
            "Nodes that do not descend from a held node have the same entropies at all its values."
        )
        if any("[" in step.term for step in steps):
            note += " X[A=0] is a copy of X, drawn from the same hidden causes with A held at 0."
        yield note
