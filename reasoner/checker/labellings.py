"""Decide whether a levelled table has a labelling, by rules 1 to 5 of docs/levelled-tables.md.

A hybrid takes each source from some row. A set of symbols is an integer with one bit for each.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from gdag.deadline import Deadline
from gdag.reasoner.checker.backjumping import Backjumping, Demand, Relation
from gdag.reasoner.checker.causal import bits
from gdag.reasoner.checker.worlds import TooManyWorlds

MAX_HYBRIDS = 300_000

Hybrid = tuple[int, ...]


class Marked(NamedTuple):
    """A label shown together with a level's X: the chosen value, or if `starred` another."""

    label: str
    level: int
    starred: bool = False


class Symbol(NamedTuple):
    """A row, as the nodes show it."""

    row: int
    starred: bool
    shown: tuple[int | Marked, ...]


class LevelledTable(NamedTuple):
    """Each node's parents, the nodes that each source feeds, the rows, and each row's level."""

    parents: tuple[int, ...]
    sources: tuple[int, ...]
    rows: tuple[tuple[int | Marked, ...], ...]
    levels: tuple[int, ...]

    def marks(self, row: int) -> int:
        """Return the nodes that are marked in a row."""
        return sum(1 << v for v, x in enumerate(self.rows[row]) if isinstance(x, Marked))

    def roots(self, row: int) -> int:
        """Return the marked nodes of a row that have no marked parent."""
        marks = self.marks(row)
        return sum(1 << v for v in bits(marks) if not self.parents[v] & marks)

    def symbols(self) -> list[Symbol]:
        """Return every row, and then the starred form of each that has a mark."""
        found = [Symbol(r, False, row) for r, row in enumerate(self.rows)]
        for r, row in enumerate(self.rows):
            if self.marks(r):
                shown = (x._replace(starred=True) if isinstance(x, Marked) else x for x in row)
                found.append(Symbol(r, True, tuple(shown)))
        return found


def has_labelling(table: LevelledTable, deadline: Deadline) -> bool:
    """Return whether every hybrid can be given a symbol."""
    if len(table.rows) ** len(table.sources) > MAX_HYBRIDS:
        raise TooManyWorlds
    return _Labelling(table, deadline).exists()


class _Labelling:
    """The five rules, as demands on the hybrids' symbols."""

    def __init__(self, table: LevelledTable, deadline: Deadline) -> None:
        self.table, self.deadline, self.symbols = table, deadline, table.symbols()
        rows = range(len(table.rows))
        # Hybrids of early rows, and of few rows, have the least freedom, so they come first.
        hybrids = product(rows, repeat=len(table.sources))
        self.hybrids = sorted(hybrids, key=lambda hybrid: (max(hybrid), len(set(hybrid))))
        self.of_row: list[list[tuple[int, Hybrid]]] = [[] for _ in rows]
        for h, hybrid in enumerate(self.hybrids):
            i = max(hybrid)
            if all(r == i or table.levels[r] < table.levels[i] for r in set(hybrid)):
                self.of_row[i].append((h, hybrid))

    def exists(self) -> bool:
        search = Backjumping(len(self.hybrids), len(self.symbols), self.deadline)
        for v in range(len(self.table.parents)):
            self._rule_2(search, v)
        choices = [choice for i in range(1, len(self.table.rows)) for choice in self._choices(i)]
        return search.succeeds(list(self._rules_1_and_3()), choices)

    def _those(self, test: Callable[[Symbol], object]) -> int:
        return sum(1 << s for s, symbol in enumerate(self.symbols) if test(symbol))

    def _rule_2(self, search: Backjumping, v: int) -> None:
        parents = list(bits(self.table.parents[v]))

        def agree(x: int | Marked, y: int | Marked) -> bool:
            return x == y and not (isinstance(x, Marked) and x.starred)

        def beside(a: Symbol) -> int:
            return self._those(
                lambda b: (
                    a.shown[v] == b.shown[v]
                    or not all(agree(a.shown[u], b.shown[u]) for u in parents)
                )
            )

        seen = [j for j, fed in enumerate(self.table.sources) if fed >> v & 1]
        groups: dict[Hybrid, list[int]] = {}
        for h, hybrid in enumerate(self.hybrids):
            self.deadline.check()
            groups.setdefault(tuple([hybrid[j] for j in seen]), []).append(h)
        search.relate(Relation([beside(a) for a in self.symbols]), groups.values())

    def _rules_1_and_3(self) -> Iterator[Demand]:
        levels = self.table.levels
        up_to_level = [self._below(level + 1) for level in levels]
        for h, hybrid in enumerate(self.hybrids):
            yield h, up_to_level[max(hybrid)]
        for i, hybrids in enumerate(self.of_row):
            up_to_row = sum(1 << s for s, symbol in enumerate(self.symbols) if symbol.row <= i)
            for h, hybrid in hybrids:
                yield h, 1 << i if min(hybrid) == i else up_to_row

    def _below(self, level: int) -> int:
        return self._those(lambda symbol: self.table.levels[symbol.row] < level)

    def _choices(self, i: int) -> Iterator[list[list[Demand]]]:
        """Yield rules 4 and 5 for one row: what each source would demand if it were the one."""
        table, hybrids = self.table, self.of_row[i]
        level, sources = table.levels[i], range(len(table.sources))
        # Leaving a rule out only adds labellings, and rule 4 does not help a lone plain row.
        if table.marks(i) or table.levels.count(level) > 1:
            lower = self._below(level)
            yield [[(h, lower) for h, hybrid in hybrids if hybrid[j] != i] for j in sources]
        if table.marks(i):
            # An unstarred symbol has its row's number.
            showing = [r for r, own in enumerate(table.levels) if own == level and table.marks(r)]
            every = sum(1 << r for r in showing)
            unfed = [sum(1 << r for r in showing if table.roots(r) & ~fed) for fed in table.sources]
            yield [
                [(h, ~unfed[k] if hybrid[k] == i else ~every) for h, hybrid in hybrids]
                for k in sources
            ]
