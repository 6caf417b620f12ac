"""Distributions written as formulas over independent sources.

A name that nothing defines is a fair bit.

>>> evaluate(Excerpt("F = A*D", Place("<text>")))
(('F', 'A', 'D'), Counter({(0, 0, 0): 1, (0, 0, 1): 1, (0, 1, 0): 1, (1, 1, 1): 1}))
"""

import operator
import re
from collections import Counter
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import lcm, prod
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from gdag import dsl
from gdag.deadline import NEVER, Deadline
from gdag.dsl.inequalities import readings
from gdag.dsl.names import check_name, listed, spell, unquote
from gdag.dsl.spec import Excerpt
from gdag.errors import InputError, LimitError, Place

MAX_COMBINATIONS = 2**18
MAX_VALUE = 10**15

_SPELLINGS: dict[str, Callable[[int, int], int]] = {
    "or | || ∨": lambda a, b: bool(a or b),
    "and & && ∧": lambda a, b: bool(a and b),
    "xor ^ ⊕": operator.xor,
    "== not ¬ !": operator.eq,  # A unary operator has 0 on its left.
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "- −": operator.sub,
    "* × ·": operator.mul,
    "//": operator.floordiv,
    "% mod": operator.mod,
}
_OPERATORS = {sign: apply for signs, apply in _SPELLINGS.items() for sign in signs.split()}
_NAME = r'(?:[\w.]+|"(?:[^"\\\n]|\\.)*")'
_OPENING = re.compile(rf"(?>(?:\s|#[^\n]*\n)*){_NAME}(?:\s*=|(?:\s*,\s*{_NAME})*\s*~)")
_LAWS = "bit, uniform(3), bernoulli(1/4) or categorical(1/2, 1/4, 1/4)"


@cache
def _lark() -> Lark:
    grammar = Path(dsl.__file__).with_name("formulas.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr")


def opens_with_formula(text: str) -> bool:
    """Return whether a text starts as formulas do, and not as a table does."""
    return bool(_OPENING.match(text)) and not text.lstrip().startswith("sep=")


def evaluate(
    excerpt: Excerpt, nodes: Collection[str] = (), deadline: Deadline = NEVER
) -> tuple[tuple[str, ...], Counter[tuple[int, ...]]]:
    """Return every name in the formulas, and the integer weight of each outcome.

    `nodes` are names that are known to be meant, however much they look like slips.
    """
    system = _System(excerpt)
    system.add_fair_bits(nodes)
    laws = system.laws
    size = prod(map(len, laws.values()))
    if size > MAX_COMBINATIONS:
        limit = f"{MAX_COMBINATIONS:,} combinations of values"
        raise LimitError(f"the sources are past the limit of {limit}", excerpt.place)
    columns: dict[str, Any] = dict(
        zip(laws, zip(*product(*laws.values()), strict=True), strict=True)
    )
    for name in system.order():
        columns[name] = system.column(system.formulas[name], columns, size, deadline)
    names = (*system.formulas, *laws)
    chances = map(prod, product(*(law.values() for law in laws.values())))
    weights = Counter[tuple[int, ...]]()
    outcomes = zip(*map(columns.get, names), strict=True)
    for outcome, chance in zip(outcomes, deadline.watch(chances), strict=True):
        weights[outcome] += chance
    return names, weights


def _word(token: Token) -> str:
    return unquote(token) if token.type == "STRING" else str(token)


def _mentions(formula: Tree[Token]) -> list[Token]:
    tokens = [c for branch in formula.iter_subtrees() for c in branch.children]
    named = [t for t in tokens if isinstance(t, Token) and t.type in ("NAME", "STRING")]
    return sorted(named, key=lambda token: token.start_pos or 0)


