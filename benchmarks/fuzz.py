"""Feed damaged text to every parser. Anything but a `GdagError`, or a hang, is a fault.

A few inputs repeat one piece to 100 kB, which shows up whatever takes quadratic time.
"""

import json
import random
import signal
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import gdag
from benchmarks.harness import Row, call, scratch
from gdag.dsl.formats import FORMATS, read_spec
from gdag.dsl.names import one_line
from gdag.dsl.spec import Excerpt
from gdag.errors import GdagError, Place

PATIENCE = 4
"""The CPU seconds after which one input counts as a hang."""

_LONG_INPUTS, _LONG_LENGTH = 25, 100_000
_ODD = [
    *"\"'\\{}[]()<>;,:|#=*/-+~^%&.\n\r\t 019eE\x00\x1b\xa0é²٣→⊥“\u2028\ufeff😀",
    *[
        "->",
        "<->",
        "o-o",
        "_||_",
        "/*",
        "//",
        "```",
        "1e999",
        "nan",
        "1/0",
        "-0",
        "9" * 30,
        "9" * 5000,
    ],
]

_SPEC = """# A study
latent U, V
U -> {A "b c"} [beta=0.5]
X -> A <-> B <- Y; S [selected]
A o-> C o-o D -- E
A, X _||_ Y | B deleting C
expect not proved "H(A) <= H(B)"
distribution { A = X xor Y }
"""
_DAGITTY = 'title\ndag {\nbb="0,0,1,1"\nA [exposure,pos="0.1,-2"]\nU [latent]\nU -> A\nA @-> B\n}\n'
_NESTED = 'dag g { graph [bb="0,0,1,1"] a->{b[e] -> "c" + "d"} u[u=1] u@->a }\nexpect a _||_ b\n'
_BLOCKS = ["x E @1,2\nlung%20size U @0,0\ny O @2,2\n\nx y @1,1\nlung%20size x y\ny x\n"]
_BLOCKS += ["x E\nm 1\ny O\n\n0 1 0\n0 0 1\n0 0 0\n"]
_SCRIPTS = ["library(dagitty)\ng <- dagitty('dag { a -> b c -> b }')\n", '[1] "[a][b|a][c|a:b]"']
_GML = """Creator "x"
graph [ directed 1 name "g"
  node [ id 0 label "U" observed "no" graphics [ x 1.5 ] ]
  node [ id 1 label "&#233;" pos 1 pos 2 ]
  edge [ source 0 target 1 weight 0.5 mark "->" ]
]
"""
_GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="n" for="node" attr.name="name" attr.type="string"/>
<key id="l" for="node" attr.name="latent" attr.type="boolean"><default>true</default></key>
<key id="w" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed"><node id="n0"><data key="n">U</data></node>
<node id="n1"><data key="l">false</data></node>
<edge source="n0" target="n1"><data key="w">1</data></edge></graph></graphml>
"""
_DOT = """/* a study */ strict digraph "G" {
  node [shape=box]; edge [dir=both]; rankdir=LR
  1 [label=<X<SUB>1</SUB>>, pos="1,2!"]; U [observed="no"]
  subgraph cluster_x { U -> {1 b} [dir=forward] }
  b:n -> "c" + "d" [arrowtail=odot] // a note
}
"""
_TETRAD = "Graph Nodes:\nA;B;(U);[S]\n\nGraph Edges:\n1. A --> B dd nl\n2. U o-> A\n3. B <-> S\n"
_BIF = """network n { property "x"; }
variable A { type discrete [ 2 ] { yes, no }; }
variable "B" { type discrete [ 2 ] { yes, no }; }
probability ( A ) { table 0.5, 0.5; }
probability ( B | A ) { (yes) 0.1, 0.9; (no) 0.2, 0.8; }
"""
_JSON = [
    {"graph": {"observed": ["A", "B"], "latent": ["U"], "edges": [["U", "A"]], "selected": []}},
    {"observed": ["A", "B"], "edges": [["A", "B"]], "facets": [["A", "B"]]},
    {"nodes": ["A", "B"], "edges": [["A", "o->", "B"]]},
]
_TABLES = [
    "A,B,p\n0,0,1/4\n0,1,0.25\n1,1,1/2\n",
    'Title\n\nA;"B";count\n0;yes;3\n1;no;4\n1;yes;1\n',
    "A\tB\n0,5\t1\n1,25\t0\n2,5\t1\n",
]


def _graph(name: str) -> Callable[[str], object]:
    def read(text: str) -> None:
        graph = read_spec(text, name).graph
        to = FORMATS[len(text) % len(FORMATS)]
        written = gdag.convert(graph, to)
        try:
            assert written.losses or gdag.parse(written, cycles=True) == graph, f"{to} differs"
        except GdagError as error:
            raise AssertionError(f"our own {to} is refused: {error}") from None
        graph.refuse_cycles()

    return read


def _label(text: str) -> object:
    from gdag.reasoner.display.picture.labels import label_of
    from gdag.reasoner.display.picture.tex import escaped

    label = label_of("x", one_line(text), latex=len(text) % 2 == 0)
    return [escaped(span.text) for line in label.lines() for span in line]


def _query(text: str) -> object:
    from gdag.dsl.parser import parse_independence

    return parse_independence(text)


def _distribution(text: str) -> object:
    return gdag.Distribution.from_table(Excerpt(text, Place("table")))


def _sample(text: str) -> object:
    from gdag.reasoner.data.statistics.reading import read_sample

    return read_sample(Excerpt(text, Place("table")))


def _matrix(text: str) -> object:
    from gdag.dsl.matrices import read_matrix

    return read_matrix(Excerpt(text, Place("table")))


def _inequality(text: str) -> object:
    from gdag.dsl.inequalities import parse_inequality

    return str(parse_inequality(text, ["A", "B", "C", "x y"]))


def _formulas(text: str) -> object:
    return gdag.Distribution.from_formulas(text)


def _dimacs(text: str) -> object:
    from gdag.reasoner.morality.dimacs import parse_dimacs

    return parse_dimacs(text)


def _knowledge(text: str) -> object:
    from gdag.reasoner.discovery.tetrad import read_knowledge

    return read_knowledge(scratch("knowledge.txt", text))


def _statements(text: str) -> object:
    from gdag.reasoner.discovery.statements import read_statements

    return read_statements(text.split("\n"))


class _Parser(NamedTuple):
    read: Callable[[str], object]
    count: int
    samples: list[str]


PARSERS = {
    "the language": _Parser(_graph("g.gdag"), 16_000, [_SPEC]),
    "dagitty": _Parser(_graph("g.txt"), 8_000, [_DAGITTY, _NESTED]),
    "dagitty's older form": _Parser(_graph("g.txt"), 4_000, _BLOCKS),
    "R calls and model strings": _Parser(_graph("g.txt"), 3_000, _SCRIPTS),
    "GML": _Parser(_graph("g.gml"), 5_000, [_GML]),
    "GraphML": _Parser(_graph("g.graphml"), 5_000, [_GRAPHML]),
    "labels": _Parser(_label, 4_000, ["dose $\\hat{\\Lambda}_{t-1}^2$ é", "X_{t}^2 a_b\\n\\N"]),
    "DOT": _Parser(_graph("g.dot"), 15_000, [_DOT]),
    "Tetrad": _Parser(_graph("g.txt"), 8_000, [_TETRAD]),
    "BIF": _Parser(_graph("g.bif"), 6_000, [_BIF]),
    "JSON graphs": _Parser(_graph("g.json"), 5_000, [json.dumps(data) for data in _JSON]),
    "edge lists": _Parser(
        _graph("g.txt"),
        2_000,
        ['from,to,type\nA,"b, c",->\nC,A,\n', "A B 0.5\nB C {}\nD NA\n", "a b\n1 0 1\n2 1 2\n"],
    ),
    "queries": _Parser(_query, 4_000, ['A, "x y" _||_ B | C, D deleting E']),
    "distribution tables": _Parser(_distribution, 1_500, _TABLES),
    "samples": _Parser(_sample, 1_500, _TABLES[1:]),
    "matrices": _Parser(_matrix, 1_000, [",A,B\nA,1,0.5\nB,0.5,1\n", "0 1\n1 0\n"]),
    "inequalities": _Parser(
        _inequality, 10_000, ['I(A:B|C=0) - 1/2 H(A,"x y") <= 2(H(AB) + I(A;B)) - 0.5']
    ),
    "formulas": _Parser(
        _formulas, 8_000, ["X ~ uniform(3); F = X*D mod 2\nE = (A xor 1) and not D # a note\n"]
    ),
    "DIMACS": _Parser(_dimacs, 5_000, ["c a note\np cnf 3 2\n1 -2 3 0\n-1\n2 0\n%\n0\n"]),
    "knowledge files": _Parser(
        _knowledge,
        5_000,
        ['/knowledge\naddtemporal\n1* A "b c"\n2 D\nforbiddirect\nA D\nrequiredgroup\nA\nD\n'],
    ),
    "statement lists": _Parser(_statements, 4_000, ["A _||_ C | B; D\n# a note\nA, B ⊥ E\n"]),
}


def _mutant(rng: random.Random, samples: list[str], long: bool) -> str:
    text = rng.choice(samples)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        i, k = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        copied = text[k : k + rng.randrange(1, 12)]
        piece = rng.choice(["", rng.choice(_ODD), copied, copied.swapcase()])
        text = text[:i] + piece + text[i + rng.choice((0, 0, 1, 1, 3, 10, len(text))) :]
    if long:
        i = rng.randrange(len(text) + 1)
        piece = rng.choice([text[i : i + rng.randint(1, 12)], rng.choice(_ODD)]) or " "
        text = text[:i] + piece * (_LONG_LENGTH // len(piece)) + rng.choice([text[i:], ""])
    return text


class _Hang(BaseException):
    """Raised by the timer, past any `except Exception`."""


def _hang(*_: object) -> None:
    raise _Hang


def _prepare(name: str, seed: int) -> Callable[[], Any]:
    read, count, samples = PARSERS[name]
    rng = random.Random(f"{seed} {name}")
    signal.signal(signal.SIGPROF, _hang)
    read(samples[0])

    def job() -> str:
        accepted, faults = 0, {}
        for number in range(count):
            text = _mutant(rng, samples, number < _LONG_INPUTS)
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            try:
                read(text)
                accepted += 1
            except GdagError:
                pass
            except BaseException as error:  # A panic in polars is no Exception.
                faults.setdefault(f"{type(error).__name__} {str(error)[:60]!r}", text)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        shown = [f"{fault} on {text[:400]!r}".replace("|", "¦") for fault, text in faults.items()]
        return f"{accepted:,} accepted; " + ("FAULTS: " + "; ".join(shown) if shown else "no fault")

    return job


def rows(seed: int) -> Iterator[Row]:
    for name, parser in PARSERS.items():
        measure = call(_prepare, name, seed, repeat=1)
        note = measure.value or "FAULT: it did not end"
        yield Row(f"{parser.count:,} mutants: {name}", replace(measure, value=None), note=note)
