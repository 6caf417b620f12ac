"""Constraints on observed entropies: sums of Shannon inequalities in which the rest cancel."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import EntropyTerm, Inequality, Sum
from gdag.dsl.values import Setting
from gdag.errors import BugError, Inexact
from gdag.reasoner.core.linear import Column, Program, Target, lowest_terms, total
from gdag.reasoner.core.nodes import singletons, subsets
from gdag.reasoner.entropy import proofs
from gdag.reasoner.entropy.cone import Cone
from gdag.reasoner.entropy.markov import entropies
from gdag.reasoner.entropy.scopes import Scopes
from gdag.reasoner.entropy.worlds import Vector, unfold

_TOLERANCE = 1e-9
_FULL_VOCABULARY = 6

_Word = tuple[int, int, int, int]
"""A triple and a third set, for I(x:y:third|given). It is the triple's term if that is empty."""


class Elimination:
    """Some observed nodes in some worlds, and the cone of those and the hidden nodes."""

    def __init__(
        self, dag: GDAG, nodes: Collection[str], settings: Sequence[Setting], deadline: Deadline
    ) -> None:
        asked = {setting: set(nodes) - dict(setting).keys() for setting in settings}
        self.worlds = unfold(dag, asked, deadline)
        self.scopes, self.deadline = Scopes(self.worlds, deadline), deadline
        self._vocabularies: dict[int, list[_Vocabulary]] = {}

    def is_observed(self, nodes: int) -> bool:
        """Return whether some copies can be seen together."""
        return any(not nodes & ~scope for scope in self.scopes.mentioned)

    @cached_property
    def observed_cone(self) -> Cone:
        """What Shannon's inequalities and the observed independences say by themselves."""
        return Cone(self.scopes.mentioned, self.scopes.independences, self.deadline)

    def readable(self, constraint: Target, cone: Cone) -> tuple[Inequality, proofs.Steps]:
        """Return a valid constraint in the fewest and simplest terms, and its proof."""
        terms = lowest_terms(self._simplest(lowest_terms(constraint)))
        weights = cone.derive(total((w, _entropies(word)) for word, w in terms.items()))
        if weights is None:
            raise BugError("a sum of Shannon inequalities has no proof")
        inequality = Inequality(self._side(terms, -1), "<=", self._side(terms, 1))
        return inequality, proofs.written(self.worlds, weights, cone.independences)

    def _side(self, terms: Mapping[_Word, int], sign: int) -> Sum:
        side = [(Fraction(sign * w), self._term(*t)) for t, w in terms.items() if sign * w > 0]
        return tuple(sorted(side, key=lambda pair: _place(pair[1])))

    def _term(self, x: int, y: int, given: int, third: int) -> EntropyTerm:
        if not third:
            return self.worlds.term(x, y, given)
        term = self.worlds.term(x, y, third)
        return term._replace(given=(), third=term.given)

    def _simplest(self, constraint: Target) -> dict[_Word, Fraction]:
        involved = 0
        for nodes in constraint:
            involved |= nodes
        if involved not in self._vocabularies:
            words = {word for scope in self.scopes.mentioned for word in _words(scope & involved)}
            choices = words, list(filter(_is_plain, words))
            self._vocabularies[involved] = [_Vocabulary(c, self.observed_cone) for c in choices]
        every, plain = self._vocabularies[involved]
        cheapest = every.write(constraint)
        if cheapest is None:
            return {(nodes, 0, 0, 0): Fraction(weight) for nodes, weight in constraint.items()}
        # Papers give a few more terms for having one coefficient on each side.
        if not _is_even(cheapest) and (other := plain.write(constraint)) and _is_even(other):
            return other
        return cheapest


