"""A user's rules once they are checked, and clingo's complaints in the user's own places."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from clingo import Function, Symbol

from gdag.asp.rules import RuleFile
from gdag.asp.solver import Solver
from gdag.deadline import Deadline
from gdag.errors import BugError, Place, RuleError, suggestion
from gdag.reasoner.user_rules.vocabulary import libraries_of, sealed, vocabulary

_MESSAGE = re.compile(r"^<\w+>:(\d+):(\d+)[-:\d]*: (\w+): (.*(?:\n  .*)*)", re.MULTILINE)


INLINE = "<rules>"
"""What messages call the rules that came as text."""


@dataclass(frozen=True)
class Extended(RuleFile):
    """A file of `length` lines, followed by rules that came as text."""

    length: int


class Mention(NamedTuple):
    """A string, or another fixed term where a node belongs. Only a string has a `name`."""

    name: str | None
    written: str
    place: Place


@dataclass(frozen=True)
class Rules:
    """A rule file that passed the static checks.

    `code` has the file's lines and columns, without comments. `derives` and `reads` give the
    first place of each signature. `costliest` is the rule most likely to blame for a runaway,
    and `grows` says that it feeds itself new terms.
    """

    file: RuleFile
    code: str
    derives: Mapping[str, Place]
    reads: Mapping[str, Place]
    mentions: tuple[Mention, ...]
    shows: bool
    optimizes: bool
    costliest: Place
    grows: bool
    division: Place | None

    @property
    def libraries(self) -> tuple[str, ...]:
        """The libraries whose predicates the rules use."""
        return libraries_of([*self.derives, *self.reads])

    def solver(self, *texts: str, options: Sequence[str] = (), deadline: Deadline) -> Solver:
        """Ground the rules with their libraries and `texts`. Call this only in a sandbox."""
        return self.ground(sealed(self.libraries), *texts, options=options, deadline=deadline)

    def ground(self, *texts: str, options: Sequence[str] = (), deadline: Deadline) -> Solver:
        """Do the same where `texts` hold the libraries."""
        try:
            # The user's text comes first, so that clingo's line numbers are the file's.
            solver = Solver(self.code, *texts, self._strays, options=options, deadline=deadline)
        except BugError as error:
            if "bad_alloc" in str(error):
                raise MemoryError from None
            raise complaint(self.file, self.code, str(error)) from None
        atoms = solver.control.symbolic_atoms
        for stray in atoms.by_signature("__stray", 2):
            signature, term = stray.symbol.arguments
            if Function("node", [term]) not in atoms:
                raise self._not_a_node(signature.string, term)
        return solver

    @cached_property
    def _strays(self) -> str:
        """Rules that collect what the user derives where a library expects a node."""
        accepted = [(s, vocabulary()[s]) for s in self.derives if s in vocabulary()]
        return "".join(
            f'__stray("{signature}", {v}) :- {predicate}, not node({v}).'
            for signature, predicate in accepted
            for v in predicate.nodes
        )

    def _not_a_node(self, signature: str, term: Symbol) -> RuleError:
        message = f"{vocabulary()[signature]} takes a node, and {str(term)[:80]} is not one"
        if signature == "deleted/2":
            message += "; to take out an edge, derive cut_edge(Q,U,V)"
        return RuleError(message, self.derives[signature])

    def require_nodes(self, names: Sequence[str]) -> None:
        """Refuse a fixed term that stands for none of these nodes, and so would never match."""
        known = set(names)
        for name, written, place in self.mentions:
            if name is None:
                hint = f'write a node\'s name in quotes, as "{written}", or use a variable'
                raise RuleError(f"{written} is not a node: {hint}", place)
            if name not in known:
                raise RuleError(f"there is no node {written}{suggestion(name, names)}", place)


def place_of(file: RuleFile, code: str, line: int, column: int) -> Place:
    """Return the place that clingo, which counts bytes, means by a line and a column."""
    lines = _lines(code)
    if line > len(lines):
        line, column = len(lines), len(lines[-1].encode()) + 1
    before = lines[line - 1].encode()[: column - 1].decode(errors="ignore")
    shown = _lines(file.text)[line - 1]
    if isinstance(file, Extended) and line > file.length:
        return Place(INLINE, line - file.length, len(before) + 1, shown)
    return Place(file.path, line, len(before) + 1, shown)


@lru_cache(maxsize=2)
def _lines(text: str) -> list[str]:
    return text.rstrip().split("\n")


def complaint(file: RuleFile, code: str, log: str) -> RuleError:
    """Return the first of clingo's messages that is about the user's text."""
    length = code.count("\n") + 2
    messages = [m for m in _MESSAGE.findall(log) if int(m[0]) <= length]
    if not messages:
        detail = " ".join(m[3] for m in _MESSAGE.findall(log)[:1]) or log.split("\n")[-1]
        cause = "the vocabulary cannot use the terms that these rules give it"
        return RuleError(f"{cause} ({' '.join(detail.split())})", Place(file.path))
    line, column, _, text = messages[0]
    text = " ".join(text.split())[:300]
    if text.startswith("unsafe variables"):
        unsafe = (m for m in messages if re.match(r"'[_A-Z].*' is unsafe", m[3]))
        line, column, _, note = next(unsafe, (line, column, "", "'a variable'"))
        variable = note.split("'")[1]
        text = f"{variable} is unsafe: bind it by a positive atom in the body, such as node(V)"
    elif "unexpected EOF" in text:
        text = "syntax error: the file ends inside a statement; is a full stop missing?"
    return RuleError(text, place_of(file, code, int(line), int(column)))
