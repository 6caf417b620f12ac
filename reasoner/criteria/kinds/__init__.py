"""One module for each kind of certificate: how to build it and how to explain it.

A criterion's header names its kind. The module has:

- `certify(dag, evidence, deadline)`, which turns one model's evidence into a certificate.
  It returns None if that model is only a candidate and proves nothing; the next is tried.
- `explain(certificate)`, which yields the argument as blocks, without the witness's table.
- optionally `search(dag, deadline)`, for a criterion whose header says `search = true`. It
  drives the solver itself and returns a certificate or None.
- optionally `highlight(certificate)`, for pictures.

A certificate is JSON in the user's node names. Its distribution, if any, is "witness".
"""
