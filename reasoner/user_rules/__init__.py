"""Users' own rules: criteria, and questions about one graph.

Start with `load.py`, which checks a file, and then `apply.py` or `ask.py`. Only `tokens.py` reads
a user's text in this process: it is parsed, grounded and solved in a child that can be killed.
No verdict counts as verified unless the checker accepts its certificate.
"""
