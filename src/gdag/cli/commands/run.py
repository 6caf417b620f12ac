"""Answer a spec's queries and check its expectations.

example:
  echo "A -> B -> C; A _||_ C; expect A _||_ C | B; expect uninteresting" | gdag run -
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser, "spec")
    add_timeout(parser)


def run(args: Namespace) -> Result:
    return gdag.run(args.spec, timeout=args.timeout)
