"""Decide whether a distribution is classical. Start with `check.py`."""
