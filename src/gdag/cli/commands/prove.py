"""Prove an entropic inequality, ordinary or fine-grained, for a graph's classical models.

examples:
  gdag prove instrumental "I(B:C,D) <= H(C)"
  gdag prove hlp-16 "I(E:D|A=0) - I(F:D|A=0) + I(F:D|A=1) - I(E:D|A=1) <= H(D)"
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("inequality", help="sums of H(A,B|C) and I(A:B|C=0), with <=, >= or =")
    add_timeout(parser)


def run(args: Namespace) -> Result:
    return gdag.prove(gdag.load(args.graph), args.inequality, timeout=args.timeout)
