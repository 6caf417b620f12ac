"""The answer of `census`, and how it reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gdag.errors import LimitError
from gdag.reasoner.census.tally import Tally
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Table
from gdag.reasoner.enumeration.inclusion import maximal
from gdag.reasoner.enumeration.packed import unpack

Listing = Literal["undecided", "maximal"]

_LARGEST_COMPARED = 6


@dataclass(frozen=True)
class Census(Result):
    """The counts of a census. Graphs that time did not reach count as unknown."""

    settings: Json
    criteria: tuple[str, ...]
    total: int
    tally: Tally = field(repr=False)
    listing: Listing | None = None

    @property
    def interesting(self) -> int:
        """How many graphs were proved interesting."""
        return self._count("interesting")

    @property
    def uninteresting(self) -> int:
        """How many graphs were proved uninteresting."""
        return self._count("uninteresting")

    @property
    def unknown(self) -> int:
        """How many graphs have no verdict."""
        return self.total - self.interesting - self.uninteresting

    @property
    def unreached(self) -> int:
        """How many graphs the run did not get to."""
        return self.total - self.tally.by.total()

    @property
    def by(self) -> dict[str, int]:
        """How many graphs each criterion settled that those before it had not."""
        settled = {criterion: n for (_, criterion), n in self.tally.by.items()}
        return {name: settled.get(name, 0) for name in self.criteria}

    @property
    def undecided(self) -> list[str]:
        """The graphs on which every criterion was silent, as one-line specs."""
        return sorted(spec for _, spec in self.tally.undecided)

    @cached_property
    def maximal(self) -> list[str]:
        """The undecided graphs that lie inside no other one with the same independences."""
        if any(unpack(packed)[0] > _LARGEST_COMPARED for packed, _ in self.tally.undecided):
            raise LimitError(
                f"maximal graphs are listed for up to {_LARGEST_COMPARED} observed nodes"
            )
        return maximal(self.tally.undecided)

    @property
    def irreducible(self) -> list[str] | None:
        """The irreducible failures of the HLP condition, if they were asked for."""
        return sorted(self.tally.irreducible) if self.settings["irreducible"] else None

    @property
    def user_rule(self) -> Json | None:
        """On how many graphs of each built-in verdict the user's rule was verified or claimed."""
        if not self.settings.get("rules"):
            return None
        said: dict[str, Counter[str]] = {word: Counter() for word in ("verified", "claimed")}
        for (verdict, word), n in sorted(self.tally.user.items()):
            said.get(word, Counter())[verdict] += n
        return {"name": self.settings["rules"], "proves": self.settings["rules_prove"]} | said

    def _count(self, verdict: str) -> int:
        return sum(n for (found, _), n in self.tally.by.items() if found == verdict)

    def to_json(self) -> Json:
        keys = ("total", "interesting", "uninteresting", "unknown", "unreached", "by", "settings")
        found = {key: getattr(self, key) for key in keys} | {"verified": self.settings["verify"]}
        if self.irreducible is not None:
            found |= {"irreducible": len(self.irreducible), "irreducible_graphs": self.irreducible}
        if self.user_rule:
            found["user_rule"] = self.user_rule
        return found | ({self.listing: getattr(self, self.listing)} if self.listing else {})

    def blocks(self) -> Iterator[Block]:
        n, sampled = self.settings["n"], "random " if self.settings.get("sample") else ""
        what = (
            f"mDAGs on {n} observed" if self.settings["family"] == "observed" else f"GDAGs of {n}"
        )
        yield Heading(
            f"{self.total:,} {sampled}{what} nodes: {self.uninteresting:,} uninteresting, "
            f"{self.interesting:,} interesting, {self.unknown:,} unknown"
        )
        left, rows = self.total, []
        for name, settled in self.by.items():
            if left:
                left -= settled
                rows.append((name, f"{settled:,}", f"{left:,}"))
        yield Table(("criterion", "settled", "left"), rows)
        if self.unreached:
            yield f"The run has not reached {self.unreached:,} graphs. With --out, it resumes."
        if self.settings["verify"]:
            yield "The independent checker confirmed every certificate."
        if rule := self.user_rule:
            yield from _user_rule(rule)
        if self.irreducible is not None:
            yield Heading(f"Irreducible failures of the HLP condition: {len(self.irreducible)}")
            yield Lines(self.irreducible)
        if self.listing:
            graphs = getattr(self, self.listing)
            yield Heading(f"{self.listing.capitalize()} graphs: {len(graphs):,}")
            yield Lines(graphs)


def _user_rule(rule: Json) -> Iterator[Block]:
    yield f"Counted apart, {rule['name']} says {rule['proves']} of:"
    verdicts = ("uninteresting", "interesting", "unknown")
    rows = [(v, rule["verified"][v], rule["claimed"][v]) for v in verdicts]
    yield Table(("built-in verdict", "verified", "only claimed"), rows)
    if clashes := sum(a + b for v, a, b in rows if v not in ("unknown", rule["proves"])):
        yield f"It clashes with {clashes:,} verdicts. `gdag rules test` shows the smallest."
