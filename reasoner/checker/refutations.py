"""Check that H produces a distribution which G cannot, by a support, a switch or two verdicts.

Each function takes G, H and a certificate. The graphs number their observed nodes alike.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from gdag.reasoner.checker.causal import CausalGraph, bits
from gdag.reasoner.checker.graphical import markov_dag, reach
from gdag.reasoner.checker.kinds.levelled_table import MAX_COLUMNS, MAX_ROWS
from gdag.reasoner.checker.kinds.switch import require_no_model
from gdag.reasoner.checker.labellings import LevelledTable, has_labelling
from gdag.reasoner.checker.questions.classify import require_verdict
from gdag.reasoner.checker.reading import field, items, require
from gdag.reasoner.checker.responses import support_of
from gdag.reasoner.checker.simulation import require_source, require_subgraph
from gdag.reasoner.checker.supports import require_infeasible
from gdag.reasoner.checker.witness import Outcome, Witness, read_outcomes, read_witness


def require_support(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check a distribution on some nodes. The others are constant, and so as good as deleted."""
    table = field(certificate, "distribution", dict)
    kept = g.nodes(table.get("nodes"))
    g, h = g.part(kept), h.part(kept)
    witness, model = read_witness(h, table), field(certificate, "model", dict)
    support_of(h, model, witness)
    require(_distribution(h, model) == witness, "the table is not the model's distribution")
    require_infeasible(g, witness, certificate.get("conflict"))


def _distribution(graph: CausalGraph, model: Mapping[str, Any]) -> Witness:
    """Run a model that `support_of` has accepted, with uniform sources and uniform choices."""
    responses = {graph.node(response["node"]): response for response in model["responses"]}
    entries: defaultdict[Outcome, list[int | str]] = defaultdict(list)
    for v, response in responses.items():
        for parents, setting, values in response["table"]:
            entries[v, *parents, *setting] += values
    counts: defaultdict[tuple[Outcome, int], int] = defaultdict(int)
    order = [v for v in graph.order if v in responses]

    def run(world: tuple[int, ...], shown: dict[int, int | str], choices: int) -> None:
        graph.deadline.check()
        if len(shown) == len(order):
            counts[tuple(shown[v] for v in sorted(shown)), choices] += 1
            return
        v = order[len(shown)]
        parents = [shown[graph.index[name]] for name in responses[v]["parents"]]
        values = entries[v, *parents, *(world[s] for s in responses[v]["sources"])]
        for value in values:
            run(world, shown | {v: value}, choices * len(values))

    require(len(order) <= 100, "the distribution is on too many nodes")
    for world in product(*map(range, model["sources"])):
        run(world, {}, 1)
    found: defaultdict[Outcome, Fraction] = defaultdict(Fraction)
    for (outcome, choices), count in counts.items():
        found[outcome] += Fraction(count, choices * prod(model["sources"]))
    return dict(found)


def require_ordered_support(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that some rows, in their order, have the given labelling in H and none in G."""
    table = field(certificate, "table", dict)
    kept = g.nodes(table.get("nodes"))
    g, h = g.part(kept), h.part(kept)
    rows, gives = read_outcomes(h, table), items(certificate, "gives", int)
    sources = [h.nodes(names) for names in items(certificate, "sources", list)]
    k = len(rows)
    require(2 <= k <= MAX_ROWS and 0 < len(sources) <= MAX_COLUMNS, "the table has the wrong size")
    require(len(gives) == k ** len(sources), "each world needs one outcome")
    for source in sources:
        require_source(h, source)
    responses: dict[Outcome, int | str] = {}
    for world, row in zip(product(range(k), repeat=len(sources)), gives, strict=True):
        h.deadline.check()
        require(0 <= row <= max(world), "a world gives an outcome that is too rare for it")
        require(row == world[0] or len(set(world)) > 1, "an outcome's own world does not give it")
        for v in range(h.n_observed):
            seen = [i for i, fed in zip(reversed(world), sources, strict=True) if fed >> v & 1]
            inputs = (v, *seen, *(rows[row][u] for u in bits(h.arrows_into[v])))
            fixed = responses.setdefault(inputs, rows[row][v]) == rows[row][v]
            require(fixed, f"{h.names[v]} is not a function of its parents and sources")
    alone = [1 << v for v in range(g.n_observed) if not any(f >> v & 1 for f in g.facets)]
    labels = {x: i for i, x in enumerate({x for row in rows for x in row})}
    numbered = tuple(tuple(labels[x] for x in row) for row in rows)
    in_g = LevelledTable(tuple(g.arrows_into), (*g.facets, *alone), numbered, tuple(range(k)))
    require(not has_labelling(in_g, g.deadline), "the rows have a labelling in both graphs")


def require_switch(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check the switch distribution's model in H, as docs/compare.md describes it."""
    plain, switched, shows = require_no_model(g, field(certificate, "switch", dict))
    mode = h.nodes(certificate.get("mode_source"))
    values = [h.nodes(names) for names in items(certificate, "value_sources", list)]
    require(len(values) == len(shows), "each mode needs a source for its value")
    for source, nodes in zip([mode, *values], [switched, *shows], strict=True):
        require_source(h, source)
        reached = reach(h, source, nodes) == nodes
        require(reached, f"the source of {h.show(source)} does not reach all of {h.show(nodes)}")
    if len(set(values)) > 1:
        for v in bits(plain & ~mode):
            require(h.arrows_into[v] & (plain | switched), f"{h.names[v]} cannot learn the mode")


def require_verdicts(g: CausalGraph, h: CausalGraph, certificate: Mapping[str, Any]) -> None:
    """Check that H produces all that obeys the independences of G, and that G does not."""
    copy = CausalGraph.from_json(field(certificate, "graph", dict), g.deadline)
    same_nodes = list(copy.names[: copy.n_observed]) == list(g.names[: g.n_observed])
    require(same_nodes, "the classified graph has other nodes")
    require_subgraph(g, copy, {})
    require_subgraph(copy, g, {})
    require_verdict(copy, field(certificate, "interesting", dict), "interesting")
    proof = field(certificate, "uninteresting", dict)
    require(proof.get("kind") == "hlp", "the simulated graph must meet the HLP condition")
    require_verdict(h, proof, "uninteresting")
    markov_dag(g, proof)