class _Vocabulary:
    """Distinct terms, and the search for the cheapest sum of them."""

    def __init__(self, words: Collection[_Word], cone: Cone) -> None:
        distinct: dict[frozenset[tuple[int, int]], _Word] = {}
        for word in sorted(words, key=lambda word: (_cost(word), word)):
            cone.deadline.check()
            x, y, given, third = word
            column = cone.column((x, y, given))
            if third:
                difference = total([(1, column), (-1, cone.column((x, y, third)))])
                column = {nodes: int(entry) for nodes, entry in difference.items()}
            if column:
                distinct.setdefault(frozenset(column.items()), word)
        columns = [{s: sign * c for s, c in items} for sign in (1, -1) for items in distinct]
        self.words = list(distinct.values())
        costs = 2 * list(map(_cost, self.words)) + [0.0] * len(cone.equations)
        self.program = Program([*columns, *cone.equations], costs, cone.deadline)

    def write(self, constraint: Target) -> dict[_Word, Fraction] | None:
        words, count = self.words, len(self.words)
        for word, column in zip(words, self.program.columns, strict=False):
            if column == constraint:
                return {word: Fraction(1)}
        with suppress(Inexact):
            if solution := self.program.solve(constraint):
                used = [(k, w) for k, w in solution.items() if k < 2 * count]
                return {words[k % count]: w if k < count else -w for k, w in used}
        return None


def _is_even(terms: Mapping[_Word, Fraction]) -> bool:
    weights = set(terms.values())
    return len(weights) == len({weight > 0 for weight in weights})


def _is_plain(word: _Word) -> bool:
    return not word[2] and all(nodes.bit_count() <= 1 for nodes in word)


def _entropies(word: _Word) -> Target:
    x, y, given, third = word
    if third:
        return total([(1, entropies(x, y, 0)), (-1, entropies(x, y, third))])
    return entropies(x, y, given)


def _place(term: EntropyTerm) -> tuple[object, ...]:
    return bool(term.y), not term.third, str(term.setting), term[:3], term.third


def _words(nodes: int) -> Iterator[_Word]:
    ones = list(singletons(nodes))
    if len(ones) > _FULL_VOCABULARY:
        for whole in subsets(nodes)[1:]:
            yield whole, 0, 0, 0
            yield from ((x, whole ^ x, 0, 0) for x in singletons(whole) if x != whole)
        return
    yield from ((x, y, 0, third) for x, y, third in combinations(ones, 3))
    for roles in product(range(4), repeat=len(ones)):
        parts = [0] * 4
        for one, role in zip(ones, roles, strict=True):
            parts[role] |= one
        x, y, given, _ = parts
        if x and (not y or (x.bit_count(), x) < (y.bit_count(), y)):
            yield x, y, given, 0


def _cost(word: _Word) -> float:
    """Prefer what papers write: I(A:B) + I(A:C) <= H(A), and not I(A:B) <= H(A|C)."""
    x, y, given, third = word
    cost = 1 + 0.02 * sum(word).bit_count() + 0.001 * x.bit_count()
    if third:
        return cost + 0.55
    if given:
        return cost + (0.5 if y else 1.1)
    return cost


class InequalityFinder:
    """Finds constraints that observed entropies break, with the most violation for each step."""

    def __init__(self, elimination: Elimination, cone: Cone, deadline: Deadline) -> None:
        self.free = [nodes for nodes in cone.free if elimination.is_observed(nodes)]
        seen = set(self.free)
        self._shown = [{s: c for s, c in column.items() if s in seen} for column in cone.columns]
        # The hidden entropies must cancel, and the weights, in row 0, sum to 1.
        hidden = [{s: c for s, c in column.items() if s not in seen} for column in cone.columns]
        columns: list[Column] = [column | {0: 1} for column in hidden]
        self._program = Program(columns, [0.0] * len(columns), deadline)

    def broken_by(self, point: Mapping[int, float]) -> Iterator[Vector]:
        """Yield sums of free observed entropies that are never negative, but are at the point.

        Each after the first does without one step of every earlier one.
        """
        costs = [sum([c * point[s] for s, c in column.items()]) for column in self._shown]
        self._program.reprice(costs)
        while solution := self._program.solve({0: 1}, below=-_TOLERANCE):
            if found := total((weight, self._shown[k]) for k, weight in solution.items()):
                yield found
            self._program.forbid(max(solution))
