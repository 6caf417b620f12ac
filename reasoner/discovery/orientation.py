"""Mark a skeleton's edges, by running the rules in `asp/discovery/` until nothing changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gdag.asp.rules import program
from gdag.deadline import Deadline
from gdag.reasoner.discovery.knowledge import Knowledge
from gdag.reasoner.discovery.skeleton import (
    Skeleton,
    Triple,
    Vote,
    atoms,
    derived,
    pair,
    unshielded,
)

End = tuple[int, int]
"""The end at the second node, of the edge from the first."""

# Each stage runs only when those before it find nothing.
_STAGES = {"ic-star": ["discovery/ic_star"], "fci": ["discovery/fci", "discovery/tails"]}


class Why(NamedTuple):
    """The rule that wants a mark, and the nodes that it matched."""

    rule: str
    nodes: tuple[int, ...]


@dataclass
class Marks:
    """The arrowheads and tails found so far. `refused` are those that clashed with others."""

    arrowheads: dict[End, Why] = field(default_factory=dict)
    tails: dict[End, Why] = field(default_factory=dict)
    refused: dict[tuple[str, End], Why] = field(default_factory=dict)
    votes: dict[Triple, Vote] = field(default_factory=dict)

    def facts(self) -> str:
        """Return the marks as `marks.lp` reads them."""
        disputed = {end for _, end in self.refused} - self.arrowheads.keys() - self.tails.keys()
        return (
            atoms("arrowhead", self.arrowheads)
            + atoms("directed", ((a, b) for b, a in self.tails))
            + atoms("disputed", sorted(disputed))
        )

    def size(self) -> int:
        """Return a number that grows whenever something is learnt."""
        return len(self.arrowheads) + len(self.tails) + len(self.refused) + len(self.votes)


def orient(
    skeleton: Skeleton, method: str, colliders: str, knowledge: Knowledge, deadline: Deadline
) -> Marks:
    """Return the marks of "ic-star" or "fci". Knowledge goes first, so it wins any conflict."""
    run = _Run(skeleton, colliders, deadline)
    stages = [(rules, "") for rules in _STAGES[method]]
    if knowledge.tier or knowledge.required:
        run.round("discovery/knowledge", knowledge.facts())
    if barred := sorted(arrow for arrow in knowledge.forbidden if pair(*arrow) in skeleton.edges):
        stages.insert(0, ("discovery/forbidden", atoms("forbidden", barred)))
        run.round(*stages[0])
    run.poll(unshielded(skeleton.edges, skeleton.untested, deadline))
    run.round("discovery/colliders")
    while any(run.round(*stage) for stage in stages):
        pass
    return run.marks


class _Run:
    def __init__(self, skeleton: Skeleton, colliders: str, deadline: Deadline) -> None:
        self.skeleton, self.colliders, self.deadline = skeleton, colliders, deadline
        self.marks = Marks()
        self.links = atoms("link", sorted(skeleton.edges))
        self.sides: dict[str | None, list[Triple]] = {"inside": [], "outside": [], None: []}

    def poll(self, triples: Iterable[Triple]) -> None:
        """Find out, for each triple, whether the separators of its ends hold its middle."""
        new = sorted({(min(a, c), b, max(a, c)) for a, b, c in triples} - self.marks.votes.keys())
        votes = dict(zip(new, self.skeleton.poll(new), strict=True))
        self.marks.votes.update(votes)
        for triple, vote in votes.items():
            self.sides[vote.side(self.colliders)].append(triple)

    def open_triples(self) -> str:
        """Return facts for the triples that still lack a mark at their middle."""
        marked = self.marks.arrowheads.keys() | self.marks.tails.keys()
        return "".join(
            atoms(side, (t for t in triples if not {t[:2], (t[2], t[1])} <= marked))
            for side, triples in self.sides.items()
            if side
        )

    def round(self, rules: str, facts: str = "") -> bool:
        """Apply some rules once, and return whether that changed anything."""
        marks, before = self.marks, self.marks.size()
        texts = program(rules), self.links, self.open_triples(), marks.facts(), facts
        found = derived(self.skeleton.edges, *texts, deadline=self.deadline)
        for kind, a, b, (rule, *nodes) in sorted(found["granted"]):
            marks.arrowheads.setdefault((a, b), Why(rule, tuple(nodes)))
            if kind == "directed":
                marks.tails.setdefault((b, a), Why(rule, tuple(nodes)))
        for kind, a, b, (rule, *nodes) in sorted(found["refused"]):
            key = ("tail", (b, a)) if kind == "directed" else ("arrowhead", (a, b))
            marks.refused.setdefault(key, Why(rule, tuple(nodes)))
        self.poll(found["asks"])
        return marks.size() > before
