"""Possible worlds: which sets of outcomes a classical model can have as its support.

Start with `support.py`, which answers that for one table by running `worlds.py`. `search.py`
looks for a table that shows a graph to be interesting, and `witness.py` gives it probabilities.
"""
