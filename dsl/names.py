"""Node names: which are allowed, how they sort, and how the language spells them."""

import re
from collections.abc import Iterable

from gdag.errors import InputError, Place

_BARE = re.compile(r"[\w.]+")
_ESCAPE = re.compile(r'\\(["\\])')
_DIGITS = re.compile(r"([0-9]+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_KEYWORDS = frozenset({"latent", "expect", "query", "not", "deleting", "distribution"})


def check_name(name: object, place: Place | None = None) -> None:
    """Refuse what cannot be a node's name."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"a node's name must be text that is not blank, not {name!r}", place)
    if not name.isprintable() and _CONTROL.search(name):
        raise InputError(f"the name {name!r} holds a control character; remove it", place)


def natural(name: str) -> str:
    """Return a sort key that puts X2 before X10."""
    parts = _DIGITS.split(name)
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return "".join(parts) + "\0" + name


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct names in the order in which gdag prints them."""
    return tuple(sorted(set(names), key=natural))


def quote(text: str) -> str:
    """Return the text as a quoted string of the language."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(string: str) -> str:
    """Undo `quote`. Other backslashes stay, so that LaTeX needs no escapes."""
    return _ESCAPE.sub(r"\1", string[1:-1]) if "\\" in string else string[1:-1]


def one_line(text: str) -> str:
    """Return the text with a space for each line break or other control character."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def spell(name: str) -> str:
    """Return the name as the language writes it, in quotes only if it needs them."""
    return name if _BARE.fullmatch(name) and name.lower() not in _KEYWORDS else quote(name)


def listed(names: Iterable[str], last: str = " and ") -> str:
    """Return "A, B and C", for sentences."""
    words = [spell(name) for name in names]
    return last.join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """Return "1 graph" or "2,809 graphs", for sentences."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
