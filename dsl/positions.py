"""The attribute `pos="x,y"`, in which y grows downwards, as it does in dagitty."""

import re

from gdag.dsl.diagram import Attributes

_NUMBER = r"(?:[0-9]{1,15}(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]{1,2})?"
_POINT = re.compile(rf"([ ]*+-?{_NUMBER}[ ]*+,[ ]*+)(-?)({_NUMBER})([ ]*+!?)")


def position(attributes: Attributes) -> complex | None:
    """Return the point that `pos` names, as x + iy with y growing upwards.

    >>> position({"pos": "1.5,2"})
    (1.5-2j)
    """
    point = _POINT.fullmatch(attributes.get("pos") or "")
    if point is None:
        return None
    return complex(float(point[1].rstrip(", ")), -float(point[2] + point[3]))


def upside_down(attributes: Attributes) -> Attributes:
    """Return the attributes for a format in which y grows the other way."""
    point = _POINT.fullmatch(attributes.get("pos") or "")
    if point is None or not float(point[3]):
        return attributes
    x, sign, y, pin = point.groups()
    return {**attributes, "pos": f"{x}{'' if sign else '-'}{y}{pin}"}
