"""One module for each kind of certificate that `classify` gives.

Each has `PROVES`, the verdict, and `check(graph, certificate)`, which raises `Invalid`
unless the certificate proves that verdict of the `CausalGraph`.
"""
