"""Read a formula in DIMACS CNF, with at most three literals in a clause.

>>> parse_dimacs("c an example\\np cnf 3 2\\n1 -2 3 0\\n-1 2 0")
Formula(variables=3, clauses=((1, -2, 3), (-1, 2)))
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gdag.errors import InputError, Place

_HEADER = re.compile(r"\s*p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})\s*", re.I)
_LITERAL = re.compile(r"[-+]?[0-9]{1,18}")
_WORD = re.compile(r"\S+")


class Formula(NamedTuple):
    """Clauses over the variables 1 to `variables`. A negative number is a negated variable."""

    variables: int
    clauses: tuple[tuple[int, ...], ...]


def formula_of(clauses: Iterable[Iterable[int]]) -> Formula:
    """Return the formula with these clauses, over the variables up to the largest named."""
    found = []
    for number, clause in enumerate(clauses, 1):
        place = Place(f"clause {number}")
        literals = list(clause) if isinstance(clause, Iterable) else [0]
        if not all(hasattr(x, "__index__") and x for x in literals):
            raise InputError(f"a clause is a list of non-zero integers, not {clause!r}", place)
        found.append(_clause([int(x) for x in literals], place))
    return Formula(max((abs(x) for clause in found for x in clause), default=0), tuple(found))


def parse_dimacs(text: str, source: str = "<text>") -> Formula:
    """Parse a whole file. The header's counts must be right, so that a cut file is noticed."""
    lines = _lines(text, source)
    top = next(lines, Place(source, text=""))
    header = _HEADER.fullmatch(top.text or "")
    if header is None:
        raise InputError(
            "a DIMACS file starts with `p cnf VARIABLES CLAUSES`, and its comments with `c`",
            top._replace(column=top.line and 1),
        )
    variables, promised = map(int, header.groups())
    clauses, literals, place = [], [], top
    for line in lines:
        for word in _WORD.finditer(line.text or ""):
            place = Place(source, line.line, word.start() + 1, line.text)
            if not _LITERAL.fullmatch(word[0]):
                raise InputError(
                    f"{word[0][:40]!r} is no literal; write integers with spaces between", place
                )
            if abs(literal := int(word[0])) > variables:
                raise InputError(f"the header has {variables} variables, so no {literal}", place)
            if literal:
                literals.append(literal)
            else:
                clauses.append(_clause(literals, place))
                literals = []
    if literals:
        if len(literals) < 3 or len(clauses) + 1 != promised:
            raise InputError("this clause does not end; end every clause with 0", place)
        clauses.append(_clause(literals, place))
    if len(clauses) != promised:
        raise InputError(f"the header has {promised} clauses, and the file {len(clauses)}", top)
    return Formula(variables, tuple(clauses))


def _lines(text: str, source: str) -> Iterator[Place]:
    for number, line in enumerate(text.split("\n"), 1):
        start = line.lstrip()[:1]
        if start == "%":  # SATLIB's files end like this, with a stray 0 below.
            return
        if start not in ("", "c", "C"):
            yield Place(source, number, None, line)


def _clause(literals: list[int], place: Place) -> tuple[int, ...]:
    distinct = tuple(literals if len(literals) <= 3 else islice(dict.fromkeys(literals), 4))
    if not distinct:
        raise InputError("this clause is empty, so nothing satisfies the formula", place)
    if len(distinct) > 3:
        raise InputError(
            f"this clause has {len(set(literals))} literals, and the reduction takes at most 3; "
            "end every clause with 0, and split long ones with new variables",
            place,
        )
    return distinct
