"""The errors that gdag raises, and the pieces that their messages share."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def visible(text: str) -> str:
    """Return the text with an escape, as in JSON, for each character that steers a terminal."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class Place(NamedTuple):
    """A position in a user's file. `text` is that line, shown above a caret."""

    file: str
    line: int | None = None
    column: int | None = None
    text: str | None = None

    def locate(self, message: str) -> str:
        """Return the message with the position before it and the marked line below it."""
        where = ":".join(str(part) for part in self[:3] if part is not None)
        if self.text is None or self.column is None:
            return f"{where}: {message}"
        start = max(0, self.column - 61)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : start + 120])
        return f"{where}: {message}\n  {shown}\n  {' ' * (self.column - 1 - start)}^"


class GdagError(Exception):
    """A fault that the user can mend. The command line shows it without a traceback."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(visible(place.locate(message) if place else message))
        self.place = place


class InputError(GdagError, ValueError):
    """A file, a graph or an argument is not what the operation needs."""


class LimitError(GdagError):
    """The input is past a stated size limit."""


class RuleError(GdagError):
    """A rule file is faulty."""


class BugError(RuntimeError):
    """gdag contradicted itself, for instance by failing its own certificate check."""


class Undecided(Exception):
    """A method gave up. A public function catches this and answers "unknown", never "no"."""


class TooLarge(Undecided):
    """The problem is past a method's size, so more time would not help."""


class Inexact(Undecided):
    """Floating point found something that exact arithmetic could not confirm."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return "; did you mean …?" for the known word nearest to `word`, or ""."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    close = get_close_matches(word[:100].casefold(), folded, n=1)
    return f"; did you mean {folded[close[0]]}?" if close else ""
