"""Print a DAG's moral graph: marry the parents of each node, and drop the arrowheads.

examples:
  gdag moralize sprinkler
  gdag moralize sprinkler | gdag moral -
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)


def run(args: Namespace) -> Result:
    return gdag.moralize(gdag.load(args.graph))
