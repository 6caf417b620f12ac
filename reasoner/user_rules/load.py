"""Read and check a user's rule file."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from gdag.asp.children import in_child
from gdag.asp.criterion import Criterion
from gdag.asp.rules import RuleFile
from gdag.asp.sandbox import Crashed
from gdag.deadline import DEFAULT_TIMEOUT, NEVER, Deadline, OutOfTime
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.errors import InputError, Place, RuleError
from gdag.files import StrPath, display_name, read_text
from gdag.reasoner.criteria.apply import constants
from gdag.reasoner.user_rules.blame import blaming, runaway
from gdag.reasoner.user_rules.header import check_header
from gdag.reasoner.user_rules.lint import checked
from gdag.reasoner.user_rules.rules import INLINE, Extended, Rules
from gdag.reasoner.user_rules.tokens import plain_code
from gdag.reasoner.user_rules.vocabulary import sealed

MAX_BYTES = 2**20
PROBE_SECONDS = 3.0

_INSTRUMENTAL = GDAG.canonical("ZXY", [(0, 1), (1, 2)], [(1, 2)])


@dataclass(frozen=True)
class UserCriterion(Criterion):
    """A criterion from a user's file. Ground it only in a sandbox.

    If it only `proposes`, a model whose evidence fails is no claim.
    """

    rules: Rules = field(repr=False)
    proposes: bool = False

    def program(self, without: Collection[str] = ()) -> str:
        libraries = sealed(self.rules.libraries, without)
        return f"{self.rules.code}\n{libraries}\n:- not applies.\n"

    def __str__(self) -> str:
        return f"{self.name} ({self.file.path})"


def read_rules(path: StrPath) -> tuple[str, str]:
    """Return a rule file's name, as messages give it, and its text."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"rules are loaded from a path, not {type(path).__name__}")
    return display_name(path), read_text(path, MAX_BYTES)


def given_rules(path: StrPath | None, text: str | None) -> list[RuleFile]:
    """Return the rules in a file, and those in a text, of which either may be absent."""
    if not isinstance(text, str | None):
        raise InputError(f"the text of rules is a string, not {type(text).__name__}")
    files = [] if path is None else [RuleFile(*read_rules(path), {})]
    return files if text is None else [*files, RuleFile(INLINE, text, {})]


def load_rules(files: Sequence[RuleFile], use: str) -> Rules:
    """Return rules that pass the static checks for a "criterion", "question" or "search".

    They are one file, or a file and then rules that came as text.
    """
    file, code = files[0], "\n".join(plain_code(each.path, each.text) for each in files)
    if len(files) > 1:
        if not file.text.strip():
            raise RuleError("there are no rules here", Place(file.path))
        text = "\n".join(each.text for each in files)
        file = Extended(file.path, text, {}, file.text.count("\n") + 1)
    try:
        return in_child(checked, file, code, use, deadline=Deadline(DEFAULT_TIMEOUT))
    except OutOfTime:
        raise RuleError("time ran out while the rules were checked", Place(file.path)) from None
    except (Crashed, MemoryError):
        raise RuleError("the rules crashed clingo's parser", Place(file.path)) from None


def load_criterion(path: StrPath, deadline: Deadline = NEVER) -> UserCriterion:
    """Return the criterion in a file, which must pass the checks and ground on a tiny graph."""
    return criterion_from(*read_rules(path), deadline)


def criterion_from(path: str, text: str, deadline: Deadline = NEVER) -> UserCriterion:
    """Do the same for a text, or recall the outcome if this text was checked lately."""
    known = _recent(path, text)
    if not known:
        file = _with_header(path, text)
        rules = load_rules([file], "criterion")
        check_header(file)
        for mention in rules.mentions:
            message = f"a criterion speaks of any graph, so it cannot name a node {mention.written}"
            raise RuleError(f"{message}; use a variable", mention.place)
        proposes = file.header.get("proposes", False)
        criterion = UserCriterion(**vars(Criterion.of(file)), rules=rules, proposes=proposes)
        _probe(criterion, deadline)
        known.append(criterion)
    return known[0]


def _probe(criterion: UserCriterion, deadline: Deadline) -> None:
    """Refuse rules that do not even ground on three observed nodes."""
    rules, seconds = criterion.rules, min(PROBE_SECONDS, max(deadline.remaining, 1.0))
    try:
        with blaming(rules):
            in_child(_warm_up, deadline=Deadline(DEFAULT_TIMEOUT))
            in_child(_ground, criterion, deadline=Deadline(seconds))
    except OutOfTime:
        raise runaway(rules, f"do not ground in {seconds:.2g} s on a four-node graph") from None


def _warm_up(deadline: Deadline) -> None:
    """Make the child import this module, so that the probe times only the rules."""


def _ground(criterion: UserCriterion, deadline: Deadline) -> None:
    options = constants(criterion.attempts[0])
    criterion.rules.solver(numbered_facts(_INSTRUMENTAL), options=options, deadline=deadline)


@lru_cache(maxsize=16)
def _recent(path: str, text: str) -> list[UserCriterion]:
    return []


def _with_header(path: str, text: str) -> RuleFile:
    try:
        return RuleFile.from_text(text, path)
    except RuleError as error:
        found = re.search(r"(the %! header.*) \(at line (\d+), column \d+\)", str(error))
        if not found:
            raise
        message = f'{found[1]}; each line reads like %! name = "mine"'
        raise RuleError(message, Place(path, int(found[2]))) from None
