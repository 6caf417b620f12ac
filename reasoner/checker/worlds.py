"""Sets of possible worlds. A world gives a value to each source, and is one bit of a set."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import prod

from gdag.deadline import Deadline
from gdag.reasoner.checker.reading import Invalid

MAX_BITS = 2**31
"""The most worlds, summed over the sets that one step of a check holds."""


class TooManyWorlds(Invalid):
    """The claim is past the size that can be checked."""

    def __init__(self) -> None:
        super().__init__("there are too many possible worlds to check")


class Space:
    """The worlds of independent sources with these numbers of values."""

    def __init__(self, sizes: Sequence[int], sets: int, deadline: Deadline) -> None:
        self.sizes, self.strides, self.count, self.deadline = sizes, [], 1, deadline
        for size in sizes:
            self.strides.append(self.count)
            self.count *= size
            if self.count * max(sets, len(sizes)) > MAX_BITS:
                raise TooManyWorlds
        self.everything = (1 << self.count) - 1
        every = range(len(sizes))
        self._zero = [self.widen(1, [t for t in every if t != s]) for s in every]

    def world(self, values: Sequence[int]) -> int:
        """Return the number of the world in which the sources have these values."""
        return sum(map(prod, zip(values, self.strides, strict=True)))

    def gather(self, worlds: Iterable[int]) -> int:
        """Return the set of the worlds with these numbers."""
        octets = bytearray(self.count // 8 + 1)
        for world in worlds:
            octets[world // 8] |= 1 << world % 8
        return int.from_bytes(octets, "little")

    def widen(self, worlds: int, sources: Collection[int]) -> int:
        """Give every value to sources that are 0 throughout a set of worlds."""
        for s in sources:
            for shift in self._shifts(s):
                worlds |= worlds << shift
        return worlds

    def vary(self, worlds: int, sources: Collection[int]) -> int:
        """Return the worlds that differ from one of these only in those sources."""
        for s in sources:
            for shift in self._shifts(s):
                worlds |= worlds >> shift
            worlds &= self._zero[s]
        return self.widen(worlds, sources)

    def _shifts(self, source: int) -> Iterator[int]:
        """Yield shifts whose subsets sum to exactly the offsets of a source's values."""
        self.deadline.check()
        size, covered = self.sizes[source], 1
        while covered < size:
            yield min(covered, size - covered) * self.strides[source]
            covered *= 2
