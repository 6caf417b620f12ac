"""Print the pairs that an edge or a facet of the projection joins.

example:
  gdag skeleton instrumental
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)


def run(args: Namespace) -> Result:
    return gdag.skeleton(gdag.load(args.graph))
