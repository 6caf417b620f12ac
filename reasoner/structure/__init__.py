"""Separation, independences, the projection and the skeleton.

Start with `graph.py`, the graph that users hold. `projection.py` reduces it to an `MDAG`.
"""
