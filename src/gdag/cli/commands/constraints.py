"""Constraints on distributions."""

import gdag
from gdag.cli.parser import Parser
from gdag.errors import InputError
from gdag.reasoner.core.result import Result


def inequalities(parser: Parser) -> Result | str:
    """List the entropic inequalities that a graph puts on its observed nodes.

    examples:
      gdag inequalities triangle
      gdag inequalities instrumental --latex
      gdag inequalities hlp-15 --fine-grain A
    """
    parser.add_graph()
    parser.add_argument(
        "--fine-grain",
        action="append",
        default=[],
        metavar="NODE[=N]",
        help="hold this parentless node at each of N values (default: 2)",
    )
    parser.add_argument("--all", action="store_true", help="print each inequality on a line")
    parser.add_argument("--latex", action="store_true", help="print an amsmath environment")
    parser.add_timeout(60)
    args = parser.parse()
    graph, values = gdag.load(args.graph), dict[str, int]()
    for text in args.fine_grain:
        name, _, count = text.rpartition("=")
        counted = text not in graph.nodes and name and count.isdecimal() and len(count) < 10
        values |= {name: int(count)} if counted else {text: 2}
    found = gdag.inequalities(graph, fine_grain=values, timeout=args.timeout)
    if args.json or not (args.latex or args.all):
        return found
    return found.latex() if args.latex else found.listing()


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
    parser.add_timeout()
    args = parser.parse()
    if args.graph == args.table == "-":
        raise InputError("standard input can hold the graph or the table, but not both")
    return gdag.support(gdag.load(args.graph), args.table, timeout=args.timeout)
