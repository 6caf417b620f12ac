"""Search for graphs with given properties. Start with `find.py`."""
