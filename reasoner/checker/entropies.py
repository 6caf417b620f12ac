"""Read entropic inequalities as gdag prints them, and confirm their proofs.

A copy of a node is the node with the values of its held ancestors. Give each copy its own
noise, and the copies of its parents: a classical model then yields one distribution that is
Markov for the graph of all copies, and has each conditional distribution as a marginal.
Shannon's inequalities and that graph's d-separations hold for it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.reading import Invalid, field, fraction, require, typed
from gdag.reasoner.checker.tokens import FormulaTokens

Held = frozenset[tuple[int, str]]
"""Nodes with their values, as text."""

Copy = tuple[int, Held]
Copies = frozenset[Copy]


class Term(NamedTuple):
    """I(x:y|given), or H(x|given) if `y` is empty, in the world where `held` holds.

    With a `third` set it is I(x:y:third|given), which can be negative.
    """

    x: Copies
    y: Copies
    given: Copies
    held: Held
    third: Copies

    def entropies(self) -> list[tuple[Copies, int]]:
        """Return the joint entropies whose signed sum this is."""
        sets = [copies for copies in (self.x, self.y, self.third) if copies]
        found = [(self.given, -1)]
        for size in range(1, len(sets) + 1):
            found += [
                (self.given.union(*some), -((-1) ** size)) for some in combinations(sets, size)
            ]
        return [(copies, sign) for copies, sign in found if copies]


Side = list[tuple[Fraction, Term | None]]
"""Terms with their coefficients. None stands for the number 1."""


class Statement(NamedTuple):
    """Two sums, and "<=", ">=" or "=" between them."""

    left: Side
    relation: str
    right: Side

    def slacks(self) -> Iterator[Side]:
        """Yield the sums that are claimed not to be negative."""
        if self.relation in ("<=", "="):
            yield self.right + [(-weight, term) for weight, term in self.left]
        if self.relation in (">=", "="):
            yield self.left + [(-weight, term) for weight, term in self.right]


class _Text(FormulaTokens):
    def __init__(self, graph: CausalGraph, text: str, across: bool) -> None:
        self.graph, self.across = graph, across
        super().__init__(text)

    def side(self) -> Side:
        found: Side = []
        sign = -1 if self.skip("-") else 1
        while sign:
            weight = Fraction(1)
            if self.next not in ("H", "I"):
                weight = fraction(self.take() + ("/" + self.take() if self.skip("/") else ""))
            found.append((sign * weight, self.term() if self.next in ("H", "I") else None))
            sign = 1 if self.skip("+") else -1 if self.skip("-") else 0
        return found

    def term(self) -> Term:
        self.graph.deadline.check()
        letter = self.take()
        require(letter in ("H", "I") and self.skip("("), "a term must start with H( or I(")
        held: dict[int, str] = {}
        x = self.items(None)
        y = self.items(None) if letter == "I" and self.skip(":") else []
        third = self.items(None) if y and self.skip(":") else []
        given = self.items(held) if self.skip("|") else []
        require(self.skip(")") and (letter == "H" or y), "a term is not H(…) or I(…:…)")
        sets = (x, y, given, third)
        a, b, c, d = (frozenset(self.copy(v, held, own) for v, own in s) for s in sets)
        return Term(a, b, c, frozenset(held.items()), d)

    def items(self, held: dict[int, str] | None) -> list[tuple[int, dict[int, str]]]:
        """Read nodes, each with the values in its brackets. Put assignments in `held`."""
        found = []
        while True:
            v = self.graph.node(self.word(), self.graph.everything)
            if held is not None and self.skip("="):
                parentless = self.graph.observed >> v & 1 and not self.graph.parents[v]
                require(parentless, "only a parentless observed node can be held at a value")
                require(v not in held, "a node is held twice")
                held[v] = self.word()
            else:
                own: dict[int, str] = {}
                if self.across and self.skip("["):
                    self.across = False
                    require(not self.items(own) and self.skip("]"), "a copy is written X[A=0]")
                    self.across = True
                found.append((v, own))
            if not self.skip(","):
                return found

    def copy(self, v: int, held: Mapping[int, str], own: Mapping[int, str]) -> Copy:
        require(not (held and own), "a term holds a node both for itself and for a copy")
        require(v not in held and v not in own, "a node both varies and is held")
        return _copy(self.graph, v, frozenset((held or own).items()))


def _copy(graph: CausalGraph, v: int, held: Held) -> Copy:
    return v, frozenset(pair for pair in held if _below(graph, pair[0]) >> v & 1)


@lru_cache(maxsize=16)
def _below(graph: CausalGraph, v: int) -> int:
    return graph.descendants(1 << v)


def read_statement(graph: CausalGraph, text: str) -> Statement:
    """Return the inequality that a text states."""
    source = _Text(graph, text, across=False)
    statement = Statement(source.side(), source.take(), source.side())
    source.end()
    require(statement.relation in ("<=", ">=", "="), "an inequality needs <=, >= or =")
    return statement


def require_proofs(graph: CausalGraph, statement: Statement, proofs: list[Any]) -> None:
    """Check that each of a statement's slacks is the sum of its proof's steps."""
    slacks = list(statement.slacks())
    require(len(proofs) == len(slacks), "an inequality needs one proof, and an equation two")
    for slack, steps in zip(slacks, proofs, strict=True):
        constant = sum(weight for weight, term in slack if term is None)
        require(constant >= 0, "the inequality fails when every node is constant")
        terms = [(weight, term) for weight, term in slack if term]
        zeros = []
        for step in typed(steps, list, "a proof"):
            source = _Text(graph, field(typed(step, dict, "a step"), "term", str), across=True)
            term, weight = source.term(), fraction(step.get("weight"))
            source.end()
            require(not term.third, f"the step {step['term']} can be negative")
            if step.get("reason") == "independence":
                zeros.append(term)
            else:
                require(step.get("reason") == "shannon", "a step's reason is not known")
                require(weight > 0, f"the step {step['term']} needs a positive weight")
            terms.append((-weight, term))
        _require_separated(graph, zeros)
        rest: defaultdict[Copies, Fraction] = defaultdict(Fraction)
        for weight, term in terms:
            graph.deadline.check()
            for copies, sign in term.entropies():
                rest[copies] += sign * weight
        require(not any(rest.values()), "the steps do not add up to the inequality")


def _require_separated(graph: CausalGraph, terms: list[Term]) -> None:
    copies = list({copy for term in terms for copy in term.x | term.y | term.given})
    number = {copy: i for i, copy in enumerate(copies)}
    edges = []
    for v, held in copies:
        graph.deadline.check()
        for u in bits(graph.parents[v] & ~sum(1 << a for a, _ in held)):
            parent = _copy(graph, u, held)
            if parent not in number:
                number[parent] = len(copies)
                copies.append(parent)
            edges.append((number[parent], number[v, held]))
    unfolded = CausalGraph(list(map(str, range(len(copies)))), 0, edges, graph.deadline)
    for term in terms:
        x, y, given = (sum(1 << number[copy] for copy in part) for part in term[:3])
        if not y or x & y or (x | y) & given or not unfolded.separated(x, y, given):
            a, b = (graph.show(sum({1 << v for v, _ in part})) for part in (term.x, term.y))
            raise Invalid(f"a step claims a separation of {a} from {b} that does not hold")
