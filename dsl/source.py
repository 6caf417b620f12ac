"""A text that is being read, and the places in it."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from gdag.errors import Place


class Source:
    """A file's name, and its text with plain line endings."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.name = name

    @cached_property
    def lines(self) -> list[str]:
        """The lines, without their endings."""
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))

    def place(self, offset: int) -> Place:
        """Return the line and column of a character."""
        row = bisect_right(self._starts, offset) - 1
        return Place(self.name, row + 1, offset - self._starts[row] + 1, self.lines[row])
