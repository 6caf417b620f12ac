"""Many small graphs under one grounding. Start with `graphs.py`."""
