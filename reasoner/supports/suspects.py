"""Choose rows that may conflict, from the models that were found so far.

Every conflict holds a row that any given model misses. So only the sets that meet the missing
rows of each model are worth trying, and those soon become few.
"""

import random
from collections.abc import Iterator

from gdag.reasoner.core.nodes import singletons

_BRANCHES = 300


class Suspects:
    """A set of models is an integer, with one bit for each."""

    def __init__(self, rows: int) -> None:
        self._missing: list[list[int]] = []
        self._missed_by = [0] * rows
        self._random = random.Random(0)

    def add(self, missing: list[int]) -> None:
        """Record the rows that a model does not give."""
        for row in missing:
            self._missed_by[row] |= 1 << len(self._missing)
        self._missing.append(missing)

    def untried(self, size: int) -> list[int] | None:
        """Return this many rows that no model gives together, if a short search finds some."""
        sets = self._meeting([], (1 << len(self._missing)) - 1, size)
        for _, rows in zip(range(_BRANCHES), sets, strict=False):
            if rows is not None:
                return self.filled(rows, size)
        return None

    def filled(self, rows: list[int], size: int) -> list[int]:
        """Return the rows with more added, up to this many, from those most often missed."""
        others = [row for row in range(len(self._missed_by)) if row not in rows]
        return [*rows, *self._ranked(others, -1)][:size]

    def _meeting(self, rows: list[int], models: int, size: int) -> Iterator[list[int] | None]:
        """Yield ways to add rows so that each of these models misses one, and None at dead ends."""
        if not models:
            yield rows
            return
        numbers = (model.bit_length() - 1 for model in singletons(models))
        fewest = min((self._missing[number] for number in numbers), key=len)
        if len(rows) + 1 == size:
            last = [row for row in fewest if not models & ~self._missed_by[row]]
            yield [*rows, self._ranked(last, -1)[0]] if last else None
            return
        for row in self._ranked(fewest, models):
            yield from self._meeting([*rows, row], models & ~self._missed_by[row], size)

    def _ranked(self, rows: list[int], models: int) -> list[int]:
        def misses(row: int) -> float:
            return (self._missed_by[row] & models).bit_count() + self._random.random()

        return sorted(rows, key=misses, reverse=True)
