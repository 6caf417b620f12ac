"""Moral graphs (Verma and Pearl 1993): building them, recognising them, and why that is hard.

Start at `moral.py`. In `decision.py` the rule file `morality/moral.lp` decides a small graph,
and `elimination.py` and `search.py` decide a large one and write every refutation.
"""
