"""Users' own rules: criteria, questions about a graph, and searches for graphs.

A user's text is screened in this process, and is parsed, grounded and solved only in a
sandbox. No verdict counts as verified unless the checker accepts its certificate.
"""
