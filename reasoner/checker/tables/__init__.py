"""One module for each kind of certificate of `check`.

It has `IN_C`, the verdict that the kind proves, and `check(data, certificate)`.
"""
