"""Criteria: rule files that prove a verdict. `asp/criteria` and `asp/gaps` hold ours."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from gdag.asp.rules import RuleFile, program, rule_file, shipped
from gdag.errors import InputError, suggestion


@dataclass(frozen=True)
class Criterion:
    """A criterion's header and text.

    Criteria are tried by rising `order`. One is not tried on more than `max_observed` nodes,
    but it is on small parts of such a graph. Each of `attempts` sets the file's constants for
    one run. With `search`, the module of its kind of certificate drives the solver.
    """

    name: str
    summary: str
    proves: str
    source: str
    certificate: str
    order: int
    max_observed: int | None
    attempts: tuple[Mapping[str, int], ...]
    search: bool
    fires_on: tuple[str, ...]
    silent_on: tuple[str, ...]
    file: RuleFile = field(repr=False)

    @classmethod
    def of(cls, file: RuleFile) -> "Criterion":
        """Read a well-formed header."""
        header = file.header
        return cls(
            name=header["name"],
            summary=header.get("summary", ""),
            proves=header["proves"],
            source=header.get("source", ""),
            certificate=header.get("certificate", ""),
            order=header.get("order", 100),
            max_observed=header.get("max_observed"),
            attempts=tuple(header.get("attempts", [{}])),
            search=header.get("search", False),
            fires_on=tuple(header.get("fires_on", ())),
            silent_on=tuple(header.get("silent_on", ())),
            file=file,
        )

    def program(self, without: Collection[str] = ()) -> str:
        """Return the criterion with its libraries, as a program whose models are its proofs."""
        libraries = program(*self.file.header.get("reads", ()), without=without)
        return f"{libraries}{self.file.text}\n#program base.\n:- not applies.\n"

    def fits(self, observed: int) -> bool:
        """Return whether the criterion is tried on a graph of this many observed nodes."""
        return self.max_observed is None or observed <= self.max_observed

    def __str__(self) -> str:
        return self.name


@cache
def criteria(proves: str | None = None) -> tuple[Criterion, ...]:
    """Return the built-in criteria, or those that prove one verdict, cheapest first."""
    return tuple(criterion for criterion in _read("criteria") if proves in (None, criterion.proves))


def gap_rules() -> tuple[Criterion, ...]:
    """Return the rules that prove a quantum-classical gap, in the order in which they are tried."""
    return _read("gaps")


def criterion_named(name: str, among: Iterable[Criterion] | None = None) -> Criterion:
    """Return a built-in criterion, or one of `among`."""
    known = {criterion.name: criterion for criterion in among or criteria()}
    if name not in known:
        hint = suggestion(name, known) or f"; the criteria are {', '.join(known)}"
        raise InputError(f"there is no criterion {name}{hint}")
    return known[name]


@cache
def _read(folder: str) -> tuple[Criterion, ...]:
    found = (Criterion.of(rule_file(name)) for name in shipped(folder))
    return tuple(sorted(found, key=lambda criterion: (criterion.order, criterion.name)))
