"""List the bundled graphs, or print one.

examples:
  gdag models
  gdag models bell
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="print this model's file")


def run(args: Namespace) -> Result | str:
    return gdag.list_models() if args.name is None else gdag.model_text(args.name)
