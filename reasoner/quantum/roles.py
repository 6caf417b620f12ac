"""Who does what in a strategy: one model of a rule in `asp/gaps`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from gdag.asp.criterion import Criterion
from gdag.asp.solver import Atoms, Solver
from gdag.deadline import Deadline
from gdag.reasoner.structure.mdag import MDAG

Source = tuple[int, ...]
"""The nodes that a source feeds: a facet, or one node for its private noise."""

PREFERRING = ("--heuristic=Domain",)
"""The options under which clingo follows the rule files' preference for a simple strategy."""

_CONFLICTS = 5_000

# A node lists what it shows in this order, and then its herald.
_VARIABLES = ("x", "y", "a", "b", "c")


class PartyRoles(NamedTuple):
    """A rule's choices on an mDAG.

    `link` runs from Alice to Bob. `shows` has each node's variables, where the herald of the i-th
    node after Alice is "h<i>". `groups` is by number, and `depends` has the sources that move each
    token; a rule has one or the other.
    """

    rule: Criterion
    mdag: MDAG
    link: Sequence[int]
    mixer: int | None
    draws: Mapping[str, Source]
    shows: Sequence[Sequence[str]]
    merged: Sequence[Source]
    groups: Sequence[Sequence[Source]]
    depends: Mapping[str, Sequence[Source]]

    @property
    def pairs(self) -> list[tuple[Source, int, int]]:
        """Each pair of the link, after the smallest facet that can send it."""
        facets = sorted(self.mdag.facets, key=len)
        return [
            (next(f for f in facets if u in f and v in f), u, v) for u, v in pairwise(self.link)
        ]


def find_roles(rule: Criterion, mdag: MDAG, deadline: Deadline) -> PartyRoles | None:
    """Return the roles under which the rule fires, or None if it is silent."""
    facts = [f"observed(0..{len(mdag.names) - 1})."]
    facts += [f"arrow({u},{v})." for u, v in mdag.arrows]
    for i, facet in enumerate(mdag.facets):
        facts += [f"facet(f({i})).", *(f"member({v},f({i}))." for v in facet)]
    declared = "#defined arrow/2. #defined facet/1. #defined member/2."
    texts = rule.program(without=["projection"]), declared, *facts
    atoms = Solver(*texts, deadline=deadline).first()
    if atoms is None:
        return None
    # Preferences can make it a hundred times slower to show that there is no model.
    simplest = Solver(*texts, options=PREFERRING, deadline=deadline).first_within((), _CONFLICTS)
    return read_roles(rule, mdag, simplest or atoms, mdag.facets.__getitem__)


def read_roles(
    rule: Criterion, mdag: MDAG, atoms: Atoms, facet: Callable[[int], Iterable[int]]
) -> PartyRoles:
    """Return the roles in a model, whose sources are `noise(V)`, and `f(I)` for `facet(I)`."""
    following, link = dict(atoms["link"]), list(atoms["alice"][0])
    while link[-1] in following:
        link.append(following.pop(link[-1]))
    shows = [[w for w in _VARIABLES if [v, w] in atoms["shows"]] for v in range(len(mdag.names))]
    for number, v in enumerate(link[1:-1], 1):
        shows[v].append(f"h{number}")

    def source(term: list[Any]) -> Source:
        return tuple(facet(term[1])) if term[0] == "f" else (term[1],)

    def sources(predicate: str, key: object) -> list[Source]:
        return sorted(source(term) for first, term in atoms[predicate] if first == key)

    draws = {token: source(term) for term, token in atoms["draws"]}
    return PartyRoles(
        rule,
        mdag,
        link,
        atoms["mixer"][0][0] if atoms["mixer"] else None,
        draws,
        shows,
        sorted(source(term) for (term,) in atoms["merged"]),
        [sources("grouped", number) for number, _ in sorted(atoms["group"])],
        {token: sources("depends", token) for token in draws},
    )
