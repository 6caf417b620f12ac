"""The one way from the reasoning to the independent checker."""

import json
from collections.abc import Mapping
from typing import Any

from gdag.deadline import NEVER, Deadline
from gdag.errors import BugError, TooLarge
from gdag.reasoner.checker.answers import proved_claim
from gdag.reasoner.checker.reading import Invalid
from gdag.reasoner.checker.worlds import TooManyWorlds

_SHOWN = 5_000


class Rejected(BugError):
    """The checker found a fault in an answer. Unless a user supplied it, gdag is at fault."""

    def __init__(self, reason: str, answer: Mapping[str, Any]) -> None:
        super().__init__(reason, answer)
        self.reason, self.answer = reason, answer

    def __str__(self) -> str:
        shown = json.dumps(self.answer, ensure_ascii=False, default=repr)[:_SHOWN]
        return f"a certificate failed its check ({self.reason}). Please report this: {shown}"


def confirm(answer: Mapping[str, Any], deadline: Deadline = NEVER) -> str:
    """Return the claim that an answer proves, given as `--json` prints it.

    Raises `Rejected` if it does not, and `OutOfTime` or `TooLarge` if the check cannot finish.
    A search never asks this whether a guess is right: it decides by its own means, and has
    its finished answer confirmed.
    """
    try:
        return proved_claim(answer, deadline)
    except TooManyWorlds as limit:
        raise TooLarge(str(limit)) from None
    except Invalid as fault:
        raise Rejected(str(fault), answer) from None
