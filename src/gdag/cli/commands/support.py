"""Decide whether a classical model can have exactly the outcomes in a table.

example:
  printf 'D,E,F\\n0,0,1\\n0,1,0\\n1,0,0\\n' | gdag support triangle -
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
        metavar="TABLE",
        help="a CSV file with a column for each observed node, or - for standard input",
    )
    add_timeout(parser)


def run(args: Namespace) -> Result:
    if args.graph == args.table == "-":
        raise InputError("standard input can hold the graph or the table, but not both")
    return gdag.support(gdag.load(args.graph), args.table, timeout=args.timeout)
