"""`classify` from a cold start and on large graphs."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from benchmarks.harness import Row, call, command, python, scratch
from benchmarks.structure import Job, random_edges, spec


def gdag_classify(texts: list[str]) -> Job:
    import gdag

    graphs = [gdag.parse(text) for text in texts]
    return lambda: dict(Counter(gdag.classify(graph).verdict for graph in graphs))


def hidden_graph(rng: Random, n: int, parents: int, share: float) -> str:
    return spec(random_edges(rng, n, parents), [f"n{v}" for v in range(n) if rng.random() < share])


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    imports = python("-c", "import clingo, lark, networkx", repeat=9)
    cold = command("classify", "instrumental", repeat=9)
    yield Row("`gdag classify instrumental`", cold, "importing clingo, lark and networkx", imports)
    for model in ("bell", "hlp-16", "hard-5", "hard-6", "hard-7"):
        yield Row(f"`gdag classify {model}`", command("classify", model))
    yield Row("`gdag classify open-7`", command("classify", "open-7", repeat=1), note="unknown")
    children = " ".join(f"n{i}" for i in range(300))
    path = scratch("star.gdag", f"latent U; U -> {{{children}}}")
    yield Row(
        "`gdag classify`, 300 children of one latent node", command("classify", path, repeat=1)
    )
    for n, count in ((8, 200), (30, 20), (100, 10), (1000, 10)):
        texts = [
            hidden_graph(rng, n, rng.choice((2, 3)), rng.choice((0.05, 0.3))) for _ in range(count)
        ]
        ours = call(gdag_classify, texts, repeat=1)
        note = ", ".join(f"{k} {verdict}" for verdict, k in sorted(ours.value.items()))
        yield Row(f"`classify`, {count} random graphs of {n:,} nodes", ours, note=note)
    path = scratch("hundred.gdag", hidden_graph(rng, 100, 3, 0.2))
    yield Row("`gdag classify`, 100 nodes", command("classify", path))
    stored = scratch("hard.json", command("classify", "hard-7", "--json", repeat=1).value)
    yield Row("`gdag verify`, the answer for hard-7", command("verify", stored))
