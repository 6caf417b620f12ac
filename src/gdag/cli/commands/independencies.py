"""List the independences among the observed nodes, with minimal separators.

examples:
  gdag independencies sprinkler
  gdag independencies bell --all
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result
from gdag.reasoner.structure.independencies import DEFAULT_LIMIT


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("--all", action="store_true", help="every separator, minimal or not")
    parser.add_argument(
        "--limit",
        type=int,
        default=DEFAULT_LIMIT,
        help="stop after this many (default: %(default)s)",
    )
    add_timeout(parser)


def run(args: Namespace) -> Result:
    graph = gdag.load(args.graph)
    return gdag.independencies(graph, minimal=not args.all, limit=args.limit, timeout=args.timeout)
