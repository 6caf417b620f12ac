"""Classical models, and inequalities in probabilities.

A table splits into one factor for each district (`network.py`, `factors.py`). Start with
`scenario.py`: a classical table is a mixture of its strategies. `projection.py` finds that
mixture or a direction that separates, and `inequality.py` makes the direction exact.
`branching.py` and `fitting.py` go further where a district has several sources.
"""
