"""Check a stored answer, with no solver.

An answer is a JSON object with a "format", a "graph", a "certificate" and a "question" that
names the command which gave it. The module of that name in `checker/questions` has
`confirm(answer, deadline)`, which returns the claim that it established or raises `Invalid`.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gdag.deadline import Deadline, OutOfTime
from gdag.errors import InputError, Place
from gdag.files import StrPath, display_name, read_text
from gdag.plugins import module_named
from gdag.reasoner.checker.reading import FORMAT, Invalid, field, require
from gdag.reasoner.checker.worlds import TooManyWorlds
from gdag.reasoner.display.blocks import Block, Heading
from gdag.reasoner.result import Json, Result

VERIFY_TIMEOUT = 60.0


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
    except TooManyWorlds as limit:
        return Verification(None, str(limit))
    except Invalid as fault:
        return Verification(False, str(fault))
    except OutOfTime:
        return Verification(None, f"the check did not finish in {timeout:g} s; raise --timeout")


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    """Return the claim that an answer's certificate proves, or raise `Invalid`."""
    version = field(answer, "format", int)
    require(version == FORMAT, f"this gdag reads format {FORMAT}, not format {version}")
    question = field(answer, "question", str)
    checker = module_named("gdag.reasoner.checker.questions", question)
    if checker is None:
        raise Invalid(f"answers to {question!r} have no certificate")
    claim: str = checker.confirm(answer, deadline)
    return claim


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
