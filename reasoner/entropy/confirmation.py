"""Pass an answer through the independent checker before anyone sees it."""

import json
from typing import TypeVar

from gdag.deadline import Deadline
from gdag.errors import BugError
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.verify import confirm
from gdag.reasoner.result import Result

R = TypeVar("R", bound=Result)


def confirmed(answer: R, deadline: Deadline) -> R:
    """Return the answer if its certificate is valid."""
    stored = answer.to_json()
    try:
        confirm(stored, deadline)
    except Invalid as fault:
        shown = json.dumps(stored, ensure_ascii=False)[:5_000]
        raise BugError(f"a certificate failed its check ({fault}): {shown}") from None
    return answer
