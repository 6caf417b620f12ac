"""List the causal structures that fit a small pattern, with their verdicts.

examples:
  echo 'X o-> A; A <-> B; Y o-> B' | gdag structures -
  gdag structures instrumental --limit 10
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "--limit", type=int, default=250, metavar="N", help="list the N simplest (default: 250)"
    )
    add_timeout(parser)


def run(args: Namespace) -> Result:
    from gdag.reasoner.discovery.structures import structures

    return structures(gdag.load(args.graph), limit=args.limit, timeout=args.timeout)
