"""Turn a 3-SAT formula into a graph that is moral exactly when it is satisfiable.

example:
  printf 'p cnf 3 2\\n1 2 3 0\\n-1 -2 3 0\\n' | gdag reduce -

To read an assignment from a DAG: gdag reduce f.cnf | gdag moral - --json > answer.json,
then gdag reduce f.cnf --decode answer.json
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("formula", metavar="FILE.cnf", help="DIMACS CNF, or - for standard input")
    parser.add_argument(
        "--decode",
        metavar="DAG",
        help="print the assignment in this graph file, or in what `gdag moral --json` printed",
    )


def run(args: Namespace) -> Result:
    reduction = gdag.reduce(args.formula)
    return reduction if args.decode is None else reduction.decode(args.decode)
