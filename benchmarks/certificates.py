"""Feed mutated answers to `verify`. Whatever it accepts, an oracle must find true.

A false claim that is accepted, an exception and a slow check are faults. The graphs are small
enough for oracles that use none of the checker: the definitions by brute force, random classical
models, and the fact that a graph on up to four observed nodes is interesting exactly if it fails
the HLP condition. A rounded table or a sample is judged as it is written. Random models, and the
features that `compare` is judged by, can expose a false claim but cannot prove a true one.
"""

import json
import random
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from pathlib import Path
from typing import Any

import clingo
import networkx as nx

import gdag
from benchmarks.fuzz import PATIENCE
from benchmarks.harness import Row, call
from gdag.asp.criterion import criteria
from gdag.reasoner.classification.parts import lifted
from gdag.reasoner.entropy.syntax import parse_inequality

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from helpers import oracles
from helpers.entropy import INEQUALITY_4, P_PRIME, P_TILDE, as_text, classical, random_terms
from helpers.graphs import build, powerset, random_mdag
from helpers.morality import moral_edges, undirected

Json = dict[str, Any]

MUTANTS = 60_000
"""How many are tried in all."""

_ROUNDS = 12
_MODELS = 25
_SLACK = 1e-9


# The true answers that are mutated.


def _classifications(rng: random.Random, rounds: int) -> Iterator[Json]:
    for criterion in criteria():
        graphs = [g for g in map(gdag.load, criterion.fires_on) if len(g.observed) <= 4]
        graphs = graphs[:rounds]
        graphs += [] if criterion.search else [_random_graph(rng) for _ in range(4 * rounds)]
        yield from (gdag.classify(graph, only=criterion.name).to_json() for graph in graphs)
    part = gdag.classify(gdag.parse("A -> B -> C; B <-> C"))
    whole = gdag.parse("A -> B -> C -> D; B <-> C")
    yield part.to_json() | {
        "graph": whole.to_json(),
        "certificate": lifted(whole.dag, part.graph.dag, part.certificate),
    }
    larger = gdag.classify(gdag.parse("A <-> B <-> C <-> A; A -> D; B -> D; C -> D; C <-> D"))
    smaller = gdag.parse("A <-> B <-> C <-> A; A -> D; B -> D; C -> D")
    yield _wrapped(larger.to_json(), "inclusion") | {"graph": smaller.to_json()}


def _comparisons(rng: random.Random, rounds: int) -> Iterator[Json]:
    instrumental, triangle = "A -> B -> C; B <-> C", "A <-> B <-> C <-> A"
    for texts in [
        (instrumental, "A <-> B -> C; B <-> C"),
        (instrumental, "A -> B -> C; A <-> B <-> C"),
        (instrumental, "A -> B -> C; A -> C"),
        (f"{triangle}; A -> D; D <-> A", f"{triangle}; A -> D"),
        (f"{instrumental}; D -> {{B C}}; B <-> C", "A -> B -> C; latent U; U -> {B C D}"),
        (triangle, "latent U; U -> {A B C}"),
        ("A -> B -> C", "A <- B <- C"),
        ("A -> B -> C", "A -> B <- C"),
        ("A -> B", "A -> C"),
    ]:
        yield gdag.compare(*map(gdag.parse, texts)).to_json()
    for first in (_random_graph(rng) for _ in range(2 * rounds)):
        edges = rng.sample(first.edges, len(first.edges) - 1)
        yield gdag.compare(first, gdag.Graph(first.nodes, edges, latent=first.latent)).to_json()


