"""The table that each theorem's proof is about, in closed form, with its score and bound."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from gdag.reasoner.checker.gaps.strategy import Values

_Law = Mapping[int | str, Fraction]
_Rows = dict[Values, Fraction]

_IDLE = "-"
_BIT: _Law = {0: Fraction(1, 2), 1: Fraction(1, 2)}
_THIRDS: _Law = dict.fromkeys((0, 1, _IDLE), Fraction(1, 3))
_RARE: _Law = {0: Fraction(1, 8), 1: Fraction(1, 8), _IDLE: Fraction(3, 4)}
_SETTINGS = {
    "bell": (_BIT, _BIT),
    "linked": (_BIT, _BIT),
    "idle": (_THIRDS, _BIT),
    "rare": (_RARE, _RARE),
    "repeated": (_THIRDS, _BIT),
}
_AGREEMENT: Mapping[Values, Fraction] = {
    (0, 0): Fraction(4, 5),
    (0, 1): Fraction(9, 10),
    (1, 0): Fraction(4, 5),
    (1, 1): Fraction(1, 10),
}


class ProvedTable(NamedTuple):
    """The joint law of the variables, of which x is the first, and the law of x alone."""

    variables: str
    rows: _Rows
    law_of_x: _Law
    score: Fraction
    bound: Fraction


@cache
def proved_table(theorem: str) -> ProvedTable:
    """Return the table of one of the eight theorems."""
    if theorem in _SETTINGS:
        xs, ys = _SETTINGS[theorem]
        rows = {
            (x, y, *ab): xs[x] * ys[y] * p for x in xs for y in ys for ab, p in _box(x, y).items()
        }
        return ProvedTable("xyab", rows, xs, *_chsh(rows, xs, ys))
    variables, rows = _message_table(theorem)
    law: defaultdict[int | str, Fraction] = defaultdict(Fraction)
    for row, p in rows.items():
        law[row[0]] += p
    return ProvedTable(variables, rows, dict(law), *_bonet(rows, law))


def _box(x: int | str, y: int | str) -> _Rows:
    """Return the law of (a, b). Settings 2 and 3 make Alice output 0 and 1."""
    if (x, y) in _AGREEMENT:
        agree = _AGREEMENT[x, y]
        return {(a, b): (agree if a == b else 1 - agree) / 2 for a in (0, 1) for b in (0, 1)}
    fixed: Mapping[int | str, int | str] = {_IDLE: _IDLE, 2: 0, 3: 1}
    left, right = ({fixed[z]: Fraction(1)} if z in fixed else _BIT for z in (x, y))
    return {(a, b): left[a] * right[b] for a in left for b in right}


def _message_table(theorem: str) -> tuple[str, _Rows]:
    """Return the variables, which are x, the message and Bob's answer, with a last, and rows."""
    tests = [(x, a, b, _box(x, a).get((a, b))) for x in range(4) for a in (0, 1) for b in (0, 1)]
    tested = [(x, a, b, p) for x, a, b, p in tests if p]
    if theorem == "instrumental":
        return "xab", {(x, a, b): p / 3 for x, a, b, p in tested if x < 3}
    rows: _Rows
    if theorem == "evans":
        q = [Fraction(weight, 5) for weight in (1, 2, 1, 1)]
        rows = {(x, a, b): q[x] * p / 5 for x, a, b, p in tested}
        for flag, function in (("U", (0, 1, 1, 0)), ("V", (1, 0, 1, 0))):
            rows |= {(x, function[x], flag): q[x] * Fraction(2, 5) for x in range(4)}
        return "xab", rows
    rows = {(x, 3 - a, b, a): p / 400 for x, a, b, p in tested}
    return "xcba", rows | {(x, x, _IDLE, _IDLE): Fraction(99, 400) for x in range(4)}


def _chsh(rows: _Rows, xs: _Law, ys: _Law) -> tuple[Fraction, Fraction]:
    """Return the sum of the chances to win, and the most that a local strategy wins."""
    wins = [(x, y, a, a ^ x & y) for x, y, a in product((0, 1), repeat=3)]
    score = sum((rows[win] / (xs[win[0]] * ys[win[1]]) for win in wins), Fraction(0))
    answers = list(product((0, 1), repeat=2))
    won = (sum(f[x] == a and g[y] == b for x, y, a, b in wins) for f in answers for g in answers)
    return score, Fraction(max(won))


def _bonet(rows: _Rows, law: _Law) -> tuple[Fraction, Fraction]:
    """Return the score S, and its most when b is a function k of the message alone."""

    def points(row: Values) -> int:
        x, b = row[0], row[2]
        a = row[3] if len(row) > 3 else row[1]
        if b not in (0, 1) or x == 3:
            return 0
        return int(a == b) if x == 0 else int(b == 0) if x == 1 else int((a, b) == (0, 1)) - 2

    messages, scores = list({row[1] for row in rows}), []
    for answers in product({row[2] for row in rows}, repeat=len(messages)):
        k = dict(zip(messages, answers, strict=True))
        open_to = [[points(r) for r in rows if r[0] == x and k[r[1]] == r[2]] for x in law]
        if all(open_to):
            scores.append(sum(map(max, open_to)))
    score = sum((points(row) * p / law[row[0]] for row, p in rows.items()), Fraction(0))
    return score, Fraction(max(scores))
