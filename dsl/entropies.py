"""Entropies, mutual informations and linear inequalities in them, and how they are written."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from gdag.dsl.names import spell
from gdag.dsl.values import Setting, spell_setting

_LATEX = {c: "\\" + c for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho - "
    "sigma tau upsilon phi chi psi omega"
)
_LETTERS = {chr(0x3B1 + i): name for i, name in enumerate(_GREEK.split()) if name != "-"}
_LETTERS |= {c: _LETTERS[c.lower()].title() for c in "ΓΔΘΛΞΠΣΥΦΨΩ"}


class EntropyTerm(NamedTuple):
    """I(x:y|given), or H(x|given) if `y` is empty, with the nodes of `setting` held.

    With a `third` set it is I(x:y:third|given): I(x:y|given) less I(x:y|third,given), which can
    be negative.
    """

    x: tuple[str, ...]
    y: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    setting: Setting = ()
    third: tuple[str, ...] = ()

    @property
    def nodes(self) -> frozenset[str]:
        """The nodes that vary."""
        return frozenset(self.x + self.y + self.given + self.third)

    def entropies(self) -> list[tuple[frozenset[str], int]]:
        """Return the joint entropies whose signed sum this is."""
        if self.third:
            plain, within = (
                EntropyTerm(self.x, self.y, self.given + more) for more in ((), self.third)
            )
            return plain.entropies() + [(nodes, -sign) for nodes, sign in within.entropies()]
        z = frozenset(self.given)
        signed = [(z.union(self.x), 1), (z, -1)]
        if self.y:
            signed += [(z.union(self.y), 1), (self.nodes, -1)]
        return [(nodes, sign) for nodes, sign in signed if nodes]

    def __str__(self) -> str:
        *sets, given = ([spell(name) for name in names] for names in self._sets)
        return write_term(sets, given + spell_setting(self.setting))

    def latex(self) -> str:
        """Return the term for LaTeX's math mode."""
        *sets, given = ([latex_name(name) for name in names] for names in self._sets)
        given += [
            f"{latex_name(name)}{{=}}{latex_name(str(value))}" for name, value in self.setting
        ]
        return write_term(sets, given, "{:}", r" \mid ")

    @property
    def _sets(self) -> tuple[tuple[str, ...], ...]:
        return self.x, self.y, self.third, self.given


def write_term(sets: Sequence[list[str]], given: list[str], on: str = ":", bar: str = "|") -> str:
    """Return the H of one set, or the I of several, of names that are spelt already."""
    parts = [",".join(names) for names in sets if names]
    head = f"{'I' if len(parts) > 1 else 'H'}({on.join(parts)}"
    return f"{head}{bar}{','.join(given)})" if given else f"{head})"


Sum = tuple[tuple[Fraction, EntropyTerm | None], ...]
"""Terms with their coefficients. None stands for one bit, in a constant."""


@dataclass(frozen=True)
class Inequality:
    """Two sums, and "<=", ">=" or "=" between them."""

    left: Sum
    relation: str
    right: Sum

    @property
    def terms(self) -> list[EntropyTerm]:
        """The terms of both sides."""
        return [term for _, term in self.left + self.right if term]

    def slacks(self) -> Iterator[Sum]:
        """Yield the sums that it says are not negative: one, or two for an equation."""
        if self.relation != ">=":
            yield self.right + tuple((-weight, term) for weight, term in self.left)
        if self.relation != "<=":
            yield self.left + tuple((-weight, term) for weight, term in self.right)

    def __str__(self) -> str:
        return f"{_sum(self.left, str, str)} {self.relation} {_sum(self.right, str, str)}"

    def latex(self) -> str:
        """Return the inequality for LaTeX's math mode, with amsmath."""
        left, right = (
            _sum(side, _latex_number, EntropyTerm.latex) for side in (self.left, self.right)
        )
        relation = {"<=": r"\leq", ">=": r"\geq", "=": "="}[self.relation]
        return f"{left} {relation} {right}"


def _sum(terms: Sum, number: Callable[[Fraction], str], write: Callable[[EntropyTerm], str]) -> str:
    text = ""
    for weight, term in terms:
        factors = [number(abs(weight))] if abs(weight) != 1 or not term else []
        plus, minus = (" + ", " - ") if text else ("", "-")
        sign = minus if weight < 0 else plus
        text += sign + " ".join([*factors, write(term)] if term else factors)
    return text or "0"


def _latex_number(number: Fraction) -> str:
    top, bottom = number.as_integer_ratio()
    return str(top) if bottom == 1 else rf"\tfrac{{{top}}}{{{bottom}}}"


def latex_name(name: str) -> str:
    """Return a name or a value for LaTeX's math mode."""
    if re.fullmatch(r"-?[0-9]+", name):
        return name
    if short := re.fullmatch(f"([A-Za-z{''.join(_LETTERS)}])([0-9]*)", name):
        letter = f"{{\\{_LETTERS[short[1]]}}}" if short[1] in _LETTERS else short[1]
        return f"{letter}_{{{short[2]}}}" if short[2] else letter
    return r"\text{" + "".join(_LATEX.get(c, c) for c in name) + "}"
