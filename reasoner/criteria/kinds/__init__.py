"""One module for each kind of certificate, found by the name in a criterion's header.

Each has a `TypedDict` for its body, which is JSON in the user's node names, and `KIND`, as
`criteria/kind.py` describes it. The module of the same name in `checker/kinds` checks it.
"""
