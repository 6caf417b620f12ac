"""The finding of an inequality in probabilities, and how it is told."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from gdag.reasoner.check.method import Finding
from gdag.reasoner.core.result import Json
from gdag.reasoner.display.blocks import Block, Lines
from gdag.reasoner.entropy.comparisons import Sides

if TYPE_CHECKING:
    from gdag.reasoner.linear.certificates import InequalityJson

_WHOLE, _SHOWN = 24, 4
_WIDTH = 86
_TITLES = {
    "CHSH": "the CHSH inequality",
    "Pearl": "Pearl's instrumental inequality",
    "Bonet": "Bonet's instrumental inequality",
    "Verma": "this equality, a Verma constraint",
}
# A sign that starts a term, or else a quoted name, which may hold one.
_TERM = re.compile(r'"(?>(?:[^"\\]|\\.)*)"|( (?:[-+=]|<=) )')


@dataclass(frozen=True)
class Close(Finding):
    """An inequality whose violation rounding or sampling could account for."""

    unit = "probability"
    body: "InequalityJson"

    @property
    def comparison(self) -> Sides:
        return Sides(*map(cast(Json, self.body).__getitem__, Sides._fields))

    def keys(self) -> Json:
        return {"doubtful": self.body}

    def latex(self) -> str:
        return self.body["latex"]

    def blocks(self) -> Iterator[Block]:
        body = self.body
        yield f"Every classical model obeys {_TITLES.get(body['name'] or '', 'this inequality')}:"
        *terms, last = _pieces(body["inequality"])
        if len(terms) > _WHOLE:
            yield Lines(_lines([*terms[:_SHOWN], "...", last]))
            yield f"It has {len(terms):,} terms; --json and --latex print them all."
        else:
            yield Lines(_lines([*terms, last]))
        yield " ".join(filter(None, [body["legend"], *self._figures()]))

    def _figures(self) -> Iterator[str]:
        _, lhs, rhs, violated, margin, p, noise = self.comparison
        digits = next((n for n in range(6, 17) if f"{lhs:.{n}g}" != f"{rhs:.{n}g}"), None)
        if digits:
            yield f"The left side is {lhs:.{digits}g} and the right side {rhs:.{digits}g}."
        else:
            yield f"The left side exceeds the right side, {rhs:.6g}, only after 16 digits."
        if p is not None:
            verdict = "so chance is ruled out" if violated else "which does not rule out chance"
            yield f"The p-value is at most {p:.2g}, {verdict}."
        elif margin:
            verdict = "so it is violated" if violated else "so this shows no violation"
            yield f"Rounding could account for {margin:.2g} of the difference, {verdict}."
        if noise is not None and noise < 0.9999:
            share = f"{noise:.2%}" if noise else "under 0.01%"
            yield f"The violation survives {share} white noise (uniformly random outcomes)."


@dataclass(frozen=True)
class Broken(Close):
    """An inequality that no classical strategy beats, and that the table does."""

    proves = False

    def certificate(self) -> Json:
        return {"kind": "probabilities", **self.body}

    def keys(self) -> Json:
        return {}


def finding(body: "InequalityJson") -> Close:
    """Return what an inequality shows."""
    return Broken(body) if body["violated"] else Close(body)


def _pieces(text: str) -> list[str]:
    starts = [0, *(match.start() for match in _TERM.finditer(text) if match[1])]
    return [text[a:b].strip() for a, b in zip(starts, [*starts[1:], len(text)], strict=True)]


def _lines(pieces: list[str]) -> list[str]:
    """Break a formula between its terms."""
    lines = ["  " + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) < _WIDTH:
            lines[-1] += " " + piece
        else:
            lines.append("    " + piece)
    return lines