def _proofs(rng: random.Random, rounds: int) -> Iterator[Json]:
    bell = gdag.parse("X -> A <-> B <- Y")
    for graph, text in [
        (gdag.load("hlp-16"), INEQUALITY_4),
        (gdag.load("triangle"), "I(D:E) + I(D:F) <= H(D)"),
        (bell, "H(A|B,X=0,Y=0) <= H(A|B,X=0,Y=1) + H(B|A,X=1,Y=1) + H(A|B,X=1,Y=0)"),
        (bell, "H(A|X=0,Y=0) = H(A|X=0,Y=1)"),
        (bell, "I(X:B,Y) <= 0"),
    ]:
        yield gdag.prove(graph, text).to_json()
    for graph in (_random_graph(rng) for _ in range(4 * rounds)):
        yield gdag.prove(graph, as_text(random_terms(rng, graph.observed))).to_json()


def _checks(rng: random.Random, rounds: int) -> Iterator[Json]:
    for model, table in [
        ("hlp-16", P_PRIME),
        ("hlp-20", P_TILDE),
        ("hlp-16", "A,D,E,F,count\n0,0,0,0,900\n0,1,1,0,900\n1,0,2,0,900\n1,1,2,1,900\n"),
        ("hlp-20", "A,D,E,F,count\n0,0,0,0,90\n0,1,1,0,90\n1,0,0,0,90\n1,1,0,1,90\n"),
        ("triangle", "D,E,F,p\n1,0,0,.3333\n0,1,0,.3333\n0,0,1,.3333\n"),
        ("triangle", "D,E,F,p\n0,0,0,.49\n0,1,0,.02\n1,1,1,.49\n"),
        ("triangle", "D = E; F = E"),
    ]:
        yield gdag.check(gdag.load(model), table).to_json()
    yield gdag.check(gdag.parse("A -> B -> C"), "B = A; C = B").to_json()
    for _ in range(rounds):
        graph, other = (random_mdag(rng, 3, density=0.3, facets=1) for _ in range(2))
        yield gdag.check(graph, classical(rng, other)).to_json()


def _lists(rng: random.Random, rounds: int) -> Iterator[Json]:
    yield gdag.inequalities(gdag.load("instrumental")).to_json()
    yield gdag.inequalities(gdag.parse("A -> B <-> C"), fine_grain={"A": 2}).to_json()
    for _ in range(rounds):
        yield gdag.inequalities(random_mdag(rng, 3, density=0.3, facets=1)).to_json()


def _supports(rng: random.Random, rounds: int) -> Iterator[Json]:
    for rows in (["001", "010", "100"], ["000", "011", "101", "110"], ["000", "111", "222"]):
        yield gdag.support(gdag.load("triangle"), rows).to_json()
    for graph in (_random_graph(rng) for _ in range(4 * rounds)):
        rows = rng.sample(list(product((0, 1), repeat=4)), rng.randint(2, 4))
        yield gdag.support(graph, rows).to_json()


def _moralities(rng: random.Random, rounds: int) -> Iterator[Json]:
    yield gdag.moral(gdag.parse("A -- B -- C -- D -- A")).to_json()
    for _ in range(5 * rounds):
        edges = rng.sample(list(combinations("ABCDE", 2)), rng.randint(4, 8))
        wishes = {
            key: [edge[:: rng.choice((1, -1))] for edge in rng.sample(edges, rng.choice((0, 2)))]
            for key in rng.sample(["required", "forbidden"], 1)
        }
        yield gdag.moral(undirected("ABCDE", edges), **wishes).to_json()


def _random_graph(rng: random.Random) -> gdag.Graph:
    edges = [pair for pair in combinations(rng.sample("ABCD", 4), 2) if rng.random() < 0.45]
    latent = "STUV"[: rng.randint(1, 4)]
    edges += [(u, v) for u in latent for v in rng.sample("ABCD", rng.choice((2, 2, 2, 3)))]
    return build("ABCD", edges, latent)


def _wrapped(answer: Json, kind: str) -> Json:
    """Return a classification whose certificate is inside one of kind part or inclusion."""
    graph = answer["graph"]
    extra = {"nodes": graph.get("observed")} if kind == "part" else {"graph": graph}
    outer = {"kind": kind, "criterion": answer["criterion"], "certificate": answer["certificate"]}
    return answer | {"certificate": outer | _copy(extra)}


