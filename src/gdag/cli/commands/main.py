"""Main commands."""

import sys

import gdag
from gdag.cli.parser import Parser, column_roles, shows_progress
from gdag.deadline import VERIFY_TIMEOUT
from gdag.errors import GdagError, InputError, RuleError
from gdag.files import protect, write_file
from gdag.reasoner.core.result import Result


def classify(parser: Parser) -> Result:
    """Decide whether a graph is interesting, with a checked certificate.

    examples:
      gdag classify bell
      echo "Z -> X -> Y; X <-> Y" | gdag classify - --all
      gdag classify triangle square --report verdicts.html
    """
    from gdag.reasoner.classification.result import Classifications

    parser.add_graph("graphs", nargs="+")
    parser.add_argument("--all", action="store_true", help="show what each criterion says")
    parser.add_argument(
        "--only", action="append", metavar="CRITERION", help="try only this one; may be repeated"
    )
    parser.add_argument("--against", metavar="K", help="a graph to use in the skeleton method")
    parser.add_argument(
        "--rules", action="append", metavar="FILE.lp", help="your own criterion; may be repeated"
    )
    parser.add_argument("--report", metavar="FILE.html", help="also write a self-contained page")
    parser.add_timeout()
    args = parser.parse()
    if args.report:
        _protect_report(args.report, [*args.graphs, *(args.rules or ()), args.against or "-"])
    against = gdag.load(args.against) if args.against else None
    results, errors = [], []
    for source in args.graphs:
        try:
            graph = gdag.load(source)
            results.append(
                gdag.classify(
                    graph,
                    timeout=args.timeout,
                    only=args.only,
                    every=args.all,
                    against=against,
                    rules=args.rules,
                )
            )
        except GdagError as error:
            if len(args.graphs) == 1 or isinstance(error, RuleError):
                raise
            # One bad file does not cost the verdicts on the others.
            errors.append(str(error) if error.place else f"{source}: {error}")
            print(f"gdag: {errors[-1]}", file=sys.stderr)
    if args.report and results:
        write_file(args.report, gdag.report(results))
    return results[0] if len(args.graphs) == 1 else Classifications(results, errors)


def gap(parser: Parser) -> Result:
    """Decide whether quantum hidden causes can beat classical ones, and give the strategy.

    examples:
      gdag gap instrumental
      gdag gap "X -> A <-> B <- Y" --only idle --json
      gdag gap triangle --report strategy.html
    """
    parser.add_graph()
    parser.add_argument(
        "--only", action="append", metavar="RULE", help="try only this one; may be repeated"
    )
    parser.add_argument("--report", metavar="FILE.html", help="also write a self-contained page")
    parser.add_timeout()
    args = parser.parse()
    if args.report:
        _protect_report(args.report, [args.graph])
    result = gdag.gap(gdag.load(args.graph), timeout=args.timeout, only=args.only)
    if args.report:
        write_file(args.report, gdag.report([result]))
    return result


def check(parser: Parser) -> Result | str:
    """Decide whether a distribution is classical: find a model, or a violated inequality.

    TABLE has a column for each observed node, and may have a column p or count.

    examples:
      gdag check bell "B = A xor X*Y"
      gdag check hlp-16 "F = A*D; E = (A xor 1)*D + 2*A"
      gdag check triangle "B = A; C = A" --inequality "I(A:B) + I(A:C) <= H(A)"
    """
    from gdag.reasoner.structure.graph import Graph, load_spec

    parser.add_graph()
    parser.add_argument(
        "table",
        nargs="?",
        metavar="TABLE",
        help="a table, formulas, or a spec with a distribution (default: the one in GRAPH)",
    )
    parser.add_argument(
        "--inequality", metavar="TEXT", help="evaluate this entropic inequality too"
    )
    parser.add_argument(
        "--only", action="append", metavar="METHOD", help="use this method alone; may be repeated"
    )
    parser.add_argument("--latex", action="store_true", help="print the inequality for LaTeX")
    parser.add_column_roles()
    parser.add_timeout()
    args = parser.parse()
    if args.graph == args.table == "-":
        raise InputError("only one of GRAPH and TABLE can come from standard input")
    spec = load_spec(args.graph)
    table = spec.distribution if args.table is None else args.table
    if table is None:
        raise InputError(f"{args.graph} holds no distribution; give a table or formulas after it")
    graph = Graph.of(spec.graph)
    found = gdag.check(
        graph,
        table,
        inequality=args.inequality,
        only=args.only,
        timeout=args.timeout,
        progress=shows_progress(),
        **column_roles(args),
    )
    if args.latex and not args.json:
        return found.latex() or "\n".join(f"% {line}" for line in str(found).splitlines())
    return found


def compare(parser: Parser) -> Result:
    """Decide whether each of two graphs produces every distribution that the other does.

    example:
      gdag compare hlp-15 hlp-16
    """
    parser.add_graph("first")
    parser.add_graph("second")
    parser.add_timeout()
    args = parser.parse()
    return gdag.compare(gdag.load(args.first), gdag.load(args.second), timeout=args.timeout)


def verify(parser: Parser) -> Result:
    """Check a stored answer's certificate, without a solver.

    example:
      gdag classify triangle --json | gdag verify -
    """
    parser.add_argument("file", help="what a command printed with --json, or - for standard input")
    parser.add_timeout(VERIFY_TIMEOUT)
    args = parser.parse()
    return gdag.verify(args.file, timeout=args.timeout)


def _protect_report(path: str, inputs: list[str]) -> None:
    named = path.lower().endswith((".html", ".htm"))
    protect(path, "HTML", lambda old: named or old.startswith(b"<!DOCTYPE html"), inputs)
