"""Check the header of a user's criterion."""

import re
from typing import Any

from gdag.asp.rules import RuleFile, shipped
from gdag.dsl.names import one_line
from gdag.errors import Place, RuleError, suggestion
from gdag.reasoner.criteria.kind import kind_named, rule_kinds

_VERDICTS = ("interesting", "uninteresting")
_TEXT, _TEXTS, _NUMBER = "one line of text in quotes", 'a list such as ["a", "b"]', "a number"
_FLAG = "true or false"
_SHAPES = {
    "name": _TEXT,
    "summary": _TEXT,
    "proves": _TEXT,
    "source": _TEXT,
    "certificate": _TEXT,
    "reads": _TEXTS,
    "fires_on": _TEXTS,
    "silent_on": _TEXTS,
    "order": _NUMBER,
    "max_observed": _NUMBER,
    "proposes": _FLAG,
    "attempts": "a list such as [{ k = 2 }, { k = 3 }]",
}


def place_of_key(file: RuleFile, key: str) -> Place:
    """Return where the header sets a key."""
    for number, line in enumerate(file.text.split("\n"), 1):
        if match := re.match(rf"""\s*%![\s\["']*({re.escape(key)})\b""", line):
            return Place(file.path, number, match.start(1) + 1, line)
    return Place(file.path)


def check_header(file: RuleFile) -> None:
    """Raise a located error unless `Criterion.of` can read the header."""
    header = file.header

    def refuse(key: str, message: str) -> RuleError:
        return RuleError(message, place_of_key(file, key))

    for key, value in header.items():
        if key not in _SHAPES:
            hint = suggestion(key, _SHAPES) or f"; the keys are {', '.join(_SHAPES)}"
            raise refuse(key, f"unknown header key {key}{hint}")
        if not _fits(_SHAPES[key], value):
            raise refuse(key, f"{key} must be {_SHAPES[key]}")
    for key, example in (("name", "mine"), ("proves", "interesting")):
        if not header.get(key, "").strip():
            raise refuse(key, f'a criterion needs a header line such as %! {key} = "{example}"')
    proves = header["proves"]
    if proves not in _VERDICTS:
        raise refuse("proves", f'proves must be "interesting" or "uninteresting", not "{proves}"')
    for library in header.get("reads", ()):
        if library not in shipped("lib"):
            hint = suggestion(library, shipped("lib"))
            raise refuse("reads", f"there is no library {library}{hint}")
    if header.get("proposes") and not header.get("certificate"):
        raise refuse("proposes", "a rule that only proposes needs a kind of certificate")
    if kind := header.get("certificate"):
        kinds = rule_kinds()
        if kind not in kinds:
            hint = suggestion(kind, kinds) or f"; the kinds are {', '.join(kinds)}"
            raise refuse("certificate", f"there is no kind of certificate called {kind}{hint}")
        if proves != (proved := kind_named(kind).proves):
            message = f'a certificate of kind {kind} proves "{proved}", not "{proves}"'
            raise refuse("certificate", message)


def _fits(shape: str, value: Any) -> bool:
    if shape == _TEXT:
        return isinstance(value, str) and one_line(value) == value
    if shape == _FLAG:
        return type(value) is bool
    if shape == _NUMBER:
        return type(value) is int and 0 <= value < 2**31
    if shape == _TEXTS:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return bool(value) and isinstance(value, list) and all(map(_is_attempt, value))


def _is_attempt(attempt: Any) -> bool:
    return isinstance(attempt, dict) and all(
        re.fullmatch(r"[a-z][A-Za-z0-9_]*", name) and _fits(_NUMBER, number)
        for name, number in attempt.items()
    )