class _System:
    """The sources, each with the weights of its values, and the formulas."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self.laws: dict[str, dict[int, int]] = {}
        self.formulas: dict[str, Tree[Token]] = {}
        self.places: dict[str, Place] = {}
        try:
            statements: list[Any] = _lark().parse(excerpt.text + "\n").children
        except UnexpectedInput as error:
            message = "this is not a formula such as F = A*D xor 1, or a source such as X ~ bit"
            raise InputError(message, self.at(error)) from None
        for statement in statements:
            head, *rest = statement.children
            if statement.data == "formula":
                self.formulas[self.define(head)] = Tree("value", rest)
            else:
                self.laws |= dict.fromkeys(map(self.define, head.children), self.law(*rest))
        if not self.places:
            raise InputError("there is no formula; write one such as F = A*D", excerpt.place)

    def at(self, token: Any) -> Place:
        start, lines = self.excerpt.place, self.excerpt.text.split("\n")
        line = min(token.line, len(lines))
        before = (start.column or 1) - 1 if line == 1 else 0
        text = (start.text or "")[:before].ljust(before) + lines[line - 1]
        return Place(start.file, (start.line or 1) + line - 1, before + token.column, text)

    def define(self, token: Token) -> str:
        name, place = _word(token), self.at(token)
        check_name(name, place)
        if name in self.places:
            raise InputError(f"{spell(name)} is defined twice", place)
        self.places[name] = place
        return name

    def law(self, name: Token, *arguments: Token) -> dict[int, int]:
        match name.lower(), [Fraction(argument) for argument in arguments]:
            case "bit", []:
                return {0: 1, 1: 1}
            case "uniform", [count] if count >= 1 and count.denominator == 1:
                return dict.fromkeys(range(min(int(count), MAX_COMBINATIONS + 1)), 1)
            case "bernoulli", [p] if p <= 1:
                chances = [1 - p, p]
            case "categorical", chances if chances:
                if sum(chances) != 1:
                    message = f"these sum to {sum(chances)}, not 1; write fractions such as 1/3"
                    raise InputError(message, self.at(name))
            case _:
                raise InputError(f"a source is written like {_LAWS}", self.at(name))
        scale = lcm(*(p.denominator for p in chances))
        return {value: int(p * scale) for value, p in enumerate(chances) if p}

    def add_fair_bits(self, nodes: Collection[str]) -> None:
        """Make each undefined name a fair bit, unless it looks like a slip for other names."""
        used = {_word(t): t for formula in self.formulas.values() for t in _mentions(formula)}
        known = {*self.places, *used, *nodes}
        for name, token in used.items():
            if name in self.places:
                continue
            check_name(name, self.at(token))
            if name not in nodes:
                others = known - {name}
                meant = [other for other in sorted(others) if other.lower() == name.lower()]
                meant += ["*".join(way) for way in readings(name, others)]
                if meant and (nodes or "*" in meant[0]):
                    raise InputError(
                        f"{spell(name)} is not defined; write {meant[0]} if you mean that, "
                        f"or else declare {spell(name)} ~ bit",
                        self.at(token),
                    )
            self.laws[name] = {0: 1, 1: 1}

    def order(self) -> list[str]:
        """Return the formulas' names, each after those that it uses."""
        uses = {name: map(_word, _mentions(tree)) for name, tree in self.formulas.items()}
        try:
            return [name for name in TopologicalSorter(uses).static_order() if name in uses]
        except CycleError as error:
            circle = error.args[1][1:]
            message = f"the definition of {listed(circle)} is circular"
            raise InputError(message, self.places[circle[0]]) from None

    def column(
        self, formula: Tree[Token], columns: dict[str, Any], size: int, deadline: Deadline
    ) -> Any:
        """Return a formula's value for each combination of the sources."""
        done: dict[int, Any] = {}

        def values(part: Any) -> Any:
            if isinstance(part, Tree):
                return done.pop(id(part))
            return [int(part)] * size if part.type == "INTEGER" else columns[_word(part)]

        for branch in formula.iter_subtrees():
            parts: list[Any] = branch.children
            if branch is formula:
                break
            left = [0] * size if branch.data == "unary" else values(parts[0])
            sign = parts[-2].lower() if branch.data == "unary" or len(parts) == 3 else "*"
            try:
                result = list(map(_OPERATORS[sign], deadline.watch(left), values(parts[-1])))
            except ZeroDivisionError:
                raise InputError("this can divide by zero", self.at(parts[-2])) from None
            if max(result) > MAX_VALUE or min(result) < -MAX_VALUE:
                raise LimitError("a value is past the limit of 15 digits", self.excerpt.place)
            done[id(branch)] = result
        return list(map(int, values(formula.children[0])))
