"""Search for graphs with given properties.

Start with `find.py`. It turns the request into `requirements.py` and `spaces.py` of graphs, and
`search.py` runs them through the rules in `asp/find`.
"""
