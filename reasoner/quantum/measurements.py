"""What Alice, Bob, a swapping node and the mixer do with the values that they read."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from gdag.dsl.values import Value

Measurement = Mapping[Value, tuple[tuple[str, ...], ...]]
"""The projector of each outcome, with its entries as a certificate writes them."""

IDLE = "-"
TEST = "test"

FUNCTIONS: Mapping[Value, Mapping[Value, int]] = {
    "U": {0: 0, 1: 1, 2: 1, 3: 0},
    "V": {0: 1, 1: 0, 2: 1, 3: 0},
}
"""What Alice outputs for each x, on the flags of the `evans` rule."""


def alice(x: Value, flag: Value) -> Measurement:
    """Return Alice's measurement."""
    if IDLE in (x, flag):
        return fixed(IDLE, 2)
    if flag != TEST:
        return fixed(FUNCTIONS[flag][x], 2)
    return {0: along(2, 1), 1: along(2, -1), 2: fixed(0, 2), 3: fixed(1, 2)}[int(x)]


def bob(setting: Value, flag: Value) -> Measurement:
    """Return Bob's measurement."""
    if flag != TEST:
        return fixed(flag, 2)
    return fixed(IDLE, 2) if setting == IDLE else along(1, int(setting))


def swap(flags_agree: bool) -> Measurement:
    """Return the test for |00> + |11>, which fails outright on two different flags."""
    return along(1, 0, 0, 1) if flags_agree else fixed(1, 4)


def mix(x: Value, a: Value) -> Value:
    """Return the mixer's c."""
    return x if a == IDLE else 3 - int(a)


def unmix(c: Value) -> int:
    """Return Bob's setting, which in a successful test is Alice's outcome."""
    return (3 - int(c)) % 2


@cache
def along(*vector: int) -> Measurement:
    """Return the measurement that gives 0 along a vector, and 1 on its complement."""
    norm, size = sum(v * v for v in vector), range(len(vector))
    inside = [[Fraction(u * v, norm) for v in vector] for u in vector]
    outside = [[int(i == j) - inside[i][j] for j in size] for i in size]
    return {k: tuple(tuple(map(str, row)) for row in m) for k, m in enumerate((inside, outside))}


@cache
def fixed(value: Value, dimension: int) -> Measurement:
    """Return the measurement with one outcome."""
    size = range(dimension)
    return {value: tuple(tuple("1" if i == j else "0" for j in size) for i in size)}
