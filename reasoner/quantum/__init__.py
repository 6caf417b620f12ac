"""Prove that quantum latent nodes produce a distribution that classical ones cannot.

Start with `gap.py`. A rule in `asp/gaps` chooses the `roles.py`, `certificate.py` writes out the
strategy that they stand for, and `table.py` works out its distribution. `many.py` serves a census.
"""
