"""Split DOT, dagitty's text or BIF into tokens, which a reader takes one at a time."""

import re
import sys
from functools import cached_property

from gdag.dsl.source import Source
from gdag.errors import InputError, Place

MAX_DEPTH = 100

COMMENT = r"//[^\n]*+|/\*.*?\*/"
STRING = r'"(?>(?:[^"\\]++|\\.)*)"'

_UNCLOSED = {'"': "quotation", "/*": "comment", "<": "<", "{": "{"}


class Tokens:
    """The tokens of a source between the offsets `start` and `end`. The last is "".

    `current` is the next one to be taken, and `index` its number.
    """

    def __init__(
        self, source: Source, start: int, token: str, comment: str = COMMENT, end: int = sys.maxsize
    ) -> None:
        self._source, self._span = source, (start, end)
        # What is no token takes the rest of the text with it, so no part is scanned twice.
        self._pattern = re.compile(rf"(?>(?:\s++|{comment})*)({token}|.*)", re.S)
        self._all: list[str] = self._pattern.findall(source.text, start, end)
        while self._all and not self._all[-1]:
            self._all.pop()
        if self._all and not re.fullmatch(token, self._all[-1], re.S):
            raise self.error(_complaint(self._all[-1]), len(self._all) - 1)
        self._all.append("")
        self.index, self.current = 0, self._all[0]

    def take(self) -> str:
        """Return the current token, and move on."""
        token = self.current
        if token:
            self.index += 1
            self.current = self._all[self.index]
        return token

    def skip(self, token: str) -> bool:
        """Take the current token if it is this one."""
        return self.current == token and bool(self.take())

    def expect(self, token: str) -> None:
        """Take the current token, which must be this one."""
        if not self.skip(token):
            raise self.wanted(token)

    def wanted(self, what: str) -> InputError:
        """Return the error that `what` should have stood here."""
        found = repr(self.current[:30]) if self.current else "the end of the file"
        return self.error(f"expected {what}, but found {found}", self.index)

    def error(self, message: str, index: int) -> InputError:
        """Return an error that points at a token."""
        return InputError(message, self.place(index))

    def place(self, index: int) -> Place:
        """Return where a token is."""
        return self._source.place(self._offsets[index])

    def offset(self, index: int) -> int:
        """Return where in the text a token starts."""
        return self._offsets[index]

    @property
    def previous(self) -> str:
        """The token that was taken last."""
        return self._all[self.index - 1]

    def skipped(self) -> str:
        """Return the white space and the comments before the current token."""
        start = self._offsets[self.index - 1] + len(self.previous)
        return self._source.text[start : self._offsets[self.index]]

    @cached_property
    def _offsets(self) -> list[int]:
        found = self._pattern.finditer(self._source.text, *self._span)
        return [token.start(1) if token[1] else token.start() for token in found]


def _complaint(rest: str) -> str:
    if rest.startswith(("<-", "o->")):
        return "DOT has only -> and --; write A -> B [dir=back] or A -> B [dir=both]"
    for opening, what in _UNCLOSED.items():
        if rest.startswith(opening):
            return f"this {what} is never closed"
    return f'unexpected {rest[0]!r}; if it is part of a name, put the name in straight quotes (")'
