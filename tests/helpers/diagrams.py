"""Graphs with awkward names, every kind of edge, and attributes."""

from gdag import Graph
from gdag.dsl.diagram import MARKS, Edge

HOSTILE = ["<b>&", 'a"b', "50%_x", "x). edge(1,2", "back\\", "$x^2~{#}", "\\N", "[z]", "a--b"]
NAMES = [
    *HOSTILE,
    *[
        "A",
        "b",
        "X10",
        "X2",
        "7",
        "1.",
        "1.5",
        "2A",
        "o",
        "_",
        "Λ",
        "é",
        "温度",
        "dose (mg)",
        "a;b",
    ],
    *["latent", "Expect", "not", "query", "deleting", "distribution", "dag", "node", "graph"],
    *["strict", "digraph", "network", "subgraph", "(p)", "#1", "//", "a,b", "-->", "from", "to"],
]
VALUES = ["0.5", "", "a b", 'say "no"', "x]; y", "back\\"]


def random_diagram(rng, names=NAMES, attributes=True):
    nodes = rng.sample(names, rng.randint(1, 7))
    marks = rng.choice([["->"], ["->", "<->"], ["--"], MARKS])
    pairs = [rng.sample(nodes, 2) for _ in range(rng.randrange(9) if nodes[1:] else 0)]
    edges = [Edge(a, rng.choice(marks), b) for a, b in pairs]

    def some(flags=()):
        found = {key: rng.choice(VALUES) for key in ("beta", "odd key") if rng.random() < 0.2}
        found |= {key: None for key in ("starred", *flags) if rng.random() < 0.1}
        if rng.random() < 0.2:
            found["pos"] = f"{rng.uniform(-2, 2):.3f},{rng.choice([0, 1.25, -3])}"
        return found if attributes else {}

    roles = {name: rng.choice("ooools") for name in nodes}
    return Graph(
        nodes,
        edges,
        latent=[name for name in nodes if roles[name] == "l"],
        selected=[name for name in nodes if roles[name] == "s"],
        node_attributes={name: some(["exposure", "outcome"]) for name in nodes},
        edge_attributes={edge: some() for edge in edges},
        attributes=some(),
    )


def edges_of(graph):
    return {" ".join(edge) for edge in graph.edges}
