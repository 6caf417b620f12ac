"""Whether one graph can simulate another, that is, produce every distribution that it produces.

Start with `compare.py`, which tries a list of methods in each direction. Throughout, G is the
graph that is to simulate H. `plans.py` proves that it can. `separations.py`, `supports.py`,
`ordered.py`, `switch.py` and `verdicts.py` find a distribution of H that G cannot produce.
`classes.py` sorts all small graphs in the same way.
"""
