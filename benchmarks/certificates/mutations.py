"""Each mutation changes an answer in place, and may draw on the values of other answers."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from gdag.reasoner.core.result import Json

Pool = dict[str, list[Any]]

_JUNK = [None, True, False, 0, -1, 1.0, 10**7, 10**400, float("nan"), "", "-1", "H(", [], {}, [[]]]
_TOKENS = ["H", "I", "+", "-", "<=", ">=", "=", ":", "|", ",", "0", "1", "2", "=0", "[", '"', ""]
_CLAIMS = {
    "verdict": ["interesting", "uninteresting"],
    "frequencies_classical": [True, False, None],
    "side": ["first", "second"],
    **{key: [True, False, None] for key in ("in_I", "in_C", "violated", "minimal", "proved")},
    **{key: [True, False] for key in ("equivalent", "same_skeleton", "feasible", "moral", "gap")},
}


def copied(value: Any) -> Any:
    return json.loads(json.dumps(value))


def wrapped(answer: Json, kind: str) -> Json:
    """Return a classification whose certificate is inside one of kind part or inclusion."""
    graph = answer["graph"]
    extra = {"nodes": graph.get("observed")} if kind == "part" else {"graph": graph}
    outer = {"kind": kind, "criterion": answer["criterion"], "certificate": answer["certificate"]}
    return answer | {"certificate": outer | copied(extra)}


def places(value: Any, label: str = "") -> Iterator[tuple[Any, Any, str]]:
    """Yield each holder and key, with a label that the places of one role share."""
    keys = range(len(value)) if type(value) is list else value if type(value) is dict else ()
    for key in keys:
        role = key if type(key) is str else f"{label}[]"
        if key != "tried":
            yield value, key, role
            yield from places(value[key], role)


def _some_place(rng: random.Random, answer: Json) -> tuple[Any, Any, str]:
    """Pick a role first, so that a long table does not take all the damage."""
    roles = defaultdict(list)
    for place in places(answer):
        roles[place[2]].append(place)
    return rng.choice(rng.choice(list(roles.values())))


def _damage(rng: random.Random, answer: Json, _: Pool) -> None:
    holder, key, _role = _some_place(rng, answer)
    value, choice = holder[key], rng.randrange(8)
    names = [h[k] for h, k, _ in places(answer.get("graph")) if type(h[k]) is str] or ["A"]
    if choice == 0:
        del holder[key]
    elif choice == 1 or type(value) not in (list, int, str):
        holder[key] = copied(rng.choice(_JUNK))
    elif type(value) is int:
        holder[key] += rng.choice((-1, 1))
    elif type(value) is str:
        tokens = re.findall(r"\w+|<=|>=|.", value) or [""]
        tokens[rng.randrange(len(tokens))] = rng.choice(rng.choice([names, _TOKENS, tokens]))
        holder[key] = "".join(tokens)
    elif choice < 4 or not value:
        value.append(copied(rng.choice(rng.choice([value or names, names]))))
    elif choice < 6:
        rng.shuffle(value)
    else:
        del value[rng.randrange(len(value)) : None if choice == 6 else 1]


def _flip(rng: random.Random, answer: Json, _: Pool) -> None:
    holder, key, role = rng.choice(
        [place for place in places(answer) if place[2] in (*_CLAIMS, "inequality")]
    )
    if role == "inequality":
        holder[key] = re.sub("<=|>=", rng.choice(("<=", ">=", "=")), holder[key] or "")
    else:
        holder[key] = rng.choice([claim for claim in _CLAIMS[role] if claim != holder[key]])


def _splice(rng: random.Random, answer: Json, pool: Pool) -> None:
    if answer["question"] == "classify" and rng.random() < 0.3:
        answer |= wrapped(answer, rng.choice(("part", "inclusion")))
    else:
        holder, key, role = _some_place(rng, answer)
        holder[key] = copied(rng.choice(pool.get(role, _JUNK)))


def _some_graph(rng: random.Random, answer: Json) -> Json:
    graphs = (place for place in places(answer) if place[2] in ("graph", "second_graph"))
    return rng.choice([holder[key] for holder, key, _ in graphs])


def _change_edge(rng: random.Random, answer: Json, _: Pool) -> None:
    graph = _some_graph(rng, answer)
    if answer["question"] == "moral":
        nodes, lists = graph["nodes"], [graph["edges"], answer["required"], answer["forbidden"]]
    else:
        nodes = graph["observed"] + graph["latent"]
        lists = [graph["edges"], graph.setdefault("bidirected", [])]
    edges, choice = rng.choice([graph["edges"], *lists]), rng.randrange(4)
    if choice < 2 or not edges:
        edges.append(rng.sample(nodes, 2))
    elif choice == 2:
        edges.remove(rng.choice(edges))
    else:
        rng.choice(edges).reverse()


def _change_graph(rng: random.Random, answer: Json, _: Pool) -> None:
    """Draw new edges among the same nodes, so that latent nodes get parents too."""
    graph = _some_graph(rng, answer)
    latent = graph.get("latent", [])
    nodes = graph["nodes" if answer["question"] == "moral" else "observed"]
    order = rng.sample(latent + nodes, len(latent + nodes))
    if rng.random() < 0.7:
        order.sort(key=nodes.__contains__)
    density = rng.uniform(0.2, 0.8)
    graph["edges"] = [list(pair) for pair in combinations(order, 2) if rng.random() < density]
    if "bidirected" in graph:
        graph["bidirected"] = [list(p) for p in combinations(nodes, 2) if rng.random() < 0.4]


# The first of a mutant's changes needs an answer in its right shape.
_FIRST = [_flip, _splice, _splice, _change_graph, _change_graph, *[_change_edge] * 4, _damage]


def mutant_of(rng: random.Random, original: Json, pool: Pool) -> Json:
    answer = copied(original)
    first = rng.choice(_FIRST)
    first(rng, answer, pool)
    if first in (_change_edge, _change_graph) and rng.random() < 0.3:
        rng.choice((_change_edge, _flip, _splice))(rng, answer, pool)
    while rng.random() < 0.25 or answer == original:
        _damage(rng, answer, pool)
    return answer
