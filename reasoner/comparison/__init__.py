"""Whether two graphs produce the same observed distributions. Start with `compare.py`."""
