"""The true answers of `check` that are mutated, and their oracle.

A model is evaluated by brute force. A bound on probabilities is tried on many strategies. A
refutation is false if a model of the table turns up, and that model too is evaluated here.
"""

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import gdag
from benchmarks.certificates import truth
from gdag.reasoner.core.result import Json
from helpers import oracles
from helpers.entropy import P_PRIME, P_TILDE, classical
from helpers.graphs import random_mdag
from helpers.tables import cases, model_gives, rounded

_CASES = (
    *("chsh-tsirelson", "chsh-pr-half", "chsh-sample", "pearl", "lipid", "verma", "evans"),
    *("pienaar-15", "pienaar-16-half"),
)
_STRATEGIES = 30


def checks(rng: random.Random, rounds: int) -> Iterator[Json]:
    for model, table in [
        ("hlp-16", P_PRIME),
        ("hlp-20", P_TILDE),
        ("hlp-16", "A,D,E,F,count\n0,0,0,0,900\n0,1,1,0,900\n1,0,2,0,900\n1,1,2,1,900\n"),
        ("hlp-20", "A,D,E,F,count\n0,0,0,0,90\n0,1,1,0,90\n1,0,0,0,90\n1,1,0,1,90\n"),
        ("hlp-8", "D,E,F,p\n1,0,0,.3333\n0,1,0,.3333\n0,0,1,.3333\n"),
        ("hlp-8", "D,E,F,p\n0,0,0,.49\n0,1,0,.02\n1,1,1,.49\n"),
        ("hlp-8", "D = E; F = E"),
    ]:
        yield gdag.check(model, table, only=["entropies", "supports"]).to_json()
    yield gdag.check("A -> B -> C", "B = A; C = B").to_json()
    for case in map(cases().get, _CASES):
        yield gdag.check(case["graph"], case["table"]).to_json()
    for case in map(cases().get, ("evans", "pienaar-15")):
        yield gdag.check(case["graph"], case["table"], only="branching").to_json()
    for case in map(cases().get, ("chsh-tsirelson", "cglmp-3-local")):
        yield gdag.check(case["graph"], rounded(gdag.Distribution.load(case["table"]), 4)).to_json()
    for _ in range(rounds):
        graph, other = (random_mdag(rng, 3, density=0.3, facets=1) for _ in range(2))
        yield gdag.check(graph, classical(rng, other)).to_json()


def true_check(answer: Json) -> bool:
    graph, table = truth.graph_of(answer["graph"]), answer["distribution"]
    weights = truth.weights_of(graph, table)
    chances = {row: weight / sum(weights.values()) for row, weight in weights.items()}
    in_i, margin = truth.obeys_independences(graph, table), Fraction(table.get("margin", 0))
    if answer.get("model"):
        verdicts = answer["in_C"], answer.get("frequencies_classical")
        never_a_sample = "count" not in table or answer["in_C"] is None
        return (
            False not in verdicts
            and never_a_sample
            and _fits(graph, answer["model"], chances, margin)
        )
    if answer["in_I"] not in (None, in_i):
        return False
    verdicts = {answer["in_C"], answer.get("frequencies_classical")} - {None}
    if True in verdicts:
        return False not in verdicts and in_i and truth.meets_hlp(graph)
    bounds = filter(None, [answer.get("doubtful"), answer.get("certificate")])
    if not all(_holds(graph, table, bound) for bound in bounds if "left" in bound):
        return False
    if not verdicts or not in_i:
        return True
    certificate = answer.get("certificate") or answer["frequencies_certificate"]
    if certificate["kind"] == "support":
        return truth.refutes(graph, certificate["refutation"], tuple(weights))
    if certificate["kind"] == "inequality":
        distribution, text = (
            gdag.Distribution.from_probabilities(graph.observed, chances),
            certificate["inequality"],
        )
        return truth.always(graph, text) and truth.least_slack(distribution, text) < 0
    return not truth.meets_hlp(graph) and not _has_model(graph, tuple(chances.items()))


def _fits(graph: gdag.Graph, model: Json, chances: dict[Any, Fraction], margin: Fraction) -> bool:
    if (given := model_gives(graph, model)) is None:
        return False
    first, second = ({tuple(map(str, row)): p for row, p in t.items()} for t in (given, chances))
    return all(abs(first.get(row, 0) - second.get(row, 0)) <= margin for row in first | second)


@cache
def _has_model(graph: gdag.Graph, chances: tuple[Any, ...]) -> bool:
    table = gdag.Distribution.from_probabilities(graph.observed, dict(chances))
    model = gdag.check(graph, table, only=["responses", "fitting"], timeout=0.5).model
    return model is not None and _fits(graph, model, dict(chances), Fraction(0))


def _holds(graph: gdag.Graph, table: Json, bound: Json) -> bool:
    """Return whether blocks are independent, and climbing finds no strategy above the bound."""
    arrows, facets = oracles.projection(graph)
    values = dict(zip(table["nodes"], zip(*table["rows"], strict=True), strict=True))
    terms = []
    for sign, side in ((1, "left"), (-1, "right")):
        for weight, blocks in bound[side]:
            wanted, drawn = {}, []
            for number, copies in blocks:
                event = bound["events"][number]
                at = {name: str(x) for name, x in (event["given"] | event["outcome"]).items()}
                copy = dict(zip(map(frozenset, bound["sources"]), copies, strict=True))
                drawn += {(f, copy[f]) for f in facets if f & event["outcome"].keys()}
                for v in event["outcome"]:
                    parents = frozenset((u, at[u]) for u, w in arrows if w == v)
                    wanted[v, parents, frozenset((f, copy[f]) for f in facets if v in f)] = at[v]
            if len(set(drawn)) < len(drawn):
                return False
            terms.append((sign * weight, wanted.items()))
    choices = {key: sorted({*map(str, values[key[0]])}) for _, wanted in terms for key, _ in wanted}
    rng = random.Random(0)

    def score(strategy: dict[Any, str]) -> int:
        return sum(weight for weight, wanted in terms if wanted <= strategy.items())

    for _ in range(_STRATEGIES):
        strategy = {key: rng.choice(options) for key, options in choices.items()}
        for key, options in choices.items():
            strategy = max((strategy | {key: x} for x in options), key=score)
        if score(strategy) > bound["bound"]:
            return False
    return True
