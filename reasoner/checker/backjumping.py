"""A complete search for values of unknowns, where those in one group must get related values.

A set of values is an integer with one bit for each. So is a *blame*: the decisions, by their
depth, that a removal or a failure rests on. After a failure the search returns to the deepest
decision that is blamed, since no other option of a deeper one could avoid it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gdag.deadline import Deadline
from gdag.reasoner.checker.causal import bits

Demand = tuple[int, int]
"""An unknown, and the values that it may keep."""

_PATIENCE = 10
_GROWTH = 1.3


class Relation(dict[int, int]):
    """Maps a set of values to those that are related to at least one of them."""

    def __init__(self, related: Sequence[int]) -> None:
        self.related = related

    def __missing__(self, values: int) -> int:
        found = 0
        for value in bits(values):
            found |= self.related[value]
        self[values] = found
        return found


@dataclass
class _Decision:
    """The options not yet tried, the blame for the rest, and what to restore before the next."""

    options: Iterator[Sequence[Demand]]
    blame: int
    trail: int
    first_open: int


class Backjumping:
    """Depth-first search with propagation, which restarts on the unknowns that failed most."""

    def __init__(self, unknowns: int, values: int, deadline: Deadline) -> None:
        self.unknowns, self.deadline = unknowns, deadline
        self.everything = (1 << values) - 1
        # After the unknowns, `left` has an entry for each group, which all its members obey.
        self.left = [self.everything] * unknowns
        self.blame = [0] * unknowns
        self.groups: list[list[tuple[Relation, int, Sequence[int]]]] = [[] for _ in self.left]
        self.trail: list[tuple[int, int, int]] = []
        self.failures: Counter[int] = Counter()

    def relate(self, relation: Relation, groups: Iterable[Sequence[int]]) -> None:
        """Require every two unknowns of each group to get related values."""
        for members in groups:
            group = relation, len(self.left), members
            self.left.append(self.everything)
            self.blame.append(0)
            for x in members:
                self.groups[x].append(group)

    def succeeds(
        self, demands: Sequence[Demand], choices: Sequence[Sequence[Sequence[Demand]]]
    ) -> bool:
        """Return whether some values meet the demands, and one option of each choice."""
        if self._narrow(demands, 0) is not None:
            return False
        path: list[_Decision] = []
        patience, failed = float(_PATIENCE), 0
        while True:
            if len(path) < len(choices):
                patience, failed = _PATIENCE, 0
                path.append(_Decision(iter(choices[len(path)]), 0, len(self.trail), 0))
            elif decision := self._split(path[-1].first_open if path else 0):
                path.append(decision)
            else:
                return True
            failed += self._advance(path)
            if not path:
                return False
            # Patience grows without bound under one set of options, so the search ends.
            if len(path) <= len(choices):
                patience, failed = _PATIENCE, 0
            elif failed > patience:
                patience, failed = patience * _GROWTH, 0
                self._undo(path[len(choices)].trail)
                del path[len(choices) :]

    def _split(self, first: int) -> _Decision | None:
        """Return a decision on an unknown with several values left. None before `first` has."""
        left = self.left
        while first < self.unknowns and left[first].bit_count() == 1:
            first += 1
        if first == self.unknowns:
            return None
        troubled = [x for x in self.failures if left[x].bit_count() > 1]
        x = max(troubled, key=self.failures.__getitem__, default=first)
        options = ([(x, 1 << value)] for value in bits(left[x]))
        return _Decision(options, self.blame[x], len(self.trail), first)

    def _advance(self, path: list[_Decision]) -> int:
        """Take the next option that does not fail at once, and count the decisions given up."""
        failed = 0
        while path:
            decision, own = path[-1], 1 << len(path) - 1
            self._undo(decision.trail)
            if (option := next(decision.options, None)) is None:
                blame = decision.blame
                failed += 1
            elif (found := self._narrow(option, own)) is None:
                break
            else:
                blame = found
            del path[blame.bit_length() :]
            if path:
                path[-1].blame |= blame ^ 1 << len(path) - 1
        return failed

    def _narrow(self, demands: Sequence[Demand], cause: int) -> int | None:
        """Meet the demands and all that follows. Return the blame if an unknown is left empty."""
        left, blames, trail = self.left, self.blame, self.trail
        pending = [(x, kept, cause) for x, kept in demands]
        for x, kept, blame in pending:
            if not left[x] & ~kept:
                continue
            blame |= blames[x]
            if not (values := left[x] & kept):
                self.failures[x] += 1
                return blame
            trail.append((x, left[x], blames[x]))
            left[x], blames[x] = values, blame
            for relation, g, members in self.groups[x]:
                if barred := left[g] & ~relation[values]:
                    self.deadline.check()
                    trail.append((g, left[g], 0))
                    left[g] ^= barred
                    pending += [(y, ~barred, blame) for y in members if left[y] & barred]
        return None

    def _undo(self, length: int) -> None:
        self.deadline.check()
        for x, values, blame in reversed(self.trail[length:]):
            self.left[x], self.blame[x] = values, blame
        del self.trail[length:]
