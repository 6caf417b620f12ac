"""A failure of floating point costs one attempt or one method, and is never a traceback."""

import sys
from itertools import product

import numpy as np
import pytest

import gdag

# White noise with a little perfect correlation. Only a fitted model shows it classical.
NOISY = {row: "13/80" if len(set(row)) == 1 else "9/80" for row in product((0, 1), repeat=3)}


def break_solve(monkeypatch, module, times):
    """Make `solve` fail so many times in one module, and return the list of its failures."""
    solve, failures = np.linalg.solve, []

    def failing(*arguments):
        if sys._getframe(1).f_globals["__name__"].endswith(module) and len(failures) < times:
            failures.append(module)
            raise np.linalg.LinAlgError("Singular matrix")
        return solve(*arguments)

    monkeypatch.setattr(np.linalg, "solve", failing)
    return failures


@pytest.mark.parametrize("module", ["fitting", "correction"])
def test_a_singular_matrix_costs_one_attempt(monkeypatch, module):
    failures = break_solve(monkeypatch, module, 1)
    assert gdag.check("triangle", NOISY, only="fitting").in_C is True
    assert failures


def test_a_fit_that_always_fails_leaves_the_answer_unknown(monkeypatch):
    break_solve(monkeypatch, "fitting", 10**9)
    assert gdag.check("triangle", NOISY, only="fitting").in_C is None


def test_a_failure_elsewhere_ends_only_its_method(monkeypatch):
    break_solve(monkeypatch, "relaxation", 10**9)
    found = gdag.check("bell", "B = A xor X*Y", only="responses")
    assert found.in_C is None
    assert "floating point was not precise enough" in str(found)
    assert gdag.check("bell", "B = A xor X*Y").in_C is False
