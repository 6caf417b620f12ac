"""Check a stored answer's certificate, without a solver.

example:
  gdag classify triangle --json | gdag verify -
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_timeout
from gdag.reasoner.core.result import Result
from gdag.reasoner.verify import VERIFY_TIMEOUT


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="what a command printed with --json, or - for standard input")
    add_timeout(parser, VERIFY_TIMEOUT)


def run(args: Namespace) -> Result:
    return gdag.verify(args.file, timeout=args.timeout)
