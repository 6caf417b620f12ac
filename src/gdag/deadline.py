"""Time budgets. Running out is an exception, so that it can never be read as "no"."""

import math
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from gdag.errors import InputError, Undecided

DEFAULT_TIMEOUT = 30.0
VERIFY_TIMEOUT = 60.0
CENSUS_TIMEOUT = 24 * 3600.0

Item = TypeVar("Item")


class OutOfTime(Undecided):
    """The budget ended, and a longer one may help."""


class Deadline:
    """The moment by which a search must stop."""

    def __init__(self, seconds: float = math.inf) -> None:
        if not isinstance(seconds, int | float) or not seconds >= 0:
            raise InputError(f"the timeout must be a number of seconds, 0 or more, not {seconds}")
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        """The seconds that are left."""
        return max(0.0, self._end - time.monotonic())

    def check(self) -> None:
        """Raise `OutOfTime` if the moment has passed."""
        if time.monotonic() >= self._end:
            raise OutOfTime

    def watch(self, items: Iterable[Item], every: int = 5_000) -> Iterator[Item]:
        """Yield the items, with a check after `every` so many. A shorter run is never stopped."""
        for number, item in enumerate(items):
            if number and not number % every:
                self.check()
            yield item

    def within(self, seconds: float) -> "Deadline":
        """Return a deadline for one step: `seconds` from now, or this one if it is sooner."""
        return Deadline(min(seconds, self.remaining))


NEVER = Deadline()
