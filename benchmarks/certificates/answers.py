"""The true answers that are mutated, one function for each question."""

import random
from collections.abc import Iterator
from itertools import combinations, product

import gdag
from benchmarks.certificates.mutations import wrapped
from gdag.asp.criterion import criteria
from gdag.reasoner.core.result import Json
from gdag.reasoner.criteria.kinds.part import lifted
from helpers.entropy import INEQUALITY_4, as_text, random_terms
from helpers.graphs import build, random_mdag
from helpers.morality import undirected


def classifications(rng: random.Random, rounds: int) -> Iterator[Json]:
    for criterion in criteria():
        graphs = [g for g in map(gdag.load, criterion.fires_on) if len(g.observed) <= 4]
        graphs = graphs[:rounds]
        graphs += [] if criterion.search else [_random_graph(rng) for _ in range(4 * rounds)]
        yield from (gdag.classify(graph, only=criterion.name).to_json() for graph in graphs)
    ordered = gdag.classify(gdag.load("instrumental"), only="ordered-support").to_json()
    marked = {key: x for key, x in ordered["certificate"].items() if key != "witness"}
    marked["levels"] = [[[0, 0, 0]], [[0, "a", "a"], [0, "b", "b"]]]
    yield ordered | {"certificate": marked}
    part = gdag.classify(gdag.parse("A -> B -> C; B <-> C"))
    whole = gdag.parse("A -> B -> C -> D; B <-> C")
    yield part.to_json() | {
        "graph": whole.to_json(),
        "certificate": lifted(whole.dag, part.graph.dag, part.certificate),
    }
    larger = gdag.classify(gdag.parse("A <-> B <-> C <-> A; A -> D; B -> D; C -> D; C <-> D"))
    smaller = gdag.parse("A <-> B <-> C <-> A; A -> D; B -> D; C -> D")
    yield wrapped(larger.to_json(), "inclusion") | {"graph": smaller.to_json()}


def comparisons(rng: random.Random, rounds: int) -> Iterator[Json]:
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
        ("A -> B", "A -> B -> C"),
        (
            "A -> {B C}; B -> {C D}; A <-> {B C}; D <-> {B C}",
            "B -> {C D}; latent U; U -> {A B C}; D <-> {B C}",
        ),
        (instrumental, "Q <- P -> R; Q <-> P <-> R"),
        (f"{instrumental}; C -> D", "A <- B -> C -> D; A <-> B <-> C"),
        (
            "A -> B -> C -> D; B -> D; A <-> C; B <-> C; A <-> D",
            "B -> {C D}; A <-> {B C D}; B <-> {C D}; C <-> D",
        ),
    ]:
        yield gdag.compare(*map(gdag.parse, texts)).to_json()
    for first in (_random_graph(rng) for _ in range(2 * rounds)):
        edges = rng.sample(first.edges, len(first.edges) - 1)
        yield gdag.compare(first, gdag.Graph(first.nodes, edges, latent=first.latent)).to_json()


def proofs(rng: random.Random, rounds: int) -> Iterator[Json]:
    bell = gdag.parse("X -> A <-> B <- Y")
    for graph, text in [
        (gdag.load("hlp-16"), INEQUALITY_4),
        (gdag.load("hlp-8"), "I(D:E) + I(D:F) <= H(D)"),
        (bell, "H(A|B,X=0,Y=0) <= H(A|B,X=0,Y=1) + H(B|A,X=1,Y=1) + H(A|B,X=1,Y=0)"),
        (bell, "H(A|X=0,Y=0) = H(A|X=0,Y=1)"),
        (bell, "I(X:B,Y) <= 0"),
    ]:
        yield gdag.prove(graph, text).to_json()
    for graph in (_random_graph(rng) for _ in range(4 * rounds)):
        yield gdag.prove(graph, as_text(random_terms(rng, graph.observed))).to_json()


def lists(rng: random.Random, rounds: int) -> Iterator[Json]:
    yield gdag.inequalities(gdag.load("hlp-1")).to_json()
    yield gdag.inequalities(gdag.parse("A -> B <-> C"), fine_grain={"A": 2}).to_json()
    for _ in range(rounds):
        yield gdag.inequalities(random_mdag(rng, 3, density=0.3, facets=1)).to_json()


def feasibilities(rng: random.Random, rounds: int) -> Iterator[Json]:
    for rows in (["001", "010", "100"], ["000", "011", "101", "110"], ["000", "111", "222"]):
        yield gdag.support(gdag.load("hlp-8"), rows).to_json()
    for graph in (_random_graph(rng) for _ in range(4 * rounds)):
        rows = rng.sample(list(product((0, 1), repeat=4)), rng.randint(2, 4))
        yield gdag.support(graph, rows).to_json()


def moralities(rng: random.Random, rounds: int) -> Iterator[Json]:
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
