"""The answer of `census`, and how it reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gdag.asp.criterion import gap_rules
from gdag.dsl.names import counted
from gdag.errors import LimitError
from gdag.reasoner.census.tally import Listed, Tally
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Lines, Table
from gdag.reasoner.enumeration.inclusion import maximal
from gdag.reasoner.enumeration.packed import unpack

Listing = Literal["undecided", "maximal"]

Checked = Literal["now", "earlier", "unread"]
"""When the checker saw the certificates of a census that has them."""

_LARGEST_COMPARED = 6
_FAULTS_SHOWN = 10
_CHECKED = {
    "now": "The independent checker confirmed every certificate.",
    "earlier": "The run that stored these shards checked their certificates, and the checksums "
    "show no change since. --open with --verify checks them again.",
    "unread": "The stored certificates have not been read. --open with --verify checks them.",
}


@dataclass(frozen=True)
class Census(Result):
    """The counts of a census. Graphs that time did not reach count as unknown.

    `total` is None if time ran out before the graphs were even listed.
    """

    settings: Json
    criteria: tuple[str, ...]
    total: int | None
    tally: Tally = field(repr=False)
    listing: Listing | None = None
    checked: Checked = "now"

    @property
    def interesting(self) -> int:
        """How many graphs were proved interesting."""
        return self._count("interesting")

    @property
    def uninteresting(self) -> int:
        """How many graphs were proved uninteresting."""
        return self._count("uninteresting")

    @property
    def unknown(self) -> int | None:
        """How many graphs have no verdict."""
        return None if self.total is None else self.total - self.interesting - self.uninteresting

    @property
    def unreached(self) -> int | None:
        """How many graphs the run did not get to."""
        return None if self.total is None else self.total - self.tally.by.total()

    @property
    def faults(self) -> list[str]:
        """What is wrong with each stored shard that failed its check, and so is not counted."""
        return sorted(self.tally.faults)

    @property
    def verified(self) -> bool:
        """Whether the checker has confirmed the certificate of each verdict that is counted."""
        return self.settings["verify"] and self.checked != "unread" and not self.faults

    @property
    def exit_status(self) -> int:
        return 1 if self.faults else 0

    @property
    def by(self) -> dict[str, int]:
        """How many graphs each criterion settled that those before it had not."""
        settled = {criterion: n for (_, criterion), n in self.tally.by.items()}
        return {name: settled.get(name, 0) for name in self.criteria}

    @property
    def undecided(self) -> list[str]:
        """The graphs on which every criterion, or with `gaps` every gap rule, was silent."""
        return sorted(spec for _, spec in self._open)

    @cached_property
    def maximal(self) -> list[str]:
        """The undecided graphs that lie inside no other one with the same independences."""
        if any(unpack(packed)[0] > _LARGEST_COMPARED for packed, _ in self._open):
            raise LimitError(
                f"maximal graphs are listed for up to {_LARGEST_COMPARED} observed nodes"
            )
        return maximal(self._open)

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
        return {"name": self.settings["rules"], "proves": self.settings.get("rules_prove")} | said

    @property
    def gap(self) -> int | None:
        """How many graphs were proved to have a quantum-classical gap, if that was asked."""
        return self._count_gaps(True)

    @property
    def no_gap(self) -> int | None:
        """How many were proved to have none, by being uninteresting."""
        return self._count_gaps(False)

    @property
    def gap_unknown(self) -> int | None:
        """How many were proved neither."""
        if self.total is None or self.gap is None or self.no_gap is None:
            return None
        return self.total - self.gap - self.no_gap

    @property
    def gap_by(self) -> dict[str, int]:
        """How many gaps each rule proved."""
        proved = {str(rule): n for (gap, rule), n in self.tally.gaps.items() if gap}
        return dict.fromkeys(map(str, gap_rules()), 0) | proved

    @property
    def _open(self) -> list[Listed]:
        return self.tally.gap_undecided if self.settings.get("gaps") else self.tally.undecided

    def _count_gaps(self, answer: bool) -> int | None:
        if not self.settings.get("gaps"):
            return None
        return sum(n for (gap, _), n in self.tally.gaps.items() if gap is answer)

    def _count(self, verdict: str) -> int:
        return sum(n for (found, _), n in self.tally.by.items() if found == verdict)

    def to_json(self) -> Json:
        keys = ("total", "interesting", "uninteresting", "unknown", "unreached", "by", "settings")
        found = {key: getattr(self, key) for key in (*keys, "verified", "faults")}
        if self.settings.get("gaps"):
            found |= {key: getattr(self, key) for key in ("gap", "no_gap", "gap_unknown", "gap_by")}
        if self.irreducible is not None:
            found |= {"irreducible": len(self.irreducible), "irreducible_graphs": self.irreducible}
        if self.user_rule:
            found["user_rule"] = self.user_rule
        return found | ({self.listing: getattr(self, self.listing)} if self.listing else {})

    def blocks(self) -> Iterator[Block]:
        if self.total is None:
            yield Heading("unknown: time ran out while the graphs were listed; raise --timeout")
            return
        if self.faults:
            yield Heading(f"invalid: {counted(len(self.faults), 'shard')} failed the check")
            yield Lines(self.faults[:_FAULTS_SHOWN])
            yield "Their graphs count as unknown below."
        n, sampled = self.settings["n"], "random " if self.settings.get("sample") else ""
        what = (
            f"mDAGs on {n} observed" if self.settings["family"] == "observed" else f"GDAGs of {n}"
        )
        yield Heading(
            f"{self.total:,} {sampled}{what} nodes: {self.uninteresting:,} uninteresting, "
            f"{self.interesting:,} interesting, {self.unknown:,} unknown"
        )
        yield _left_after("criterion", self.total, self.by)
        if self.no_gap is not None:
            yield Heading(
                f"Quantum-classical gap: {self.gap:,} have one, {self.no_gap:,} have none, "
                f"{self.gap_unknown:,} unknown"
            )
            yield _left_after("rule", self.total, {"(uninteresting)": self.no_gap} | self.gap_by)
        if self.unreached and not self.faults:
            yield (
                f"The run has not reached {self.unreached:,} graphs, and what follows speaks only "
                "of the others. With --out, it resumes."
            )
        if not self.settings["verify"]:
            gaps = " or the gaps" if self.settings.get("gaps") else ""
            yield (
                f"No certificates were built for the four graphical tests{gaps}, so those counts "
                "rest on the rule files alone. A run with --verify builds and checks them."
            )
        elif self.tally.by and not self.faults:
            yield _CHECKED[self.checked]
        if rule := self.user_rule:
            yield from _user_rule(rule)
        if self.irreducible is not None:
            yield Heading(f"Irreducible failures of the HLP condition: {len(self.irreducible)}")
            yield Lines(self.irreducible)
        if self.listing:
            graphs = getattr(self, self.listing)
            which = " whose gap is unknown" if self.settings.get("gaps") else ""
            yield Heading(f"{self.listing.capitalize()} graphs{which}: {len(graphs):,}")
            yield Lines(graphs)


def _left_after(title: str, left: int, counts: dict[str, int]) -> Table:
    rows = []
    for name, settled in counts.items():
        if left:
            left -= settled
            rows.append((name, f"{settled:,}", f"{left:,}"))
    return Table((title, "settled", "left"), rows)


def _user_rule(rule: Json) -> Iterator[Block]:
    yield f"Counted apart, {rule['name']} says {rule['proves']} of:"
    verdicts = ("uninteresting", "interesting", "unknown")
    rows = [(v, rule["verified"][v], rule["claimed"][v]) for v in verdicts]
    yield Table(("built-in verdict", "verified", "only claimed"), rows)
    if clashes := sum(a + b for v, a, b in rows if v not in ("unknown", rule["proves"])):
        yield f"It clashes with {clashes:,} verdicts. `gdag rules test` shows the smallest."
