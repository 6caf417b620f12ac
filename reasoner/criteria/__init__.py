"""Apply a criterion to a graph. Start with `apply.py`; `kinds/` has the certificates."""
