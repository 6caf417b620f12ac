"""Print the graph as the facts that rule files read.

example:
  gdag facts instrumental
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)


def run(args: Namespace) -> str:
    return gdag.facts(gdag.load(args.graph))
