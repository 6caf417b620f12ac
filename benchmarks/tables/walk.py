"""Walk over tables, a cell or a row at a time, towards one that settles a graph.

Such a table settles every graph inside that one too. So the walk starts from the table of a
graph one step smaller, and prefers tables that settle more of those.
"""

import math
import random
from collections.abc import Sequence
from string import ascii_lowercase

from benchmarks.tables.graphs import one_step_smaller
from benchmarks.tables.table import Table
from gdag.deadline import Deadline
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.ordered import Atom, Labellings, sources_of

_MOST_ROWS = 9
_MOST_HYBRIDS = 8_000
_KEPT_HYBRIDS = 150_000
_RESHAPE = 0.01
_TEMPERATURE = 0.3


class Labeller:
    """Answers whether tables have labellings, and remembers the groundings and the labellings."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self._grounded: dict[object, tuple[Labellings, int]] = {}
        self._found: dict[object, list[list[Atom]]] = {}

    def settles(self, table: Table, graph: MDAG) -> bool:
        self.deadline.check()
        # The edges matter only to what the table bars.
        key, barred = (graph.facets, table.levels, table.marked), table.bars(graph)
        known = self._found.setdefault(key, [])
        if any(map(barred.isdisjoint, reversed(known))):
            return False
        if key not in self._grounded:
            while sum(size for _, size in self._grounded.values()) > _KEPT_HYBRIDS:
                del self._grounded[next(iter(self._grounded))]
            labellings = Labellings(graph, table.levels, table.marked, self.deadline)
            self._grounded[key] = labellings, hybrids(table, graph)
        if (labelling := self._grounded[key][0].without(barred)) is not None:
            known.append(labelling)
        return labelling is None


def hybrids(table: Table, graph: MDAG) -> int:
    return int(len(table.rows) ** len(sources_of(graph)))


def walk(graph: MDAG, table: Table, rng: random.Random, deadline: Deadline) -> Table:
    """Return a table that settles the graph, or raise `OutOfTime`."""
    labeller, smaller = Labeller(deadline), one_step_smaller(graph)

    def failures(table: Table, allowed: float) -> int:
        """Count the smaller graphs that the table leaves, but stop once they are too many."""
        count = 0
        for g in smaller:
            count += hybrids(table, g) > _MOST_HYBRIDS or not labeller.settles(table, g)
            if count > allowed:
                break
        return count

    left = failures(table, math.inf)
    while not labeller.settles(table, graph):
        deadline.check()
        changed = reshaped(table, rng) if rng.random() < _RESHAPE else recoloured(table, rng)
        if changed.is_valid() and hybrids(changed, graph) <= max(
            _MOST_HYBRIDS, hybrids(table, graph)
        ):
            # A table that settles none of the smaller graphs gives no lead.
            allowed = min(left + rng.expovariate(1 / _TEMPERATURE), max(left, len(smaller) - 1))
            if (count := failures(changed, allowed)) <= allowed:
                table, left = changed, count
    return table


def recoloured(table: Table, rng: random.Random) -> Table:
    """Change a cell or two. The rows that have a mark keep one, so no new grounding is needed."""
    rows = [list(row) for row in table.rows]
    for _ in range(rng.choice((1, 1, 2))):
        i, v = rng.randrange(len(rows)), rng.randrange(len(rows[0]))
        rows[i][v] = _entry([row[v] for row in rows], i in table.marked, rng)
    changed = Table(tuple(map(tuple, rows)), table.levels)
    return changed if changed.marked == table.marked else table


def _entry(column: Sequence[int | str], marked: bool, rng: random.Random) -> int | str:
    numbers = [x for x in column if isinstance(x, int)]
    numbers.append(min(set(range(len(column) + 1)).difference(numbers)))
    letters = [x for x in column if isinstance(x, str)]
    letters.append(min(set(ascii_lowercase).difference(letters)))
    return rng.choice([*numbers, *letters] if marked else numbers)


def reshaped(table: Table, rng: random.Random) -> Table:
    """Add, drop or move a row, or cut or join two levels."""
    rows = list(table.rows)
    starts = [i == 0 or table.levels[i] != table.levels[i - 1] for i in range(len(rows))]
    i, move = rng.randrange(1, len(rows)), rng.choice(["add", "add", "drop", "move", "cut"])
    if move == "add" and len(rows) < _MOST_ROWS:
        marked = rng.random() < 0.25
        rows.insert(i + 1, tuple(_entry(c, marked, rng) for c in zip(*rows, strict=True)))
        starts.insert(i + 1, rng.random() < 0.6)
    elif move == "drop" and len(rows) > 3:
        del rows[i], starts[i]
    elif move == "move":
        rows.insert(rng.randrange(len(rows)), rows.pop(i))
    else:
        starts[i] = not starts[i]
    return Table(tuple(rows), tuple(sum(starts[1 : j + 1]) for j in range(len(rows))))
