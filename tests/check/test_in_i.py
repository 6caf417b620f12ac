"""The search's exact test of the independences, against d-separation in networkx."""

import random

from gdag import Distribution
from gdag.reasoner.data.independences import in_i
from helpers.entropy import classical
from helpers.graphs import random_gdag, random_mdag
from helpers.oracles import statements


def test_a_table_is_in_i_exactly_if_it_obeys_every_separation():
    rng, verdicts = random.Random(0), []
    for trial in range(200):
        graph = random_gdag(rng, 7) if trial % 2 else random_mdag(rng, 5, 0.3, rng.randint(0, 3))
        if not graph.observed:
            continue
        if trial % 5:
            sizes = [rng.choice([1, 2, 2]) for _ in graph.observed]
            rows = [tuple(map(rng.randrange, sizes)) for _ in range(rng.randint(2, 4))]
            table = Distribution(graph.observed, dict.fromkeys(rows, 1))
        else:
            table = classical(rng, graph)
        expected = all(table.independent([x], [y], sorted(z)) for x, y, z in statements(graph))
        assert in_i(graph.dag, table.probabilities) == expected, (graph, table.weights)
        verdicts.append(expected)
    assert 50 < sum(verdicts) < len(verdicts) - 50
