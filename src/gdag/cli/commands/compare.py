"""Decide whether two graphs produce the same observed distributions.

example:
  gdag compare hlp-15 hlp-16
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser, "first")
    add_graph(parser, "second")
    add_timeout(parser)


def run(args: Namespace) -> Result:
    return gdag.compare(gdag.load(args.first), gdag.load(args.second), timeout=args.timeout)