# The mutations. Each changes an answer in place, and may draw on the values of other answers.

Pool = dict[str, list[Any]]

_JUNK = [None, True, False, 0, -1, 1.0, 10**7, 10**400, float("nan"), "", "-1", "H(", [], {}, [[]]]
_TOKENS = ["H", "I", "+", "-", "<=", ">=", "=", ":", "|", ",", "0", "1", "2", "=0", "[", '"', ""]
_CLAIMS = {
    "verdict": ["interesting", "uninteresting"],
    "side": ["first", "second"],
    **{key: [True, False, None] for key in ("in_I", "in_C", "violated", "minimal", "proved")},
    **{key: [True, False] for key in ("equivalent", "same_skeleton", "feasible", "moral")},
}


def _copy(value: Any) -> Any:
    return json.loads(json.dumps(value))


def _places(value: Any, label: str = "") -> Iterator[tuple[Any, Any, str]]:
    """Yield each holder and key, with a label that the places of one role share."""
    keys = range(len(value)) if type(value) is list else value if type(value) is dict else ()
    for key in keys:
        role = key if type(key) is str else f"{label}[]"
        if key != "tried":
            yield value, key, role
            yield from _places(value[key], role)


def _some_place(rng: random.Random, answer: Json) -> tuple[Any, Any, str]:
    """Pick a role first, so that a long table does not take all the damage."""
    roles = defaultdict(list)
    for place in _places(answer):
        roles[place[2]].append(place)
    return rng.choice(rng.choice(list(roles.values())))


def _damage(rng: random.Random, answer: Json, _: Pool) -> None:
    holder, key, _role = _some_place(rng, answer)
    value, choice = holder[key], rng.randrange(8)
    names = [h[k] for h, k, _ in _places(answer.get("graph")) if type(h[k]) is str] or ["A"]
    if choice == 0:
        del holder[key]
    elif choice == 1 or type(value) not in (list, int, str):
        holder[key] = _copy(rng.choice(_JUNK))
    elif type(value) is int:
        holder[key] += rng.choice((-1, 1))
    elif type(value) is str:
        tokens = re.findall(r"\w+|<=|>=|.", value) or [""]
        tokens[rng.randrange(len(tokens))] = rng.choice(rng.choice([names, _TOKENS, tokens]))
        holder[key] = "".join(tokens)
    elif choice < 4 or not value:
        value.append(_copy(rng.choice(rng.choice([value or names, names]))))
    elif choice < 6:
        rng.shuffle(value)
    else:
        del value[rng.randrange(len(value)) : None if choice == 6 else 1]


def _flip(rng: random.Random, answer: Json, _: Pool) -> None:
    holder, key, role = rng.choice(
        [place for place in _places(answer) if place[2] in (*_CLAIMS, "inequality")]
    )
    if role == "inequality":
        holder[key] = re.sub("<=|>=", rng.choice(("<=", ">=", "=")), holder[key] or "")
    else:
        holder[key] = rng.choice([claim for claim in _CLAIMS[role] if claim != holder[key]])


def _splice(rng: random.Random, answer: Json, pool: Pool) -> None:
    if answer["question"] == "classify" and rng.random() < 0.3:
        answer |= _wrapped(answer, rng.choice(("part", "inclusion")))
    else:
        holder, key, role = _some_place(rng, answer)
        holder[key] = _copy(rng.choice(pool.get(role, _JUNK)))


def _some_graph(rng: random.Random, answer: Json) -> Json:
    places = (place for place in _places(answer) if place[2] in ("graph", "second_graph"))
    return rng.choice([holder[key] for holder, key, _ in places])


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


def _mutant(rng: random.Random, original: Json, pool: Pool) -> Json:
    answer = _copy(original)
    first = rng.choice(_FIRST)
    first(rng, answer, pool)
    if first in (_change_edge, _change_graph) and rng.random() < 0.3:
        rng.choice((_change_edge, _flip, _splice))(rng, answer, pool)
    while rng.random() < 0.25 or answer == original:
        _damage(rng, answer, pool)
    return answer


