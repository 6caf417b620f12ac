"""A failure of floating point must never read as "there is no solution"."""

import highspy
import pytest

import gdag
from gdag.deadline import NEVER
from gdag.errors import Inexact
from gdag.reasoner.core.linear import Program

TRIANGLE = gdag.parse("A <-> B <-> C <-> A")
MONOGAMY = "I(A:B) + I(A:C) <= H(A)"


@pytest.fixture(params=["kUnknown", "kSolveError", "kIterationLimit", "kMemoryLimit"])
def failing(request, monkeypatch):
    status = getattr(highspy.HighsModelStatus, request.param)
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: status)


def test_coefficients_too_far_apart_never_give_no():
    def scaled(n):
        text = f"{n}(I(D:E) + I(D:F)) + I(E:D) + I(E:F) <= {n} H(D) + H(E)"
        return gdag.prove(gdag.load("hlp-8"), text).proved

    assert scaled(10**6) is True
    assert False not in [scaled(10**digits) for digits in (12, 15, 20)]


@pytest.mark.usefixtures("failing")
def test_a_failed_run_settles_nothing():
    proof = gdag.prove(TRIANGLE, MONOGAMY)
    assert (proof.proved, "Floating point" in str(proof)) == (None, True)
    assert not gdag.inequalities(TRIANGLE).complete


@pytest.mark.usefixtures("failing")
def test_check_goes_on_to_supports_after_a_failed_run():
    found = gdag.check(TRIANGLE, "B = A; C = A", only=["entropies", "supports"])
    assert found.certificate["kind"] == "support"


def test_one_failed_run_is_tried_again(monkeypatch):
    real, statuses = highspy.Highs.getModelStatus, [highspy.HighsModelStatus.kUnknown]
    monkeypatch.setattr(
        highspy.Highs, "getModelStatus", lambda highs: statuses.pop() if statuses else real(highs)
    )
    assert Program([{0: 2}], [1.0], NEVER).solve({0: 6}) == {0: 3}


def test_columns_that_highs_refuses_are_not_read_as_infeasible():
    with pytest.raises(Inexact):
        Program([{0: 10**15}], [1.0], NEVER).solve({0: 1})
