"""The p-value of a sample, from a linear bound on one district's factor.

Let Σ c Q <= b in every classical model, with c >= 0. Counts n with total N then have no classical
log-likelihood above Σ n log(n b / (N c)), whatever c was chosen. So if the true distribution is
classical, the statistic below is at most the sum of m KL(frequencies, truth) over the conditional
distributions, each with its m draws. The moment generating function of that sum is at most that
of a gamma variable whose shape is the degrees of freedom (Agrawal 2020, Theorem I.3).
"""

from collections import Counter
from collections.abc import Mapping
from math import exp, fsum, log
from typing import Any

from gdag.reasoner.checker.causal import bits
from gdag.reasoner.checker.factors import Event, Factors, district, with_parents
from gdag.reasoner.checker.observations import Observations
from gdag.reasoner.checker.polynomials import require_bound
from gdag.reasoner.checker.reading import require


def p_value(data: Observations, claim: Mapping[str, Any]) -> float:
    """Bound the chance that a classical model gives a sample which fits the bound so badly."""
    graph, (terms, right), factors = data.graph, require_bound(data, claim), Factors(data)
    districts = {district(graph, 1 << v) for facet in graph.facets for v in bits(facet)}
    sets = {events[0].nodes if len(events) == 1 else 0 for events in terms}
    require(len(sets) == 1 and sets <= districts and not right, "the test needs one district")
    require(min(terms.values()) >= 0 and claim["bound"] > 0, "the test needs positive terms")
    nodes, coefficients = sets.pop(), Counter[int]()
    scope = with_parents(graph, nodes)
    for (event,), weight in terms.items():
        coefficients[event.at & data.mask(scope)] += weight
    parts = []
    for cell, count in data.marginal(scope).items():
        graph.deadline.check()
        if not coefficients[cell]:
            return 1.0
        frequency, _ = factors.of(Event(nodes, cell))
        ratio = frequency * data.total * coefficients[cell] / (count * claim["bound"])
        parts.append(count * log(ratio))
    # Each ratio is rounded once, and so is its logarithm.
    statistic = fsum(parts) - 1e-15 * (data.total + fsum(map(abs, parts)))
    # The test is conditional on the outcomes of the parents that come before the whole district.
    runs = factors.conditionals(nodes)
    first = runs[0][1]
    each = sum(data.cells(past & ~first) * (data.cells(run) - 1) for run, past in runs)
    freedom = len(data.marginal(first)) * each
    if not 0 < freedom < statistic:
        return 1.0
    return min(1.0, len(districts) * exp(freedom * (1 + log(statistic / freedom)) - statistic))
