"""The bundled queries against their definitions, tried on every set with networkx."""

from itertools import combinations, pairwise
from random import Random

import networkx as nx
import pytest

import gdag


def subsets(nodes):
    nodes = sorted(nodes)
    return [set(chosen) for k in range(len(nodes) + 1) for chosen in combinations(nodes, k)]


def cases():
    rng = Random(19)
    for i in range(40):
        names = list("ABCDEFG")
        rng.shuffle(names)
        dag = nx.DiGraph([pair for pair in combinations(names, 2) if rng.random() < 0.4])
        dag.add_nodes_from(names)
        latent = {v for v in names[:2] if rng.random() < 0.6}
        roles = sorted(rng.sample(names[2:], 3 if i % 4 == 0 else 2), key=names.index)
        xs, ys = (roles[:-1], roles[-1:]) if i % 8 else (roles[1:2], roles[::2])
        yield dag, set(names) - latent - set(roles), latent, set(xs), set(ys)
    for _ in range(20):
        # Near the front-door graph, since few random ones have mediators.
        extra = [pair for pair in combinations("UAXMNBY", 2) if rng.random() < 0.15]
        dag = nx.DiGraph([*map(tuple, ["UX", "UY", "XM", "MN", "NY", "AB"]), *extra])
        yield dag, set("AMNB"), "U", {"X"}, {"Y"}


def asked(name, dag, latent, xs, ys):
    roles = [f'exposure("{x}").' for x in xs] + [f'outcome("{y}").' for y in ys]
    graph = gdag.Graph.from_networkx(dag, latent)
    return gdag.ask(graph, name, text=" ".join(roles), limit=0).answers


def paths(dag, starts, ends):
    """The paths between two sets that meet the first only at their start."""
    every = (
        p for x in starts for y in ends for p in nx.all_simple_paths(dag.to_undirected(), x, y)
    )
    return [path for path in every if not starts.intersection(path[1:])]


def is_directed(dag, path):
    return all(dag.has_edge(u, v) for u, v in pairwise(path))


def is_open(dag, path, given):
    for u, v, w in zip(path, path[1:], path[2:], strict=False):
        collider = dag.has_edge(u, v) and dag.has_edge(w, v)
        if not given & ({v} | nx.descendants(dag, v)) if collider else v in given:
            return False
    return True


def has_open_back_door(dag, starts, ends, given):
    """Whether a path that no edge out of `starts` lies on is open."""
    cut = nx.restricted_view(dag, [], list(dag.out_edges(starts)))
    return any(is_open(cut, path, given) for path in paths(cut, starts, ends))


def test_adjustment_sets():
    found = 0
    for dag, others, latent, xs, ys in cases():
        causal = [path for path in paths(dag, xs, ys) if is_directed(dag, path)]
        biasing = [path for path in paths(dag, xs, ys) if path not in causal]
        after = nx.restricted_view(dag, [], list(dag.in_edges(xs)))
        on = {v for path in causal for v in path[1:]}
        forbidden = on.union(*(nx.descendants(after, v) for v in on))
        expected = [
            z for z in subsets(others - forbidden) if not any(is_open(dag, p, z) for p in biasing)
        ]
        assert list(map(set, asked("adjustment-sets", dag, latent, xs, ys))) == expected
        found += len(expected)
    assert found > 50


def test_instruments():
    found = 0
    for dag, others, latent, xs, ys in cases():
        early = others.difference(*(nx.descendants(dag, v) for v in xs | ys))
        # Setting the exposures instead gives the same answers as cutting the edges out of them.
        done = nx.restricted_view(dag, [], list(dag.in_edges(xs)))
        expected = {
            (z, frozenset(w))
            for z in early
            for w in subsets(early - {z})
            if not any(nx.is_d_separator(dag, z, x, w) for x in xs)
            and nx.is_d_separator(done, z, ys, w)
        }
        answers = asked("instruments", dag, latent, xs, ys)
        names = [[term.arguments[0] for term in answer] for answer in answers]
        assert {(answer[-1], frozenset(answer[:-1])) for answer in names} == expected
        found += len(expected)
    assert found > 20


def test_front_door_sets():
    found = 0
    for dag, others, latent, xs, ys in cases():
        causal = [path for path in paths(dag, xs, ys) if is_directed(dag, path)]
        expected = [
            z
            for z in subsets(others)
            if all(z.intersection(path) for path in causal)
            and not has_open_back_door(dag, xs, z, set())
            and not has_open_back_door(dag, z, ys, xs)
        ]
        assert list(map(set, asked("front-door-sets", dag, latent, xs, ys))) == expected
        found += sum(bool(z and causal) for z in expected)
    assert found > 20


def test_the_front_door_model_has_its_mediator_and_no_adjustment_set():
    graph = gdag.parse("X [exposure]; Y [outcome]; X -> M -> Y; X <-> Y")
    assert gdag.ask(graph, "front-door-sets").answers == (("M",),)
    assert gdag.ask(graph, "adjustment-sets").satisfiable is False


def test_an_adjusted_node_is_in_every_set():
    graph = "X [exposure]; Y [outcome]; M [adjusted]; X -> Y; X <- A -> M <- B -> Y"
    assert gdag.ask(graph, "adjustment-sets", minimal=True).answers == (("A", "M"), ("B", "M"))


@pytest.mark.parametrize(
    ("graph", "name", "said"),
    [
        ("X -> Y", "instruments", "the graph has no exposure"),
        ("X [exposure]; Y [outcome]; S [selected]; X -> Y -> S", "instruments", "S is selected"),
        ("X -> Y", "adjustment_set", "did you mean adjustment-sets?"),
    ],
)
def test_what_an_example_cannot_answer_is_refused(cli, graph, name, said):
    run = cli("ask", graph, name)
    assert (run.status, said in run.err) == (2, True)


def test_the_examples_are_listed_and_shown(cli):
    assert "front-door-sets" in cli("rules").out
    assert "cut_edge(bias" in cli("rules", "show", "adjustment-sets").out
