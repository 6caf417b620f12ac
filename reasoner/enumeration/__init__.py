"""Many small graphs under one grounding.

`graphs.py` lists the graphs of one size, each mDAG as the integer that `packed.py` defines.
Start with `grounded.py`, which grounds a criterion once and then assumes each graph in turn.
`decide.py` settles a whole family with it, and `verdicts.py` answers for one graph after another.
"""
