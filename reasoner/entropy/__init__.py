"""Entropic inequalities, ordinary and fine-grained (Pienaar 2017, section 4).

Start with `prove.py`. It unfolds the graph (`worlds.py`), imposes Shannon's inequalities
(`cone.py`) and writes a proof (`proofs.py`). `inequalities.py` lists a graph's inequalities,
and `violation.py` searches for one that a table breaks.
"""