# The oracles.


def _graph(written: Json) -> gdag.Graph:
    edges = [(a, "->", b) for a, b in written["edges"]]
    edges += [(a, "<->", b) for a, b in written.get("bidirected", ()) if a != b]
    return gdag.Graph(written["observed"] + written["latent"], edges, latent=written["latent"])


_statements, _projection = cache(oracles.statements), cache(oracles.projection)


@cache
def meets_hlp(graph: gdag.Graph) -> bool:
    """Return whether the graph simulates a DAG with its independences, trying every order."""
    apart, (arrows, facets) = _statements(graph), _projection(graph)
    apart = apart | {(y, x, given) for x, y, given in apart}
    separable = {(x, y) for x, y, _ in apart}
    for order in permutations(graph.observed):
        pairs = list(combinations(order, 2))
        dag = [pair for pair in pairs if pair not in separable]
        parents = {v: frozenset(u for u, w in dag if w == v) for v in order}
        copiers = {v: {w for u, w in dag if u == v and (u, w) not in arrows} for v in order}
        if all(u in parents[v] or (u, v, parents[v]) in apart for u, v in pairs) and all(
            any({v, *nodes} <= facet for facet in facets) and parents[v] <= parents[w]
            for v, nodes in copiers.items()
            for w in nodes
        ):
            return True
    return False


def _rows(graph: gdag.Graph, table: Json) -> tuple[tuple[Any, ...], ...]:
    columns = list(map(table["nodes"].index, graph.observed))
    return tuple(tuple(row[i] for i in columns) for row in table["rows"])


def _weights(graph: gdag.Graph, table: Json) -> dict[tuple[Any, ...], Fraction]:
    weights = map(Fraction, table["count" if "count" in table else "p"])
    return {row: w for row, w in zip(_rows(graph, table), weights, strict=True) if w}


def _in_i(graph: gdag.Graph, table: Json) -> bool:
    weights = _weights(graph, table)

    def mass(row: tuple[Any, ...], nodes: set[str]) -> Fraction:
        columns = list(map(graph.observed.index, nodes))
        return sum(w for other, w in weights.items() if all(other[i] == row[i] for i in columns))

    return all(
        mass(row, {x, y, *z}) * mass(row, {*z}) == mass(row, {x, *z}) * mass(row, {y, *z})
        for x, y, z in _statements(graph)
        for row in weights
    )


# Fraser (2020): t rows can occur together if they can with t values for each source.
_WORLDS = """
#defined sees/3. #defined shows/4. #defined seed/2.
1 { gives(W, R) : row(R) } 1 :- world(W).
responds(V, S, P, X) :- gives(W, R), sees(W, V, S), shows(R, V, P, X).
:- responds(V, S, P, X), responds(V, S, P, Y), X < Y.
:- seed(W, R), not gives(W, R).
"""


@cache
def _can_give(graph: gdag.Graph, wanted: tuple[Any, ...], allowed: tuple[Any, ...]) -> bool:
    """Return whether some classical model gives the wanted rows, and only allowed ones."""
    (arrows, facets), nodes = _projection(graph), graph.observed
    sources = [*facets, *({v} for v in set(nodes).difference(*facets))]
    number: defaultdict[Any, int] = defaultdict(lambda: len(number))
    facts = [f"row(0..{len(allowed) - 1})."]
    for (r, row), (i, v) in product(enumerate(allowed), enumerate(nodes)):
        context = tuple(value for u, value in zip(nodes, row, strict=True) if (u, v) in arrows)
        facts.append(f"shows({r},{i},{number[context]},{number[row[i]]}).")
    for w, world in enumerate(product(wanted, repeat=len(sources))):
        facts.append(f"world({w}).")
        for i, v in enumerate(nodes):
            seen = tuple(value for fed, value in zip(sources, world, strict=True) if v in fed)
            facts.append(f"sees({w},{i},{number[seen]}).")
        if len(set(world)) == 1:
            facts.append(f"seed({w},{allowed.index(world[0])}).")
    control = clingo.Control(["--warn=none"])
    control.add(_WORLDS + "".join(facts))
    control.ground([("base", [])])
    return bool(control.solve().satisfiable)


