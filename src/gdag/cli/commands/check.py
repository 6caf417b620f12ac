"""Test whether a distribution is in I, and whether it can be classical.

TABLE has a column for each observed node, and may have a column p or count.

examples:
  gdag check bell "D = E xor B*C"
  gdag check hlp-16 "F = A*D; E = (A xor 1)*D + 2*A"
  gdag check triangle "D = E; F = E" --inequality "I(D:E) + I(D:F) <= H(D)"
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.errors import InputError
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "table",
        nargs="?",
        metavar="TABLE",
        help="a table, formulas, or a spec with a distribution (default: the one in GRAPH)",
    )
    parser.add_argument("--inequality", metavar="TEXT", help="evaluate this inequality too")
    add_timeout(parser)


def run(args: Namespace) -> Result:
    from gdag.reasoner.structure.graph import Graph, load_spec

    if args.graph == args.table == "-":
        raise InputError("only one of GRAPH and TABLE can come from standard input")
    spec = load_spec(args.graph)
    table = spec.distribution if args.table is None else args.table
    if table is None:
        raise InputError(f"{args.graph} holds no distribution; give a table or formulas after it")
    return gdag.check(Graph.of(spec.graph), table, inequality=args.inequality, timeout=args.timeout)
