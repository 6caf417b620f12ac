"""Test a d-separation or an e-separation, and show an open path if it fails.

examples:
  gdag separated bell "B _||_ D | C"
  gdag separated instrumental "B _||_ D" --delete C
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("statement", help='such as "X, W _||_ Y | Z"')
    parser.add_argument(
        "--delete", action="append", default=[], metavar="NODE", help="delete this node first"
    )


def run(args: Namespace) -> Result:
    return gdag.separated(gdag.load(args.graph), args.statement, deleted=args.delete)