def _refutes(graph: gdag.Graph, conflict: Json, allowed: tuple[Any, ...]) -> bool:
    wanted = _rows(graph, conflict)
    return set(wanted) <= set(allowed) and not _can_give(graph, wanted, allowed)


def _least_slack(distribution: gdag.Distribution, text: str) -> float:
    inequality = parse_inequality(text, distribution.nodes)
    held = (pair for term in inequality.terms for pair in term.setting)
    if any(value not in distribution.values[name] for name, value in held):
        return 0.0
    return min(map(distribution.evaluate, inequality.slacks()))


@cache
def _models(graph: gdag.Graph) -> list[gdag.Distribution]:
    """Return random models with the named latent nodes in view."""
    shown = gdag.Graph(graph.nodes, graph.edges)
    return [classical(random.Random(seed), shown) for seed in range(_MODELS)]


@cache
def _always(graph: gdag.Graph, text: str) -> bool:
    return all(_least_slack(model, text) > -_SLACK for model in _models(graph))


def _true_classification(answer: Json) -> bool:
    graph, witness = _graph(answer["graph"]), answer["certificate"].get("witness")
    if answer["verdict"] == "uninteresting":
        return meets_hlp(graph) and witness is None
    return not meets_hlp(graph) and (witness is None or _in_i(graph, witness))


def _true_comparison(answer: Json) -> bool:
    graphs = [_graph(answer[key]) for key in ("graph", "second_graph")]
    nodes = graphs[0].observed
    if nodes != graphs[1].observed:
        return not answer["equivalent"] and not answer.get("same_skeleton")

    def features(graph: gdag.Graph) -> tuple[Any, ...]:
        """Return what C determines: the sets that can share a bit, I, and the verdict."""
        bits = {
            frozenset(some): ((0,) * len(nodes), tuple(int(v in some) for v in nodes))
            for some in powerset(nodes)[1:]
        }
        shared = {some for some, rows in bits.items() if _can_give(graph, rows, rows)}
        return {s for s in shared if len(s) == 2}, shared, _statements(graph), meets_hlp(graph)

    first, second = map(features, graphs)
    skeletons = answer.get("same_skeleton") in (None, first[0] == second[0])
    return skeletons and answer["equivalent"] == (first == second)


def _true_proof(answer: Json) -> bool:
    return _always(_graph(answer["graph"]), answer["inequality"])


def _true_list(answer: Json) -> bool:
    texts = [entry["inequality"] for entry in answer["inequalities"]] + answer["equations"]
    return all(_always(_graph(answer["graph"]), text) for text in texts)


def _true_check(answer: Json) -> bool:
    graph, table = _graph(answer["graph"]), answer["distribution"]
    in_i, weights = _in_i(graph, table), _weights(graph, table)
    if answer["in_I"] not in (None, in_i):
        return False
    if answer["in_C"] is not False:
        return answer["in_C"] is None or (in_i and meets_hlp(graph))
    if not in_i:
        return True
    certificate = answer["certificate"]
    if certificate["kind"] == "support":
        return _refutes(graph, certificate["refutation"], tuple(weights))
    total, text = sum(weights.values()), certificate["inequality"]
    chances = {row: weight / total for row, weight in weights.items()}
    distribution = gdag.Distribution.from_probabilities(graph.observed, chances)
    return _always(graph, text) and _least_slack(distribution, text) < 0


def _true_support(answer: Json) -> bool:
    graph, certificate = _graph(answer["graph"]), answer["certificate"]
    allowed = _rows(graph, answer["support"])
    if answer["feasible"]:
        return _can_give(graph, allowed, allowed)
    rows = _rows(graph, certificate["conflict"])
    fewer = combinations(rows, len(rows) - 1) if certificate["minimal"] else ()
    minimal = all(_can_give(graph, wanted, allowed) for wanted in fewer)
    return minimal and _refutes(graph, certificate["conflict"], allowed)


