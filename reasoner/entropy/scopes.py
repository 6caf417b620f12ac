"""The sets of copies on which Shannon's inequalities are imposed, and how large they may be."""

from collections.abc import Iterable
from functools import cached_property

from gdag.deadline import Deadline
from gdag.reasoner.entropy.cone import Cone
from gdag.reasoner.entropy.markov import MAX_ANCESTORS, Markov, Triple
from gdag.reasoner.entropy.worlds import Worlds

MAX_NODES = 12
"""The most nodes, hidden ones included, whose joint entropies one world may need."""

MAX_ACROSS = 10
"""The most copies whose joint entropies are taken across worlds."""

MAX_ENTROPIES = 2**14


class Scopes:
    """For each world, the copies `mentioned`, and those with the ancestors that matter: `full`."""

    def __init__(self, worlds: Worlds, deadline: Deadline) -> None:
        self.deadline = deadline
        self.mentioned = _maximal(map(worlds.in_world, worlds.numbers))
        self.kept = (1 << len(worlds.copies)) - 1
        self.full = [self.kept]
        if all(len(numbers) <= MAX_ANCESTORS for numbers in worlds.numbers.values()):
            self.markov = Markov(worlds.dag, deadline)
            self.kept = self.markov.kept
            self.full = _maximal(map(self.markov.with_ancestors, self.mentioned))
        self.width = max((scope.bit_count() for scope in self.full), default=0)

    @property
    def excess(self) -> str | None:
        """Which limit the scopes are past, if any. Nothing below may be used then."""
        if self.width > MAX_NODES:
            return f"the joint entropies of {self.width:,} nodes, past the limit of {MAX_NODES}"
        if (count := sum(1 << scope.bit_count() for scope in self.full)) > MAX_ENTROPIES:
            return f"{count:,} joint entropies, past the limit of {MAX_ENTROPIES:,}"
        return None

    @cached_property
    def independences(self) -> set[Triple]:
        """The separations inside each world."""
        return set().union(*map(self.markov.independences, self.full))

    def within(self) -> Cone:
        """Return the cone that has Shannon's inequalities inside each world."""
        return Cone(self.full, self.independences, self.deadline)

    @property
    def can_join(self) -> bool:
        """Whether there are several worlds, and few enough copies for `across`."""
        return len(self.full) > 1 and self.kept.bit_count() <= MAX_ACROSS

    def across(self) -> Cone:
        """Return the stronger cone that has them on the copies of all worlds together."""
        return Cone([self.kept], self.markov.independences(self.kept), self.deadline)


def _maximal(sets: Iterable[int]) -> list[int]:
    distinct = set(sets)
    return sorted(s for s in distinct if not any(s & t == s != t for t in distinct))
