"""Decide whether a distribution is classical.

Start with `check.py`, which tests the independences (`membership.py`) and then runs the
methods of `methods/` in order. `method.py` says what a method is.
"""
