"""Write out the strategy that some roles stand for, in the user's node names."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, TypedDict

from gdag.dsl.values import Value
from gdag.reasoner.core.result import FORMAT, Json
from gdag.reasoner.quantum import measurements
from gdag.reasoner.quantum.measurements import IDLE, TEST, Measurement
from gdag.reasoner.quantum.roles import PartyRoles, Source


class Token(TypedDict):
    """A random value. `law` lists [value, probability], and a source the nodes that it feeds."""

    source: list[str]
    law: list[list[Value]]


class EntangledPair(TypedDict):
    source: list[str]
    to: list[str]


class Behaviour(TypedDict):
    """One node: `reads` lists [source or parent, variable].

    Each of `cases` is [values read, outcomes], and an outcome is [values shown, projector].
    """

    reads: list[list[Any]]
    shows: list[str]
    cases: list[list[Any]]


class GapCertificate(TypedDict):
    """A strategy and the choices in its proof. The observed nodes not in `nodes` are constant."""

    theorem: str
    copies: int
    score: str
    bound: str
    tokens: dict[str, Token]
    pairs: list[EntangledPair]
    nodes: dict[str, Behaviour]
    merged: list[list[str]]
    groups: list[list[list[str]]]


def certify(roles: PartyRoles) -> GapCertificate:
    """Return the certificate, unchecked."""
    names, header, pairs = roles.mdag.names, roles.rule.file.header, roles.pairs

    def named(nodes: Iterable[int]) -> list[str]:
        return [names[v] for v in nodes]

    laws, origins = dict(header["laws"]), dict(roles.draws)
    flags: list[list[str]] = [[] for _ in names]
    if law := header.get("flag"):
        # The first facet's flag counts. The others are uniform, and the swaps compare them.
        uniform = [[value, f"1/{len(law)}"] for value, _ in law]
        for number, (source, u, v) in enumerate(pairs, 1):
            flag = f"flag{number}"
            laws[flag], origins[flag] = (law if number == 1 else uniform), source
            flags[u].append(flag)
            flags[v].append(flag)
    ranges = {token: [value for value, _ in law] for token, law in laws.items()}
    return {
        "theorem": roles.rule.name,
        "copies": header.get("copies", 1),
        "score": header["score"],
        "bound": header["bound"],
        "tokens": {
            token: {"source": named(origins[token]), "law": [list(entry) for entry in law]}
            for token, law in laws.items()
        },
        "pairs": [{"source": named(source), "to": named(ends)} for source, *ends in pairs],
        "nodes": {
            name: _behaviour(roles, v, flags[v], origins, ranges) for v, name in enumerate(names)
        },
        "merged": [named(source) for source in roles.merged],
        "groups": [[named(source) for source in group] for group in roles.groups],
    }


def gap_answer(
    graph: Json, gap: bool | None, criterion: str | None, certificate: Mapping[str, object] | None
) -> Json:
    """Return the part of an answer that the checker needs."""
    return {
        "format": FORMAT,
        "question": "gap",
        "gap": gap,
        "criterion": criterion,
        "graph": graph,
        "certificate": certificate,
    }


def bobs_setting(roles: PartyRoles) -> str:
    """Return the variable that tells Bob what to measure."""
    if "y" in roles.draws:
        return "y"
    return "a" if roles.mixer is None else "c"


def _behaviour(
    roles: PartyRoles,
    v: int,
    flags: Sequence[str],
    origins: Mapping[str, Source],
    ranges: Mapping[str, Sequence[Value]],
) -> Behaviour:
    shows, names = roles.shows[v], roles.mdag.names
    # The variable that the node measures, if any, and those that it needs.
    measured, needed = None, set()
    if v == roles.link[0]:
        measured, needed = "a", {"x"}
    elif v == roles.link[-1]:
        measured, needed = "b", {bobs_setting(roles)}
    elif v in roles.link:
        measured = shows[-1]
    relayed = {*shows} - {measured}
    if v == roles.mixer:
        relayed, needed = relayed - {"c"}, {"x", "a"}
    inputs = [*sorted(relayed | needed), *flags]

    def giver(variable: str) -> str | list[str]:
        if v in origins.get(variable, ()):
            return [names[u] for u in origins[variable]]
        parents = (u for u, child in roles.mdag.arrows if child == v)
        # A faulty rule's node may lack the variable, and the checker then says so.
        return next((names[u] for u in parents if variable in roles.shows[u]), names[v])

    ranges = {"a": [0, 1] if roles.mixer is None else [0, 1, IDLE], "c": range(4), **ranges}
    cases = []
    for values in product(*(ranges[variable] for variable in inputs)):
        read = dict(zip(inputs, values, strict=True))
        if v == roles.mixer:
            read["c"] = measurements.mix(read["x"], read["a"])
        measurement = _measurement(roles, measured, read, [read[flag] for flag in flags])
        outcomes = [
            [[outcome if w == measured else read[w] for w in shows], [*map(list, projector)]]
            for outcome, projector in measurement.items()
        ]
        cases.append([list(values), outcomes])
    return {"reads": [[giver(w), w] for w in inputs], "shows": list(shows), "cases": cases}


def _measurement(
    roles: PartyRoles, measured: str | None, read: Mapping[str, Value], flags: Sequence[Value]
) -> Measurement:
    flag = flags[0] if flags else TEST
    if measured is None:
        return measurements.fixed(0, 1)
    if measured == "a":
        return measurements.alice(read["x"], flag)
    if measured == "b":
        setting = read[bobs_setting(roles)]
        return measurements.bob(
            setting if roles.mixer is None else measurements.unmix(setting), flag
        )
    return measurements.swap(len(set(flags)) <= 1)
