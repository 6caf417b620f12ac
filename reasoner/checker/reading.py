"""Read untrusted JSON. Whatever is missing, misshapen or false raises `Invalid`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

T = TypeVar("T")

FORMAT = 1
"""The version of the certificate format, stored under "format"."""

_FRACTION = re.compile(r"-?[0-9]{1,2000}(/[1-9][0-9]{0,2000})?")


class Invalid(Exception):
    """A certificate does not prove its claim. The argument says why."""


def require(condition: object, reason: str) -> None:
    """Reject the certificate, for `reason`, unless the condition holds."""
    if not condition:
        raise Invalid(reason)


def typed(value: Any, kind: type[T], what: str) -> T:
    """Return the value if its type is exactly `kind`, so that true is not the number 1."""
    if type(value) is not kind:
        raise Invalid(f"{what} must be of type {kind.__name__}")
    return value


def field(holder: Mapping[str, Any], key: str, kind: type[T]) -> T:
    """Return a key that must be present."""
    require(key in holder, f'"{key}" is missing')
    return typed(holder[key], kind, f'"{key}"')


def items(holder: Mapping[str, Any], key: str, kind: type[T]) -> list[T]:
    """Return a list that must be present, all of one type."""
    return [typed(item, kind, f'each item of "{key}"') for item in field(holder, key, list)]


def pairs(holder: Mapping[str, Any], key: str) -> list[tuple[str, str]]:
    """Return a list of pairs of names."""
    found = items(holder, key, list)
    shaped = all(len(pair) == 2 and type(pair[0]) is type(pair[1]) is str for pair in found)
    require(shaped, f'"{key}" must hold pairs of names')
    return [(a, b) for a, b in found]


def fraction(value: Any) -> Fraction:
    """Return an exact number written as "3" or "-1/4"."""
    require(isinstance(value, str) and _FRACTION.fullmatch(value), 'numbers are written as "1/4"')
    return Fraction(value)


def number(holder: Mapping[str, Any], key: str) -> float:
    """Return a figure that must be present and finite."""
    value = holder.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise Invalid(f'"{key}" must be a number')
    return float(value)
