"""Whether an answer's claim is true, by oracles that use none of the checker.

They are the definitions by brute force, random classical models, and the fact that a graph on up
to four observed nodes is interesting exactly if it fails the HLP condition. A rounded table or a
sample is judged as it is written. Random models, and the features that `compare` is judged by,
can expose a false claim but cannot prove a true one.
"""

import random
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from typing import Any

import clingo
import networkx as nx

import gdag
from gdag.dsl.inequalities import parse_inequality
from gdag.reasoner.core.result import Json
from helpers import oracles
from helpers.entropy import classical
from helpers.graphs import powerset
from helpers.morality import moral_edges

_MODELS = 25
_SLACK = 1e-9


def graph_of(written: Json) -> gdag.Graph:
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


def weights_of(graph: gdag.Graph, table: Json) -> dict[tuple[Any, ...], Fraction]:
    weights = map(Fraction, table["count" if "count" in table else "p"])
    return {row: w for row, w in zip(_rows(graph, table), weights, strict=True) if w}


def obeys_independences(graph: gdag.Graph, table: Json) -> bool:
    weights = weights_of(graph, table)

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


def refutes(graph: gdag.Graph, conflict: Json, allowed: tuple[Any, ...]) -> bool:
    wanted = _rows(graph, conflict)
    return set(wanted) <= set(allowed) and not _can_give(graph, wanted, allowed)


def least_slack(distribution: gdag.Distribution, text: str) -> float:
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
def always(graph: gdag.Graph, text: str) -> bool:
    return all(least_slack(model, text) > -_SLACK for model in _models(graph))


def true_classification(answer: Json) -> bool:
    graph, witness = graph_of(answer["graph"]), answer["certificate"].get("witness")
    if answer["verdict"] == "uninteresting":
        return meets_hlp(graph) and witness is None
    return not meets_hlp(graph) and (witness is None or obeys_independences(graph, witness))


def true_comparison(answer: Json) -> bool:
    first, second = (graph_of(answer[key]) for key in ("graph", "second_graph"))
    if renaming := answer.get("renaming"):
        new = {v: renaming.get(v, f"hidden {v}") for v in second.nodes}
        edges = [(new[a], mark, new[b]) for a, mark, b in second.edges]
        second = gdag.Graph(new.values(), edges, latent=[new[u] for u in second.latent])
    if first.observed != second.observed:
        return not answer["equivalent"] and not answer.get("same_skeleton")
    skeletons = [{nodes for nodes in _sharing(g) if len(nodes) == 2} for g in (first, second)]
    if answer.get("same_skeleton") not in (None, skeletons[0] == skeletons[1]):
        return False
    claims = []
    for key, g, h in (
        ("first_simulates_second", first, second),
        ("second_simulates_first", second, first),
    ):
        claims.append(answer.get(key))
        if claims[-1] is True and _plainly_lacks(g, h):
            return False
        if claims[-1] is False and not _lacks(g, h, answer["certificate"][key]):
            return False
    return answer["equivalent"] is {(True, True): True}.get(
        tuple(claims), False if False in claims else None
    )


@cache
def _sharing(graph: gdag.Graph) -> set[frozenset[str]]:
    """Return the sets of nodes that can share a bit while the others stay constant."""
    nodes = graph.observed
    bits = {
        frozenset(some): ((0,) * len(nodes), tuple(int(v in some) for v in nodes))
        for some in powerset(nodes)[1:]
    }
    return {some for some, rows in bits.items() if _can_give(graph, rows, rows)}


def _without(graph: gdag.Graph, deleted: set[str]) -> gdag.Graph:
    edges = [(a, mark, b) for a, mark, b in graph.edges if not deleted & {a, b}]
    return gdag.Graph(set(graph.nodes) - deleted, edges, latent=graph.latent)


def _plainly_lacks(g: gdag.Graph, h: gdag.Graph) -> bool:
    """Return whether a shared bit, a separation or the verdicts show that G cannot simulate H."""
    parts = ((_without(g, gone), _without(h, gone)) for gone in powerset(g.observed))
    return (
        not _sharing(h) <= _sharing(g)
        or any(not _statements(ours) <= _statements(theirs) for ours, theirs in parts)
        or (_statements(g) == _statements(h) and meets_hlp(h) and not meets_hlp(g))
    )


def _lacks(g: gdag.Graph, h: gdag.Graph, proof: Json) -> bool:
    if proof["kind"] in ("switch", "ordered-support"):
        # No oracle decides these distributions. They cannot separate a graph from one inside it.
        (arrows, facets), (theirs, shared) = _projection(g), _projection(h)
        return not (theirs <= arrows and all(any(f <= e for e in facets) for f in shared))
    if proof["kind"] != "support":
        return _plainly_lacks(g, h)
    constant = set(g.observed).difference(proof["distribution"]["nodes"])
    g, h = _without(g, constant), _without(h, constant)
    rows = _rows(g, proof["distribution"])
    return _can_give(h, rows, rows) and refutes(g, proof["conflict"], rows)


def true_proof(answer: Json) -> bool:
    return always(graph_of(answer["graph"]), answer["inequality"])


def true_list(answer: Json) -> bool:
    texts = [entry["inequality"] for entry in answer["inequalities"]] + answer["equations"]
    return all(always(graph_of(answer["graph"]), text) for text in texts)


def true_support(answer: Json) -> bool:
    graph, certificate = graph_of(answer["graph"]), answer["certificate"]
    allowed = _rows(graph, answer["support"])
    if answer["feasible"]:
        return _can_give(graph, allowed, allowed)
    rows = _rows(graph, certificate["conflict"])
    fewer = combinations(rows, len(rows) - 1) if certificate["minimal"] else ()
    minimal = all(_can_give(graph, wanted, allowed) for wanted in fewer)
    return minimal and refutes(graph, certificate["conflict"], allowed)


def true_morality(answer: Json) -> bool:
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
