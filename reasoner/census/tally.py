"""The counts of a census, which add up shard by shard."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

Columns = Mapping[str, Sequence[Any]]
"""A shard's rows, under the names that docs/census.md lists."""

Listed = tuple[int, str]
"""A graph's packed projection and its one-line spec."""


@dataclass
class Tally:
    """Counts, and the few graphs that users ask to see.

    `by` counts each (verdict, criterion), `user` each (verdict, what the user's rule said), and
    `gaps` each (gap, rule). `faults` names the stored shards that failed their check.
    """

    by: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    user: Counter[tuple[str, str]] = field(default_factory=Counter)
    gaps: Counter[tuple[bool | None, str | None]] = field(default_factory=Counter)
    undecided: list[Listed] = field(default_factory=list)
    gap_undecided: list[Listed] = field(default_factory=list)
    irreducible: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, columns: Columns, graph_in: Callable[[int], Listed]) -> "Tally":
        """Count one shard, whose graphs `graph_in` gives by row."""

        def pairs(first: str, second: str) -> Counter[Any]:
            return Counter(zip(columns.get(first, ()), columns.get(second, ()), strict=False))

        def where(name: str, value: object) -> list[Listed]:
            return [graph_in(i) for i, cell in enumerate(columns.get(name, ())) if cell == value]

        return cls(
            pairs("verdict", "criterion"),
            pairs("verdict", "user_rule"),
            pairs("gap", "gap_criterion"),
            where("verdict", "unknown"),
            where("gap", None),
            [spec for _, spec in where("irreducible", True)],
        )

    def add(self, other: "Tally") -> None:
        """Count another shard too."""
        for each in fields(self):
            mine = getattr(self, each.name)
            mine += getattr(other, each.name)
