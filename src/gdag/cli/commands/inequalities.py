"""List the entropic inequalities that a graph puts on its observed nodes.

examples:
  gdag inequalities triangle
  gdag inequalities instrumental --latex
  gdag inequalities hlp-15 --fine-grain A
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "--fine-grain",
        action="append",
        default=[],
        metavar="NODE[=N]",
        help="hold this parentless node at each of N values (default: 2)",
    )
    parser.add_argument("--latex", action="store_true", help="print an amsmath environment")
    add_timeout(parser, 60)


def run(args: Namespace) -> Result | str:
    graph, values = gdag.load(args.graph), dict[str, int]()
    for text in args.fine_grain:
        name, _, count = text.rpartition("=")
        counted = text not in graph.nodes and name and count.isdecimal() and len(count) < 10
        values |= {name: int(count)} if counted else {text: 2}
    found = gdag.inequalities(graph, fine_grain=values, timeout=args.timeout)
    return found.latex() if args.latex and not args.json else found
