"""Read a formula as gdag prints it, one token at a time."""

import re

from gdag.reasoner.checker.reading import require

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"', re.S)
# A quote that is never closed is one token too, or each later quote would scan to the end again.
_TOKEN = re.compile(_QUOTED.pattern + r"?|<=|>=|[\w.]+|(?<==)-[0-9]+|\S", re.S)


class FormulaTokens:
    """What is left of a formula."""

    def __init__(self, text: str) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]

    @property
    def next(self) -> str:
        """The next token, or "" at the end."""
        return self._tokens[-1]

    def take(self) -> str:
        """Take the next token."""
        require(self.next, "a formula ends too soon")
        return self._tokens.pop()

    def skip(self, token: str) -> bool:
        """Take the next token if it is this one."""
        return self.next == token and bool(self._tokens.pop())

    def word(self) -> str:
        """Take a name or a value, without its quotes."""
        token = self.take()
        if _QUOTED.fullmatch(token):
            return re.sub(r'\\(["\\])', r"\1", token[1:-1])
        require(re.fullmatch(r"-?[\w.]+", token), "a formula lacks a name or a value")
        return token

    def end(self) -> None:
        """Require that nothing is left."""
        require(not self.next, "a formula goes on after its end")
