"""A long search for levelled tables that settle more five-node graphs. Start with `__main__.py`.

`table.py` runs the complete search for tables of one shape, and `walk.py` a heuristic one.
"""
