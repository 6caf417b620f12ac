"""The checker's entrance: an answer goes in, and the claim that it proves comes out.

An answer is a JSON object with a "format", a "graph", a "certificate" and a "question" that
names the command which gave it. The module of that name in `checker/questions` has
`confirm(answer, deadline)`, which returns the claim that it established or raises `Invalid`.
"""

from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.plugins import module_named
from gdag.reasoner.checker.reading import FORMAT, Invalid, field, require


def proved_claim(answer: Mapping[str, Any], deadline: Deadline) -> str:
    """Return the claim that an answer's certificate proves, or raise `Invalid`."""
    version = field(answer, "format", int)
    require(version == FORMAT, f"this gdag reads format {FORMAT}, not format {version}")
    question = field(answer, "question", str)
    checker = module_named("gdag.reasoner.checker.questions", question)
    if checker is None:
        raise Invalid(f"answers to {question!r} have no certificate")
    claim: str = checker.confirm(answer, deadline)
    return claim
