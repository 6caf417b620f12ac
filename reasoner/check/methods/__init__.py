"""The methods of `check`, one to a module, and the order in which they take turns.

A new method is a `Method`, a `Finding` that declares what it proves, a place in `TURNS`, and a
module in `checker/tables` that is named after its kind of certificate.
"""

from gdag.reasoner.check.methods import (
    branching,
    entropies,
    fitting,
    hlp,
    inflation,
    responses,
    supports,
)

_TURNS = [
    [hlp, entropies, responses, entropies],
    [inflation, branching, fitting, supports],
    [inflation, branching, fitting, entropies],
    [fitting, inflation, branching, inflation, branching],
]

TURNS = tuple(module.METHOD for row in _TURNS for module in row)
"""A method that stands again goes on where it paused. The cheap turns come first."""

CHEAP = len(_TURNS[0] + _TURNS[1])
"""A sample's frequencies get only so many turns."""
