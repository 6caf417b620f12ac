"""Check a stored answer, with no solver."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gdag.deadline import VERIFY_TIMEOUT, Deadline, OutOfTime
from gdag.errors import InputError, Place, TooLarge
from gdag.files import StrPath, display_name, read_text
from gdag.reasoner.core.confirm import Rejected, confirm
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading


@dataclass(frozen=True)
class Verification(Result):
    """`valid` is None if time or room ran out. `reason` is the claim confirmed, or the fault."""

    valid: bool | None
    reason: str

    @property
    def exit_status(self) -> int:
        return 0 if self.valid else 1

    def to_json(self) -> Json:
        return {"valid": self.valid, "reason": self.reason}

    def blocks(self) -> Iterator[Block]:
        word = {True: "valid", False: "invalid", None: "not confirmed"}[self.valid]
        yield Heading(f"{word}: {self.reason}")


def verify(
    answer: Result | Mapping[str, Any] | StrPath, *, timeout: float = VERIFY_TIMEOUT
) -> Verification:
    """Check a result, its JSON, or a file that holds its JSON."""
    deadline = Deadline(timeout)
    if isinstance(answer, Result):
        answer = answer.to_json()
    elif not isinstance(answer, Mapping):
        answer = _read(answer)
    try:
        return Verification(True, confirm(answer, deadline))
    except TooLarge as limit:
        return Verification(None, str(limit))
    except Rejected as fault:
        return Verification(False, fault.reason)
    except OutOfTime:
        return Verification(None, f"the check did not finish in {timeout:g} s; raise --timeout")


def _read(path: StrPath) -> Json:
    name, hint = display_name(path), "give it what a command printed with --json"
    text = read_text(path)

    def unambiguous(entries: list[tuple[str, Any]]) -> Json:
        # Readers of JSON disagree on which of two values counts.
        if len(found := dict(entries)) < len(entries):
            [(key, _)] = Counter(key for key, _ in entries).most_common(1)
            raise InputError(f"an object has the key {key!r} twice; {hint}", Place(name))
        return found

    try:
        answer = json.loads(text, object_pairs_hook=unambiguous)
    except json.JSONDecodeError as error:
        place = Place(name, error.lineno, error.colno, text.split("\n")[error.lineno - 1])
        raise InputError(f"this is not JSON ({error.msg.lower()}); {hint}", place) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("a number is too long, or the nesting too deep", Place(name)) from None
    if not isinstance(answer, dict):
        raise InputError(f"this is not a JSON object; {hint}", Place(name))
    return answer
