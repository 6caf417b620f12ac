"""Check what `compare` answered: whether each graph simulates the other."""

from collections.abc import Mapping
from typing import Any

from gdag.deadline import Deadline
from gdag.reasoner.checker import parities, refutations, simulation
from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.equivalence import require_equivalence
from gdag.reasoner.checker.reading import field, require

# What each kind of certificate for one direction proves, and its check.
_KINDS = {
    "subgraph": (True, simulation.require_subgraph),
    "plan": (True, simulation.require_plan),
    "separation": (False, parities.require_separation),
    "agreement": (False, parities.require_agreement),
    "support": (False, refutations.require_support),
    "ordered-support": (False, refutations.require_ordered_support),
    "switch": (False, refutations.require_switch),
    "verdicts": (False, refutations.require_verdicts),
}
_DIRECTIONS = ("first_simulates_second", "second_simulates_first")


def confirm(answer: Mapping[str, Any], deadline: Deadline) -> str:
    require(answer.get("certificate") is not None, 'an answer of "unknown" has nothing to verify')
    certificate = field(answer, "certificate", dict)
    kind = field(certificate, "kind", str)
    first, second = (
        CausalGraph.from_json(field(answer, key, dict), deadline)
        for key in ("graph", "second_graph")
    )
    renaming = certificate.get("renaming") if kind == "directions" else None
    require(answer.get("renaming") == renaming, "the renaming is not the certificate's")
    if renaming is not None:
        second = _renamed(second, first, field(certificate, "renaming", dict))
    ours, theirs = (list(graph.names[: graph.n_observed]) for graph in (first, second))
    if kind == "nodes":
        different = set(ours) != set(theirs) and not field(answer, "equivalent", bool)
        require(different, "the observed nodes settle nothing")
        _require_remarks(answer, same_skeleton=False, same_independencies=False)
        _require_remarks(answer, **dict.fromkeys(_DIRECTIONS, False))
        return "the graphs have different observed nodes"
    require(ours == theirs, "the graphs must list the same observed nodes in the same order")
    _require_remarks(answer, same_skeleton=_skeleton(first) == _skeleton(second))
    if kind == "directions":
        claim = _directions(first, second, answer, certificate)
        return claim if renaming is None else f"{claim}, under the renaming"
    equivalent = field(answer, "equivalent", bool)
    require(all(answer.get(key) is None for key in _DIRECTIONS), f"{kind} proves no direction")
    if equivalent or kind == "independence":
        _require_remarks(answer, same_independencies=equivalent)
    require_equivalence(first, second, certificate, equivalent)
    return f"the graphs are {'' if equivalent else 'not '}observationally equivalent"


def _directions(
    first: CausalGraph,
    second: CausalGraph,
    answer: Mapping[str, Any],
    certificate: Mapping[str, Any],
) -> str:
    proved, claims = [], []
    for key, g, h in zip(_DIRECTIONS, (first, second), (second, first), strict=True):
        if answer.get(key) is None:
            require(certificate.get(key) is None, f'"{key}" has a certificate but no answer')
            continue
        proof = field(certificate, key, dict)
        kind = field(proof, "kind", str)
        require(kind in _KINDS, f"there is no kind of certificate called {kind!r}")
        simulates, check = _KINDS[kind]
        _require_remarks(answer, **{key: simulates})
        check(g, h, proof)
        if kind == "separation" and not proof["deleted"]:
            _require_remarks(answer, same_independencies=False)
        proved.append(simulates)
        subject, _, other = key.split("_")
        verb = "simulates" if simulates else "cannot simulate"
        claims.append(f"the {subject} graph {verb} the {other}")
    require(proved, 'an answer of "unknown" has nothing to verify')
    equivalent = None if proved == [True] else all(proved)
    require(answer.get("equivalent") is equivalent, '"equivalent" does not follow')
    if equivalent:
        _require_remarks(answer, same_independencies=True)
        return "the graphs are observationally equivalent"
    return ", and ".join(claims)


def _renamed(graph: CausalGraph, model: CausalGraph, renaming: Mapping[str, Any]) -> CausalGraph:
    """Return a graph with its observed nodes named and numbered as in `model`."""
    whole = graph.nodes(list(renaming)) == graph.observed
    onto = model.nodes(list(renaming.values())) == model.observed
    require(whole and onto, "the renaming must match the observed nodes one to one")
    new = {graph.node(old): model.node(name) for old, name in renaming.items()}
    names = list(model.names[: model.n_observed])
    stem = "_" * (1 + max(map(len, names), default=0))
    names += [f"{stem}{u}" for u in bits(graph.latent)]
    edges = [(new.get(u, u), new.get(v, v)) for u, v in graph.edges]
    return CausalGraph(names, graph.n_observed, edges, graph.deadline)


def _require_remarks(answer: Mapping[str, Any], **truths: bool) -> None:
    """Check that each of these keys is unknown or right."""
    for key, truth in truths.items():
        claim = answer.get(key)
        require(claim is None or claim is truth, f'"{key}" should be {str(truth).lower()}')


def _skeleton(graph: CausalGraph) -> list[int]:
    """Return each observed node together with its neighbours in the projection."""
    near = [parents | 1 << v for v, parents in enumerate(graph.arrows_into)]
    for v, parents in enumerate(graph.arrows_into):
        graph.deadline.check()
        for u in bits(parents):
            near[u] |= 1 << v
    for facet in graph.facets:
        for v in bits(facet):
            near[v] |= facet
    return near
