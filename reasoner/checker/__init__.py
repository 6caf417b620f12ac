"""The independent checker of certificates.

Nothing here imports clingo, a rule file, or any other part of the reasoner except the
base class of results. It works from the definitions, in exact arithmetic.
"""
