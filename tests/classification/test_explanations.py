"""An answer reads without the manual."""

import re

import pytest

import gdag
from gdag.asp.criterion import criteria


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("criterion", criteria(), ids=str)
def test_no_explanation_uses_the_manuals_letters(criterion):
    text = words(gdag.classify(criterion.fires_on[0], only=criterion.name))
    assert "ordinary random variables" in text
    assert not re.search(r"\b(in|of) [IC]\b(?![(,])|C [=≠] I|facet", text)


def test_bell_is_explained_by_the_pr_box_and_an_outcome_that_breaks_it():
    text = words(gdag.classify("bell"))
    assert "A ⊕ B = X·Y" in text
    a, b, x, y = map(int, re.search(r"give A = (.), B = (.), X = (.), Y = (.)", text).groups())
    assert a ^ b != x * y


def test_a_part_of_a_large_graph_is_explained_likewise():
    tail = " -> ".join(f"T{i}" for i in range(8))
    result = gdag.classify(f"X -> A <-> B <- Y; {tail}")
    assert result.part == ("A", "B", "X", "Y")
    assert "forces one to give A = " in words(result)
