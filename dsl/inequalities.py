"""Parse sums of entropies and inequalities between them.

>>> str(parse_inequality("I(Z;XY) ≤ 2(H(X) - H(X|Z=0)/2)", ["X", "Y", "Z"]))
'I(Z:X,Y) <= 2 H(X) - H(X|Z=0)'
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from lark import Lark, Token, Tree, UnexpectedInput

from gdag.dsl.entropies import EntropyTerm, Inequality, Sum
from gdag.dsl.names import listed, spell, unquote
from gdag.dsl.values import Value, as_value
from gdag.errors import InputError, LimitError, Place, suggestion

MAX_LENGTH = 100_000
MAX_DIGITS = 100

_RELATIONS = {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "==": "="}

Objection = Callable[[str, bool], str | None]
"""Given a node, and whether it is held at a value, says why it cannot stand there."""


class HasInequality(Protocol):
    """An entry in a list of inequalities, or a proof of one."""

    @property
    def inequality(self) -> Inequality: ...


InequalityLike = str | Inequality | HasInequality


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_suffix(".lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["inequality", "sum"])


def parse_inequality(
    text: InequalityLike, nodes: Collection[str], objection: Objection | None = None
) -> Inequality:
    """Parse two sums with a relation between them, or an inequality that an answer listed."""
    found = getattr(text, "inequality", text)
    reader = _Reader(str(found) if isinstance(found, Inequality) else found, nodes, objection)
    left, relation, right = reader.read("inequality")
    return Inequality(left, _RELATIONS.get(relation, str(relation)), right)


def parse_sum(text: str, nodes: Collection[str]) -> Sum:
    """Parse one side of an inequality."""
    found: Sum = _Reader(text, nodes, None).read("sum")
    return found


def readings(word: str, names: Collection[str]) -> list[tuple[str, ...]]:
    """Return up to two ways to read a word as several names run together."""
    ways: list[list[tuple[str, ...]]] = [[()]]
    for end in range(1, min(len(word), 200) + 1):
        pieces = ((start, word[start:end]) for start in range(end) if ways[start])
        ways.append([(*w, name) for at, name in pieces if name in names for w in ways[at]][:2])
    return ways[-1] if len(ways) > len(word) else []


class _Reader:
    """Turns a tree into sums. Its methods are named after the grammar's rules."""

    def __init__(self, text: object, nodes: Collection[str], objection: Objection | None) -> None:
        if not isinstance(text, str):
            raise InputError(f'an inequality is text, such as "I(A:B) <= H(A)", not {text!r}')
        if len(text) > MAX_LENGTH:
            raise LimitError(f"the inequality is past the limit of {MAX_LENGTH:,} characters")
        self.text, self.nodes, self.objection = text.replace("\n", " "), nodes, objection

    def at(self, position: int | None) -> Place:
        return Place("<inequality>", 1, (position or 0) + 1, self.text)

    def read(self, start: str) -> Any:
        try:
            tree = _lark().parse(self.text, start=start)
        except UnexpectedInput as error:
            ended = getattr(getattr(error, "token", None), "type", "") == "$END"
            position = len(self.text) if ended else error.pos_in_stream or 0
            raise InputError(self.complaint(position), self.at(position)) from None
        done: dict[int, Any] = {}
        for branch in tree.iter_subtrees():
            parts = [done[id(c)] if isinstance(c, Tree) else c for c in branch.children]
            done[id(branch)] = getattr(self, branch.data)(*parts)
        return done[id(tree)]

    def complaint(self, position: int) -> str:
        rest, example = self.text[position:], 'as in "I(A:B|C) + H(B|A=0) <= 2 H(A,B)"'
        if not rest:
            if self.text.count("(") > self.text.count(")"):
                return "a bracket is left open"
            return f"this ends too soon; write two sums with <=, >= or = between them, {example}"
        if rest.startswith(("P(", "E(")):
            return (
                "this takes entropies, H and I. `inequalities --probabilities` lists and confirms "
                "inequalities in probabilities, and `check` finds one that a table violates"
            )
        if rest[0] in "<>" and rest[1:2] != "=":
            return f"a strict inequality fails when all nodes are constant; write {rest[0]}="
        return f"{rest[0]!r} cannot stand here; write one inequality, {example}"

    def inequality(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def sum(self, *parts: Any) -> Sum:
        terms, sign = list[tuple[Fraction, EntropyTerm | None]](), 1
        for part in parts:
            if isinstance(part, Token):
                sign = 1 if part == "+" else -1
            else:
                terms += [(sign * weight, term) for weight, term in part if weight]
        return tuple(terms)

    def product(self, *parts: Any) -> Sum:
        scale, divide, place = Fraction(1), False, None
        linear: Sum | None = None
        for part in parts:
            if isinstance(part, Token):
                place = self.at(part.start_pos)
                if part.type != "NUMBER":
                    divide = part.type == "OVER"
                    continue
                part = ((Fraction(part[: 2 * MAX_DIGITS + 2]), None),)
            if any(term for _, term in part):
                if linear or divide:
                    message = "entropies can only be added and scaled; is a + or - missing?"
                    raise InputError(message, place or self.at(0))
                linear = part
            else:
                number = sum(weight for weight, _ in part)
                if divide and not number:
                    raise InputError("this divides by zero", place)
                scale = scale / number if divide else scale * number
            divide = False
        scaled = tuple((scale * weight, term) for weight, term in linear or [(Fraction(1), None)])
        if any(max(abs(w.numerator), w.denominator) > 10**MAX_DIGITS for w, _ in scaled):
            raise LimitError(f"a coefficient is past the limit of {MAX_DIGITS} digits", place)
        return scaled

    def term(self, function: Token, *parts: Any) -> Sum:
        place = self.at(function.start_pos)
        sets = [part for part in parts if isinstance(part, list)]
        given, held = parts[-1] if isinstance(parts[-1], tuple) else ([], {})
        if len(sets) not in ((1,) if function[0] in "Hh" else (2, 3)):
            message = "H takes one set of nodes and I two or three: H(A,B|C), I(A:B|C), I(A:B:C)"
            raise InputError(message, place)
        x, y, third, *_ = *map(tuple, sets), (), ()
        term = EntropyTerm(x, y, tuple(given), tuple(sorted(held.items())), third)
        if both := held.keys() & term.nodes:
            raise InputError(
                f"{spell(min(both))} is held at a value here, so it cannot vary", place
            )
        return ((Fraction(1), term),)

    def names(self, *tokens: Token) -> list[str]:
        return list(dict.fromkeys(name for token in tokens for name in self.resolve(token)))

    def given(self, *parts: Any) -> tuple[list[str], dict[str, Value]]:
        held: dict[str, Value] = {}
        for token, name, value in (part for part in parts if isinstance(part, tuple)):
            if held.setdefault(name, value) != value:
                raise InputError(f"{spell(name)} is given two values", self.at(token.start_pos))
        return self.names(*(part for part in parts if isinstance(part, Token))), held

    def held(self, token: Token, value: Token) -> tuple[Token, str, Value]:
        (name,) = self.resolve(token, held=True)
        return token, name, as_value(unquote(value) if value.type == "STRING" else value)

    def resolve(self, token: Token, held: bool = False) -> tuple[str, ...]:
        """Return the node of that name, or else the nodes whose names it runs together."""
        word, place = unquote(token) if token.type == "STRING" else token, self.at(token.start_pos)
        if word in self.nodes:
            ways: list[tuple[str, ...]] = [(str(word),)]
        else:
            ways = readings(word, self.nodes) if token.type == "NAME" else []
        if not ways:
            raise InputError(f"there is no node {spell(word)}{suggestion(word, self.nodes)}", place)
        if len(ways) > 1 or (held and len(ways[0]) > 1):
            options = " or as ".join(map(listed, ways))
            raise InputError(f"{word} reads as {options}; put commas between nodes", place)
        for name in ways[0]:
            if self.objection and (reason := self.objection(name, held)):
                raise InputError(reason, place)
        return ways[0]
