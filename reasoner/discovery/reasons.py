"""Say in words why a mark is there, and where the tests disagree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gdag.dsl.names import spell
from gdag.reasoner.discovery.orientation import Marks, Why
from gdag.reasoner.discovery.skeleton import Skeleton, Triple, pair

_WORDS = {
    "collider": "{1} joins {0} and {2}, and {vote}",
    "noncollider": "{1} joins {0} and {2}, is no cause of {0}, and {vote}",
    "marked_path": "a path of -> edges leads from {0} to {1}",
    "chain": "if {2} caused {0}, the marks from {0} through {1} to {2} would be false",
    "kite": "{3} causes {0} or {2}, and {1} causes neither",
    "discriminated": "a path of colliders leads from {0} through {1} to {2}, which {vote}",
    "transitive": "{0} causes {1}, which causes {2}",
    "either_way": "{1} causes {0} or {2}, and either way it causes {3}",
    "required": "{0} -> {1} is required",
    "tier": "{0} comes before {1}",
    "forbidden": "{0} -> {1} is forbidden, and no other way leads from {0} to {1}",
}


class Mark(NamedTuple):
    """An "arrowhead" or a "tail" `at` one end of the edge to `other`, and its rule."""

    mark: str
    at: str
    other: str
    rule: str
    reason: str


def explained(names: Sequence[str], marks: Marks) -> Iterator[Mark]:
    """Yield every mark with its reason."""
    for kind, ends in (("arrowhead", marks.arrowheads), ("tail", marks.tails)):
        for (other, at), why in sorted(ends.items()):
            rule = why.rule.replace("_", "-")
            yield Mark(kind, names[at], names[other], rule, _reason(why, names, marks))


def conflicts(skeleton: Skeleton, marks: Marks, colliders: str) -> Iterator[str]:
    """Yield a sentence for each disagreement among the tests, or with the knowledge."""
    names = skeleton.names
    for (kind, (other, at)), why in sorted(marks.refused.items()):
        yield (
            f"No {kind} was put at {spell(names[at])} on its edge to {spell(names[other])}, "
            f"although {_reason(why, names, marks)}: it would contradict another mark or "
            "close a cycle."
        )
    for (a, b, c), vote in sorted(marks.votes.items()):
        where, words = vote.side(colliders), _vote((a, b, c), names, marks)
        if where is None:
            yield f"{spell(names[b])} {words}, which leaves open whether it is a collider."
        elif where == "inside" and all((v, b) in marks.arrowheads for v in (a, c)):
            yield f"{spell(names[b])} {words}, yet has arrowheads from both."


def _reason(why: Why, names: Sequence[str], marks: Marks) -> str:
    template, nodes, vote = _WORDS[why.rule], why.nodes, ""
    if "{vote}" in template:
        a, c = pair(nodes[0], nodes[-1])
        vote = _vote((a, nodes[-2], c), names, marks, named=len(nodes) > 3)
    return template.format(*(spell(names[v]) for v in nodes), vote=vote)


def _vote(triple: Triple, names: Sequence[str], marks: Marks, named: bool = True) -> str:
    a, _, c = triple
    ends = f"{spell(names[a])} and {spell(names[c])}" if named else "them"
    if triple not in marks.votes:
        return f"is so placed by what separates {ends} in one of the best fits"
    inside, total, share = marks.votes[triple]
    if total == 1:
        return f"is {'in' if inside else 'not in'} the set that separates {ends}"
    weight = f" ({share:.0%} by weight)" if share != inside / total else ""
    return f"is in {inside} of the {total} sets that separate {ends}{weight}"