def _true_morality(answer: Json) -> bool:
    edges = {tuple(sorted(edge)) for edge in answer["graph"]["edges"]}
    required, forbidden = ({*map(tuple, answer[key])} for key in ("required", "forbidden"))

    def fits(arrows: set[Any]) -> bool:
        wished = required <= arrows and not forbidden & arrows
        return (
            wished
            and moral_edges(arrows) == edges
            and nx.is_directed_acyclic_graph(nx.DiGraph(list(arrows)))
        )

    if answer["moral"]:
        return fits({*map(tuple, answer["dag"])})
    choices = product(*([edge, edge[::-1], None] for edge in edges))
    return not any(fits({*arrows} - {None}) for arrows in choices)


QUESTIONS = {
    "classify": (_classifications, _true_classification, 4),
    "compare": (_comparisons, _true_comparison, 1),
    "prove": (_proofs, _true_proof, 1),
    "check": (_checks, _true_check, 1),
    "inequalities": (_lists, _true_list, 1),
    "support": (_supports, _true_support, 1),
    "moral": (_moralities, _true_morality, 1),
}
"""For each question: its true answers, its oracle, and its share of the mutants in tenths."""


@dataclass
class Tally:
    """How many mutants of each kind were tried and accepted, and one input for each fault."""

    tried: Counter[str] = field(default_factory=Counter)
    accepted: Counter[str] = field(default_factory=Counter)
    faults: dict[str, Json] = field(default_factory=dict)


def mutate(question: str, seed: int, count: int, rounds: int = _ROUNDS) -> Tally:
    """Try mutants of answers to one question. `rounds` scales the number of random answers."""
    rng, tally = random.Random(f"{seed} {question}"), Tally()
    kinds, pool = defaultdict(list), defaultdict(list)
    for answer in map(_copy, QUESTIONS[question][0](rng, rounds)):
        if answer["certificate"] or answer.get("failed"):
            if not (gdag.verify(answer).valid and QUESTIONS[question][1](answer)):
                tally.faults.setdefault("an answer as it was given is not confirmed", answer)
            kinds[(answer["certificate"] or {}).get("kind", question)].append(answer)
            for holder, key, role in _places(answer):
                pool[role].append(holder[key])
    for _ in range(count):
        kind = rng.choice(list(kinds))
        mutant = _mutant(rng, rng.choice(kinds[kind]), pool)
        tally.tried[kind] += 1
        try:
            start = time.process_time()
            verification = gdag.verify(mutant, timeout=PATIENCE / 2)
            if time.process_time() - start > PATIENCE:
                tally.faults.setdefault("the check overran its timeout", mutant)
            if verification.valid:
                tally.accepted[kind] += 1
                if not QUESTIONS[mutant["question"]][1](mutant):
                    tally.faults.setdefault(f"falsely accepted: {verification.reason}", mutant)
        except Exception as error:
            tally.faults.setdefault(f"{type(error).__name__} {str(error)[:60]!r}", mutant)
    return tally


def _prepare(question: str, seed: int, count: int) -> Callable[[], str]:
    def job() -> str:
        tally = mutate(question, seed, count)
        shown = [f"{fault} on {json.dumps(answer)}" for fault, answer in tally.faults.items()]
        faults = "FAULTS: " + "; ".join(shown).replace("|", "¦") if shown else "no fault"
        return f"{tally.accepted.total():,} accepted; {faults}"

    return job


def rows(seed: int) -> Iterator[Row]:
    for question, (_, _, share) in QUESTIONS.items():
        count = MUTANTS * share // 10
        measure = call(_prepare, question, seed, count, repeat=1)
        note = measure.value or "FAULT: it did not end"
        yield Row(f"{count:,} mutants: {question}", replace(measure, value=None), note=note)
