"""Print the canonical projection: the observed nodes, edges and facets.

example:
  gdag project hlp-6
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)


def run(args: Namespace) -> Result:
    return gdag.project(gdag.load(args.graph))
