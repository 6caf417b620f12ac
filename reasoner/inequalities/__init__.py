"""List what a graph forbids, in entropies or in probabilities.

Start with `inequalities.py`. It hands entropies to the package `entropy`. For probabilities,
`district.py` builds a district's classical polytope, and `polytope.py` finds its facets.
"""
