"""The methods of `check`, one to a module, and the order in which they take turns.

A new method is a `Method`, a `Finding` that declares what it proves, a place in `TURNS`, and a
module in `checker/tables` that is named after its kind of certificate.
"""

from gdag.reasoner.check.method import Method
from gdag.reasoner.check.methods import entropies, hlp, supports

TURNS: tuple[Method, ...] = (hlp.search, entropies.search, supports.search, entropies.search)
"""A method that stands twice goes on where it yielded None."""
