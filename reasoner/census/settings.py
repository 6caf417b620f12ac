"""What a census covers, and how it is cut into shards."""

import hashlib
from dataclasses import dataclass, fields
from math import comb, factorial
from typing import Literal, NamedTuple

from gdag.asp.criterion import Criterion
from gdag.asp.rules import ROOT
from gdag.deadline import NEVER, Deadline
from gdag.errors import InputError, LimitError
from gdag.reasoner.core.result import Json
from gdag.reasoner.enumeration.graphs import facet_sets, latent_sets, unlabelled_dags

LARGEST = {"observed": 5, "nodes": 7}
LARGEST_SAMPLED = 8
LARGEST_SAMPLE = 10_000_000

# The labelled complexes on six, seven and eight nodes (OEIS A006126).
_COMPLEXES = {6: 7_785_062, 7: 2_414_627_396_434, 8: 56_130_437_209_370_320_359_966}
_DAGS_IN_A_SHARD = {("observed", 5): 1, ("nodes", 6): 128, ("nodes", 7): 512}
_DRAWS_IN_A_SHARD = 250
_LISTING_SECONDS = 0.7

# No census reads these folders of asp/. Any other, present or future, counts.
_UNREAD = {"comparison", "discovery", "examples", "morality", "templates", "__pycache__"}
_SMALL = {"observed": 4, "nodes": 5}


class Shard(NamedTuple):
    """One unit of work: `size` graphs on some unlabelled DAGs, or else drawn at random."""

    number: int
    size: int
    dags: tuple[int, ...] = ()


@dataclass(frozen=True)
class Settings:
    """Everything that a census's results depend on."""

    family: Literal["observed", "nodes"]
    n: int
    graphical: bool = False
    irreducible: bool = False
    gaps: bool = False
    verify: bool = False
    outcomes: int = 4
    sample: int | None = None
    seed: int = 0
    rules: Criterion | None = None

    def validate(self) -> None:
        """Refuse what makes no sense or cannot finish."""
        flag = f"--{self.family} {self.n}"
        if self.family not in LARGEST or type(self.n) is not int or self.n < 1:
            raise InputError(f"{flag}: the number of nodes must be a whole number, 1 or more")
        if type(self.seed) is not int:
            raise InputError(f"--seed must be a whole number, not {self.seed!r}")
        if self.irreducible and self.family != "nodes":
            raise InputError("--irreducible speaks of GDAGs, so use it with --nodes")
        if not _is_count(self.outcomes, 8):
            raise InputError(f"--outcomes must be from 1 to 8, not {self.outcomes}")
        if self.sample is not None and not _is_count(self.sample, LARGEST_SAMPLE):
            raise InputError(f"--sample must be from 1 to {LARGEST_SAMPLE:,}, not {self.sample}")
        if self.n > LARGEST_SAMPLED:
            raise LimitError(
                f"{flag} has far more than {self._at_least(LARGEST_SAMPLED):,} graphs; "
                f"even --sample goes only up to {LARGEST_SAMPLED} nodes"
            )
        if self.n > LARGEST[self.family] and self.sample is None:
            raise LimitError(
                f"{flag} has at least {self._at_least(self.n):,} graphs, too many to finish; "
                "classify a random sample of them with --sample 1000 --seed 1"
            )

    def shards(self, deadline: Deadline = NEVER) -> list[Shard]:
        """Return the units of work. They depend on the settings alone."""
        if self.sample is not None:
            starts = enumerate(range(0, self.sample, _DRAWS_IN_A_SHARD))
            return [Shard(i, min(_DRAWS_IN_A_SHARD, self.sample - start)) for i, start in starts]
        codes = facet_sets if self.family == "observed" else latent_sets
        # A listing that takes only a moment gives the total even to a run with no time.
        deadline = Deadline(max(deadline.remaining, _LISTING_SECONDS))
        dags, shards = unlabelled_dags(self.n, deadline), list[Shard]()
        size = _DAGS_IN_A_SHARD.get((self.family, self.n), 8)
        for start in range(0, len(dags), size):
            deadline.check()
            group = tuple(dags[start : start + size])
            shards.append(Shard(len(shards), sum(len(codes(self.n, e)) for e in group), group))
        return shards

    @property
    def is_small(self) -> bool:
        """Whether the whole census takes about as long as starting workers would."""
        if self.sample is not None:
            return self.sample <= _DRAWS_IN_A_SHARD
        return self.n <= _SMALL[self.family]

    def to_json(self) -> Json:
        """Return the settings as a folder records them, with a digest of the rules."""
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        texts = [*_shipped_texts(), self.rules.file.text if self.rules else ""]
        digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()
        return found | {
            "rules": self.rules and self.rules.name,
            "rules_prove": self.rules and self.rules.proves,
            "rule_files": digest,
        }

    def _at_least(self, n: int) -> int:
        """Count the labelled graphs, of which at most n! are isomorphic to one another."""
        dags = [1]
        for m in range(1, n + 1):
            terms = (
                (-1) ** (k + 1) * comb(m, k) * 2 ** (k * (m - k)) * dags[m - k]
                for k in range(1, m + 1)
            )
            dags.append(sum(terms))
        return dags[n] * (_COMPLEXES[n] if self.family == "observed" else 1 << n) // factorial(n)


def require_workers(workers: int | None) -> None:
    """Refuse a number of processes that makes no sense."""
    if workers is not None and (type(workers) is not int or workers < 1):
        raise InputError(f"--workers must be 1 or more, not {workers}")


def _is_count(number: object, most: int) -> bool:
    return type(number) is int and 1 <= number <= most


def _shipped_texts() -> list[str]:
    """Return the name and the text of each rule file and data file that a census may read."""
    texts = []
    for path in sorted(ROOT.glob("*/**/[!.]*")):
        name = path.relative_to(ROOT)
        if path.is_file() and _UNREAD.isdisjoint(name.parts):
            texts += [name.as_posix(), path.read_text(encoding="utf-8", errors="replace")]
    return texts
