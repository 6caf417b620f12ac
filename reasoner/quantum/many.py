"""Find the gaps of many small mDAGs, for a census.

If a graph without one of its nodes has a gap, so has the graph. So from five nodes on, most
graphs share the strategy of a part, and the rules run only on the rest.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from string import ascii_uppercase

from gdag.asp.criterion import Criterion, criterion_named, gap_rules
from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.reasoner.core.nodes import members, node_set
from gdag.reasoner.enumeration.grounded import GroundedCriteria, GuessedGraph
from gdag.reasoner.enumeration.packed import decode, edge_set, edges_of, pack, unpack
from gdag.reasoner.quantum.certificate import GapCertificate, certify
from gdag.reasoner.quantum.roles import PREFERRING, PartyRoles, find_roles, read_roles

_WHOLE = 4
_GROUNDED = 5
_REMEMBERED = 100_000

# The packed part that a rule fires on, and the letters that its nodes have in the whole graph.
_Part = tuple[int, str]


class Gaps:
    """The gap rules, grounded once for each size. Use it from one thread."""

    def __init__(self, certificates: bool) -> None:
        self.criteria = tuple(rule.name for rule in gap_rules())
        self._wanted = certificates
        self._hlp = GroundedCriteria()
        self._guesses: dict[tuple[str, int], GuessedGraph] = {}
        self._parts: dict[int, _Part | None] = {}
        self._roles: dict[int, PartyRoles] = {}
        self._proofs: dict[_Part, tuple[str, GapCertificate | None]] = {}

    def decide(
        self, graphs: Iterable[int], deadline: Deadline
    ) -> dict[int, tuple[str, GapCertificate | None]]:
        """Return the rule and the unchecked certificate of each packed mDAG that has a gap."""
        if len(self._parts) + len(self._proofs) > _REMEMBERED:
            self._parts, self._roles, self._proofs = {}, {}, {}
        found = ((packed, self._part(packed, deadline)) for packed in graphs)
        return {packed: self._proof(part) for packed, part in found if part}

    def _part(self, packed: int, deadline: Deadline) -> _Part | None:
        deadline.check()
        n, arrows, facets = unpack(packed)
        for v in range(n) if n > _WHOLE else ():
            smaller = pack(n - 1, _arrows_without(n, arrows, v), _facets_without(facets, v))
            if smaller not in self._parts:
                passes = self._hlp.fires(criterion_named("hlp"), smaller, deadline)
                self._parts[smaller] = None if passes else self._part(smaller, deadline)
            if part := self._parts[smaller]:
                return part[0], _letters_without(part[1], v)
        if packed not in self._roles:
            tried = (self._try(rule, packed, deadline) for rule in gap_rules())
            if (roles := next(filter(None, tried), None)) is None:
                return None
            self._roles[packed] = roles
        return packed, ascii_uppercase[:n]

    def _try(self, rule: Criterion, packed: int, deadline: Deadline) -> PartyRoles | None:
        n, arrows, facets = unpack(packed)
        if n > _GROUNDED:
            with suppress(OutOfTime):
                return find_roles(rule, decode(packed), deadline.within(DEFAULT_TIMEOUT))
            deadline.check()
            return None
        if (rule.name, n) not in self._guesses:
            texts = program("census/mdags"), rule.program(without=["projection"])
            solver = Solver(*texts, options=[*PREFERRING, f"--const=n={n}"])
            self._guesses[rule.name, n] = GuessedGraph.of(solver, n, "arrow", "chosen", 2**n)
        guess = self._guesses[rule.name, n]
        guess.solver.deadline = deadline
        atoms = guess.solver.first(guess.fix(arrows, facets))
        return None if atoms is None else read_roles(rule, decode(packed), atoms, members)

    def _proof(self, part: _Part) -> tuple[str, GapCertificate | None]:
        if part not in self._proofs:
            roles = self._roles[part[0]]
            renamed = roles._replace(mdag=replace(roles.mdag, names=tuple(part[1])))
            self._proofs[part] = roles.rule.name, certify(renamed) if self._wanted else None
        return self._proofs[part]


@lru_cache(maxsize=2**12)
def _arrows_without(n: int, arrows: int, v: int) -> int:
    kept = (edge for edge in edges_of(n, arrows) if v not in edge)
    return edge_set((_moved(a, v), _moved(b, v)) for a, b in kept)


@lru_cache(maxsize=2**16)
def _facets_without(facets: int, v: int) -> int:
    faces = {node_set(_moved(u, v) for u in members(f) if u != v) for f in members(facets)}
    largest = (f for f in faces if not any(f & g == f != g for g in faces))
    return node_set(f for f in largest if f.bit_count() > 1)


@lru_cache(maxsize=2**12)
def _letters_without(letters: str, v: int) -> str:
    """Return what some nodes of the graph without v are called in the graph."""
    others = ascii_uppercase[:v] + ascii_uppercase[v + 1 :]
    return "".join(others[ascii_uppercase.index(letter)] for letter in letters)


def _moved(u: int, deleted: int) -> int:
    return u - 1 if u > deleted else u
