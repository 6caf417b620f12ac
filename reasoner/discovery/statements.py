"""Read a list of independence statements, in which pairs that none separates are dependent."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import product

from gdag.dsl.names import in_order, spell
from gdag.dsl.parser import parse_independence, parse_spec
from gdag.dsl.spec import Independence
from gdag.errors import InputError, Place
from gdag.files import StrPath, display_name, read_text
from gdag.reasoner.discovery.skeleton import Given, Pair, pair
from gdag.reasoner.structure.independencies import Independencies, Statement

Statements = StrPath | Independencies | Iterable[str | Independence | Statement]
"""A file or a list of lines. Each is a statement, or a variable that no statement names."""

_PART = re.compile(r'(?:"(?:[^"\\]|\\.)*"?|[^";#])+|#.*')
_SIGN = re.compile(r"_\|\|_|⊥|⫫")


def read_statements(source: Statements) -> tuple[tuple[str, ...], dict[Pair, list[Given]]]:
    """Return the variables, and the sets that are said to separate each pair."""
    if isinstance(source, Independencies):
        if not source.complete:
            raise InputError(f"the listing stopped at its {source.cut_short}, so it lacks some")
        source = [*source.independencies, *map(spell, source.graph.observed)]
    if isinstance(source, str) and _SIGN.search(source):
        source = source.splitlines()
    if isinstance(source, str | os.PathLike):
        file, lines = display_name(source), read_text(source).split("\n")
    else:
        file, lines = "<statements>", [str(line) for line in source]
    claims = [
        claim for number, line in enumerate(lines, 1) for claim in _read(line, Place(file, number))
    ]
    names = in_order(name for claim in claims for part in claim for name in part)
    if len(names) < 2:
        raise InputError("there are no statements; write lines such as A _||_ C | B", Place(file))
    index = {name: v for v, name in enumerate(names)}
    sets: dict[Pair, set[Given]] = {}
    for claim in claims:
        given = tuple(sorted({index[name] for name in claim.given}))
        for x, y in product(claim.x, claim.y):
            sets.setdefault(pair(index[x], index[y]), set()).add(given)
    return names, {ends: sorted(found) for ends, found in sets.items()}


def _read(line: str, place: Place) -> Iterator[Independence]:
    for part in map(str.strip, _PART.findall(line)):
        if not part or part.startswith(("#", "```")):
            continue
        try:
            yield _claim(part)
        except InputError as error:
            cause = re.sub(r"^<\w+>[:\d]* ", "", str(error))
            raise InputError(cause, place) from None


def _claim(text: str) -> Independence:
    if not _SIGN.search(text):
        graph = parse_spec(text).graph
        if graph.edges or graph.nodes != graph.observed:
            raise InputError("write a statement such as A _||_ C | B, or one variable's name")
        return Independence(graph.nodes, ())
    claim = parse_independence(text)
    if claim.deleted:
        raise InputError("discovery cannot use a statement that deletes nodes")
    x, y, given = (set(part) for part in claim[:3])
    if twice := x & y | (x | y) & given:
        raise InputError(f"{spell(min(twice))} stands in two places in {claim}")
    return claim
