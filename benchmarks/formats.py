"""Reading, converting and drawing graphs, beside the libraries that people use for each."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gdag
from benchmarks.harness import DATA, Row, call, command, installed, python, scratch


def _network(rng: random.Random, size: int) -> gdag.Graph:
    """Return a DAG with two parents for most nodes, each among the 30 before it."""
    pairs = [(rng.randrange(max(0, v - 30), v), v) for v in range(1, size) for _ in range(2)]
    edges = [(f"X{u}", "->", f"X{v}") for u, v in pairs]
    return gdag.Graph(edges=edges, latent=[f"X{v}" for v in range(0, size, 10)])


def _bif(graph: gdag.Graph) -> str:
    parents: dict[str, list[str]] = {name: [] for name in graph.nodes}
    for a, _, b in graph.edges:
        parents[b].append(a)
    lines = ["network n {\n}"]
    lines += [f"variable {v} {{\n  type discrete [ 2 ] {{ a, b }};\n}}" for v in parents]
    for v, found in parents.items():
        family = f"{v} | {', '.join(found)}" if found else v
        table = ", ".join(["0.5"] * 2 ** (len(found) + 1))
        lines.append(f"probability ( {family} ) {{\n  table {table};\n}}")
    return "\n".join([*lines, ""])


def _files(graph: gdag.Graph) -> dict[str, Path]:
    import networkx as nx

    texts = {to: str(gdag.convert(graph, to)) for to in ("gdag", "dagitty", "dot")}
    texts["tetrad"] = gdag.convert(gdag.Graph(edges=graph.edges), "tetrad")
    texts["edges"] = "".join(f"{a} {b}\n" for a, _, b in graph.edges)
    texts["bif"] = _bif(graph)
    if len(graph.nodes) <= 20_000:
        texts["gml"] = "\n".join(nx.generate_gml(graph.to_networkx()))
        texts["graphml"] = "\n".join(nx.generate_graphml(graph.to_networkx()))
    return {kind: scratch(f"{len(graph.nodes)}.{kind}", text) for kind, text in texts.items()}


def _load(path: Path) -> Callable[[], int]:
    return lambda: len(gdag.load(path).edges)


def _convert(path: Path, to: str) -> Callable[[], int]:
    graph = gdag.load(path)
    return lambda: len(gdag.convert(graph, to))


def _through_networkx(path: Path) -> Callable[[], int]:
    graph = gdag.load(path)
    return lambda: len(gdag.Graph.from_networkx(graph.to_networkx()).edges)


def _draw(source: Path | str) -> Callable[[], int]:
    graph = gdag.load(source)
    return lambda: len(gdag.draw(graph).data)


def _peer(kind: str, path: Path) -> Callable[[], Any]:
    import networkx as nx

    if kind == "dot":
        return lambda: len(nx.nx_agraph.read_dot(path).edges)
    if kind == "edges":
        return lambda: len(nx.read_edgelist(path, create_using=nx.DiGraph).edges)
    if kind in ("gml", "graphml"):
        return lambda: len(getattr(nx, f"read_{kind}")(path).edges)
    if kind == "tetrad":
        from causallearn.utils.TXT2GeneralGraph import txt2generalgraph

        return lambda: len(txt2generalgraph(str(path)).get_nodes())
    from pgmpy.readwrite import BIFReader

    return lambda: len(BIFReader(str(path)).variable_edges)


def _graphviz(path: Path) -> Callable[[], int]:
    from pygraphviz import AGraph

    return lambda: len(AGraph(str(path)).draw(format="svg", prog="dot"))


# Each peer's module, its name, and the most nodes that it reads in a few seconds.
_PEERS = {
    "dot": ("pygraphviz", "networkx with pygraphviz", 20_000),
    "edges": ("networkx", "networkx", 100_000),
    "gml": ("networkx", "networkx, which gdag calls", 20_000),
    "graphml": ("networkx", "networkx, which gdag calls", 20_000),
    "tetrad": ("causallearn", "causal-learn", 200),
    "bif": ("pgmpy", "pgmpy", 200),
}


def rows(seed: int) -> Iterator[Row]:
    rng = random.Random(seed)
    files = {size: _files(_network(rng, size)) for size in (200, 20_000, 100_000)}
    for size, paths in files.items():
        repeat = {200: 3, 20_000: 2}.get(size, 1)
        for kind, path in paths.items():
            module, peer, most = _PEERS.get(kind, ("", "", 0))
            ours = call(_load, path, repeat=repeat)
            job = f"load {kind}, {size:,} nodes"
            if size <= most and installed(module):
                yield Row(job, ours, peer, call(_peer, kind, path, repeat=repeat, cap=30))
            else:
                yield Row(job, ours)
    large = files[20_000]
    for to in ("gdag", "dot", "tetrad"):
        yield Row(f"write {to}, 20,000 nodes", call(_convert, large["gdag"], to))
    yield Row("to networkx and back, 20,000 nodes", call(_through_networkx, large["gdag"]))
    for size in (200, 20_000):
        path = files[size]["dot"]
        ours = command("convert", path, "--to", "dagitty")
        job = f"`gdag convert`, DOT of {size:,} nodes"
        if installed("pygraphviz"):
            script = f"import networkx as nx; nx.nx_agraph.read_dot({str(path)!r})"
            yield Row(job, ours, "networkx with pygraphviz", python("-c", script), "it only reads")
        else:
            yield Row(job, ours)
    if installed("pygraphviz"):
        yield from _pictures()


def _pictures() -> Iterator[Row]:
    networks = [path for name in ("alarm", "munin") for path in DATA.glob(f"networks/{name}.txt")]
    for source in ["triangle", *networks]:
        graph = gdag.load(source)
        dot = scratch("picture.dot", gdag.convert(graph, "dot"))
        job = f"draw {Path(source).stem}, {len(graph.nodes):,} nodes"
        repeat = 1 if len(graph.nodes) > 100 else 3
        theirs = call(_graphviz, dot, repeat=repeat, cap=60)
        yield Row(job, call(_draw, source, repeat=repeat), "Graphviz alone", theirs)
    for name in ("bell.svg", "bell.png"):
        yield Row(f"`gdag draw bell -o {name}`", command("draw", "bell", "-o", scratch(name)))
