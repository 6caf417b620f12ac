"""Proofs as people and certificates hold them.

A proof writes an inequality's larger side minus its smaller as a weighted sum of steps. Each
step is a term that cannot be negative, or one that the graph makes zero.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypedDict

from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import EntropyTerm, Inequality
from gdag.dsl.names import listed, spell
from gdag.dsl.values import spell_setting
from gdag.reasoner.display.blocks import Block, Table
from gdag.reasoner.entropy.markov import Triple, entropies
from gdag.reasoner.entropy.worlds import Worlds

_RIGHT_LESS_LEFT = "the right side minus the left"
_REASONS = {
    ("shannon", "I"): (">= 0", "information is not negative"),
    ("shannon", "H"): (">= 0", "entropy is not negative"),
    ("independence", "I"): ("= 0", "the graph makes them independent"),
}
_WORD = r'(?:"(?:[^"\\]|\\.)*"|[-\w.]+)'
# A node in a step, with the setting of a copy or the value at which it is held.
_NODE = re.compile(rf"({_WORD})(?:\[((?:{_WORD}={_WORD},?)+)\]|=({_WORD}))?")

NOTATION = "H is entropy and I is mutual information, in bits, given whatever follows a |."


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


def explain_sides(
    inequality: Inequality, proofs: Sequence[Steps], dag: GDAG | None = None
) -> Iterator[Block]:
    """Yield the proof of each direction of an inequality, and what its symbols mean."""
    sides = [_RIGHT_LESS_LEFT, "the left side minus the right"][inequality.relation == ">=" :]
    for steps, side, slack in zip(proofs, sides, inequality.slacks(), strict=False):
        constant = sum(weight for weight, term in slack if not term)
        yield from _table(steps, f"{side}, less {constant}," if constant else side)
    if proofs:
        yield from _legend([step for steps in proofs for step in steps], dag)
        yield from further_notation(term for term in inequality.terms if term.third)


def explain(steps: Steps) -> Iterator[Block]:
    """Yield a proof, with the reason for each step, and what its symbols mean."""
    yield from _table(steps, _RIGHT_LESS_LEFT)
    yield from _legend(steps, None)


def further_notation(terms: Iterable[EntropyTerm]) -> Iterator[Block]:
    """Yield the meaning of the first term of three sets, and of the first held node."""
    listing = list(terms)
    if term := next((term for term in listing if term.third), None):
        plain = term._replace(third=())
        within = plain._replace(given=term.third + term.given)
        yield f"{term} is {plain} - {within}, which can be negative."
    if term := next((term for term in listing if term.setting), None):
        yield _held(spell_setting(term.setting)[0])


def _held(assignment: str) -> str:
    return f"A term with {assignment} after its | is taken over the cases in which {assignment}."


def _table(steps: Steps, difference: str) -> Iterator[Block]:
    if not steps:
        yield f"Proof: {difference} cancels once it is written in joint entropies."
        return
    yield f"Proof: {difference} is the sum of these terms, so it is not negative."
    rows = []
    for weight, term, reason in steps:
        size = "" if abs(weight) == 1 else f"{abs(weight)} "
        rows.append([f"{'-' if weight < 0 else '+'} {size}{term}", *_REASONS[reason, term[0]]])
    yield Table(["term", "is", "because"], rows)


def _legend(steps: Sequence[Step], dag: GDAG | None) -> Iterator[Block]:
    # Each term starts with "H(" or "I(", which is no node.
    nodes = [node for step in steps for node in _NODE.findall(step.term[2:])]
    notes = [NOTATION]
    if held := next((f"{name}={value}" for name, _, value in nodes if value), None):
        notes.append(_held(held))
    if copy := next(((name, setting) for name, setting, _ in nodes if setting), None):
        name, setting = copy
        notes.append(
            f"{name}[{setting}] is the value that {name} would take, from the same hidden causes, "
            f"if {setting}."
        )
    if held or copy:
        notes.append("Fixing a node's value changes nothing but its descendants.")
    if dag is not None:
        used = {name for name, _, _ in nodes}
        for v in dag.latent:
            if (name := spell(dag.names[v])) in used:
                effects = listed(dag.named(dag.children[v]))
                notes.append(
                    f"{name} is a hidden cause of {effects}." if effects else f"{name} is hidden."
                )
    yield " ".join(notes)
