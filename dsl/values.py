"""The values that nodes show, and how they are written."""

import re
from collections.abc import Collection
from fractions import Fraction
from unicodedata import normalize

from gdag.dsl.names import quote, spell

Value = int | str
"""What a node can show."""

Setting = tuple[tuple[str, Value], ...]
"""The values at which some nodes are held, sorted by node."""

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "*", ".", "-", "--"})
"""What marks a missing value in any table, in lower case."""

_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})(\.[0-9]{0,30})?([eE][+-][0-9]{1,2})?")


def as_value(cell: object) -> Value:
    """Return a cell as a value, so that 1, 1.0 and "+1" are one value and "01" is another."""
    text = str(cell).strip()
    if _NUMBER.fullmatch(plain := normalize("NFKC", text)):
        number = Fraction(plain)
        if number.denominator == 1 and abs(number) < 10**18:
            return int(number)
    return text


def missing_marks(words: Collection[str]) -> set[str]:
    """Return those of a column's words that mark a missing value. Beside "+", "-" is a sign."""
    marks = {word for word in words if word.lower() in MISSING}
    return marks - {"-"} if "+" in words else marks


def spell_setting(setting: Setting) -> list[str]:
    """Return each assignment as text, such as "A=0"."""
    return [
        f"{spell(name)}={value if isinstance(value, int) or value.isalnum() else quote(value)}"
        for name, value in setting
    ]
