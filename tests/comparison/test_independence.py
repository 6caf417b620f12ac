"""Break each test that the search makes, and see the checker catch it."""

from importlib import import_module

import pytest

import gdag
from gdag.asp.rules import program
from gdag.reasoner.core.confirm import Rejected

INSTRUMENTAL, EVANS = "A -> B -> C; B <-> C", "A <- B -> C; A <-> B <-> C"
FAULTS = [
    ("differences", ", not adjacent(A, B).", ".", "A -> B", "A <-> B"),
    ("differences", ", connected(there(X, Y), _).", ".", "A -> B <- C", "A <-> B <- C"),
    ("differences", ":- random(R), not misses(R).", ":- not agrees(_).", INSTRUMENTAL, EVANS),
    ("moves", "member(Y, F) : member(X, F).", "#true.", "A <-> B -> C; B <-> C", EVANS),
]


@pytest.mark.parametrize(("module", "right", "wrong", "first", "second"), FAULTS)
def test_a_faulty_rule_is_caught(monkeypatch, module, right, wrong, first, second):
    searching = import_module(f"gdag.reasoner.comparison.{module}")
    monkeypatch.setattr(searching, "program", lambda name: program(name).replace(right, wrong))
    with pytest.raises(Rejected):
        gdag.compare(gdag.parse(first), gdag.parse(second))
