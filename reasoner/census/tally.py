"""The counts of a census, which add up shard by shard."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    """Counts, and the few graphs that users ask to see, as one-line specs.

    `by` counts each (verdict, criterion). `user` counts each (verdict, what the user's rule said).
    An undecided graph comes with its packed projection.
    """

    by: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    user: Counter[tuple[str, str]] = field(default_factory=Counter)
    undecided: list[tuple[int, str]] = field(default_factory=list)
    irreducible: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        """Count another shard too."""
        self.by += other.by
        self.user += other.user
        self.undecided += other.undecided
        self.irreducible += other.irreducible
