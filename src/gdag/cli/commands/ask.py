"""Run your own rules on a graph, and print their answers in its node names.

examples:
  gdag ask bell -e '#show (X, Y) : inseparable(X, Y), X < Y.'
  echo 'parentless(V) :- observed(V), not edge(_, V).' > question.lp
  gdag ask instrumental question.lp
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("rules", nargs="?", metavar="FILE.lp", help="the rules, or - for stdin")
    parser.add_argument(
        "-e", action="append", dest="text", metavar="RULES", help="rules in place of a file"
    )
    parser.add_argument("--minimal", action="store_true", help="omit answers that hold another")
    parser.add_argument(
        "--limit", type=int, default=1000, metavar="N", help="0 for none (default: %(default)s)"
    )
    add_timeout(parser)


def run(args: Namespace) -> Result:
    return gdag.ask(
        gdag.load(args.graph),
        args.rules,
        text=args.text and "\n".join(args.text),
        minimal=args.minimal,
        limit=args.limit,
        timeout=args.timeout,
    )
