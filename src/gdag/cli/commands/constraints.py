"""Constraints on distributions."""

import re
from typing import Any

import gdag
from gdag.cli.parser import Parser, column_roles
from gdag.errors import InputError
from gdag.reasoner.core.result import Result


def inequalities(parser: Parser) -> Result | str:
    """List the inequalities that a graph implies, in entropies or in probabilities.

    examples:
      gdag inequalities triangle
      gdag inequalities instrumental --latex
      gdag inequalities hlp-15 --fine-grain A
      gdag inequalities bell --probabilities --values X=3,Y=3
    """
    parser.add_graph()
    parser.add_argument(
        "--fine-grain",
        action="append",
        default=[],
        metavar="NODE[=N]",
        help="hold this parentless node at each of N values (default: 2)",
    )
    parser.add_argument(
        "--probabilities",
        action="store_true",
        help="list inequalities in probabilities, such as Bell's, and not in entropies",
    )
    parser.add_argument(
        "--values",
        action="append",
        default=[],
        metavar="X=3,Y=3",
        help="with --probabilities, how many values these nodes have (default: 2)",
    )
    parser.add_argument(
        "--all", action="store_true", help="print a bare list, with nothing left out"
    )
    parser.add_argument("--latex", action="store_true", help="print an amsmath environment")
    parser.add_timeout(60)
    args = parser.parse()
    graph, values = gdag.load(args.graph), dict[str, int]()
    for text in args.fine_grain:
        name, _, count = text.rpartition("=")
        counted = text not in graph.nodes and name and count.isdecimal() and len(count) < 10
        values |= {name: int(count)} if counted else {text: 2}
    options: dict[str, Any] = {"probabilities": args.probabilities, "values": _counts(args.values)}
    found: gdag.Inequalities | gdag.Facets = gdag.inequalities(
        graph, fine_grain=values, timeout=args.timeout, **options
    )
    if args.json or not (args.latex or args.all):
        return found
    return found.latex() if args.latex else found.listing()


def _counts(options: list[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    # Only a comma after a number divides, since a name may have one.
    for part in re.split(r"(?<=[0-9])\s*,\s*", ",".join(options)) if options else ():
        found = re.fullmatch(r"\s*(.+?)\s*=\s*([0-9]{1,9})\s*", part)
        if not found:
            raise InputError(f"--values takes nodes with numbers, as in X=3,Y=3, not {part!r}")
        if counts.setdefault(found[1], int(found[2])) != int(found[2]):
            raise InputError(f"--values gives {found[1]} two numbers")
    return counts


def prove(parser: Parser) -> Result:
    """Prove an entropic inequality, ordinary or fine-grained, for a graph.

    examples:
      gdag prove instrumental "I(Z:X,Y) <= H(X)"
      gdag prove hlp-16 "I(E:D|A=0) - I(F:D|A=0) + I(F:D|A=1) - I(E:D|A=1) <= H(D)"
    """
    parser.add_graph()
    parser.add_argument("inequality", help="sums of H(A,B|C) and I(A:B|C=0), with <=, >= or =")
    parser.add_timeout()
    args = parser.parse()
    return gdag.prove(gdag.load(args.graph), args.inequality, timeout=args.timeout)


def support(parser: Parser) -> Result:
    """Decide whether a classical model can have exactly the outcomes in a table.

    example:
      printf 'A,B,C\\n0,0,1\\n0,1,0\\n1,0,0\\n' | gdag support triangle -
    """
    parser.add_graph()
    parser.add_argument(
        "table",
        metavar="TABLE",
        help="a CSV file with a column for each observed node, or - for standard input",
    )
    parser.add_column_roles()
    parser.add_timeout()
    args = parser.parse()
    if args.graph == args.table == "-":
        raise InputError("standard input can hold the graph or the table, but not both")
    graph = gdag.load(args.graph)
    return gdag.support(graph, args.table, timeout=args.timeout, **column_roles(args))
