"""The predicates that users' rules can rely on, as the headers of `asp/lib` declare them."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from gdag.asp.rules import program, rule_file, shipped

ROLES = ("inputs", "accepts", "derives")

_WORD = re.compile(r"(?<![\w#'])_*[a-z][\w']*")


class Predicate(NamedTuple):
    """One entry of a library's header. Rules may derive it only if its `role` is "accepts"."""

    name: str
    letters: tuple[str, ...]
    library: str
    role: str
    meaning: str

    @property
    def nodes(self) -> list[str]:
        """The letters that stand for nodes, and not for facets, sets, queries or numbers."""
        return [v for v in self.letters if v in tuple("UVWXYZ") or self.library == "colliders"]

    def __str__(self) -> str:
        return f"{self.name}({','.join(self.letters)})"


@cache
def vocabulary() -> Mapping[str, Predicate]:
    """Return the public predicates, each under its signature, such as "edge/2"."""
    found = {}
    for library in shipped("lib"):
        for role in ROLES:
            for atom, meaning in rule_file(library).header.get(role, {}).items():
                name, *letters = re.findall(r"\w+", atom)
                entry = Predicate(name, tuple(letters), library, role, meaning)
                found[f"{name}/{len(letters)}"] = entry
    return found


def libraries_of(signatures: Iterable[str]) -> tuple[str, ...]:
    """Return the libraries that declare any of these predicates."""
    known = vocabulary()
    return tuple(sorted({"graph", *(known[s].library for s in signatures if s in known)}))


def depends_on(libraries: Iterable[str], other: str) -> bool:
    """Return whether one of the libraries is `other` or reads it, however indirectly."""
    return any(
        name == other or depends_on(rule_file(name).header.get("reads", ()), other)
        for name in libraries
    )


def sealed(
    libraries: Collection[str], without: Collection[str] = (), ours: Collection[str] = ()
) -> str:
    """Return a user's libraries, and the rule files in `ours`, so that the user cannot alter them.

    Private names gain an underscore, which puts them out of a user's reach. Some libraries
    pose separation queries, so they get a copy of that library which the user's do not share.
    """
    return _sealed(tuple(libraries), tuple(without), tuple(ours))


@lru_cache(maxsize=256)
def _sealed(libraries: tuple[str, ...], without: tuple[str, ...], ours: tuple[str, ...]) -> str:
    queries = {p.name for p in vocabulary().values() if p.library == "separation"}
    others = program(*ours, *(name for name in libraries if name != "separation"), without=without)
    own = rule_file("separation").text if "separation" in libraries else ""
    return renamed(others, "_", queries) + renamed(own, "__")


def renamed(text: str, prefix: str, also: Collection[str] = ()) -> str:
    """Return shipped rules with a prefix on each private name, and on those in `also`."""

    def rename(match: re.Match[str]) -> str:
        word = f"_inner_{match[0]}" if match[0] in also else match[0]
        return prefix + word if word.startswith("_") else word

    return _WORD.sub(rename, text)


def hidden(text: str) -> str:
    """Return a shipped criterion with its own names private, to stand beside `sealed` rules."""
    shared = {p.name for p in vocabulary().values() if p.library != "separation"} | {"not"}
    queries = {p.name for p in vocabulary().values()} - shared

    def rename(match: re.Match[str]) -> str:
        word = match[0]
        return word if word in shared else f"__inner_{word}" if word in queries else f"__own_{word}"

    return _WORD.sub(rename, text)
