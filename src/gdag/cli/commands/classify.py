"""Decide whether a graph is interesting, with a checked certificate.

examples:
  gdag classify bell
  echo "Z -> X -> Y; X <-> Y" | gdag classify - --all
  gdag classify triangle square --report verdicts.html
"""

import sys
from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_graph, add_timeout
from gdag.errors import GdagError, RuleError
from gdag.files import write_file
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    add_graph(parser, "graphs", nargs="+")
    parser.add_argument("--all", action="store_true", help="show what each criterion says")
    parser.add_argument(
        "--only", action="append", metavar="CRITERION", help="try only this one; may be repeated"
    )
    parser.add_argument("--against", metavar="K", help="a graph to use in the skeleton method")
    parser.add_argument(
        "--rules", action="append", metavar="FILE.lp", help="your own criterion; may be repeated"
    )
    parser.add_argument("--report", metavar="FILE.html", help="also write a self-contained page")
    add_timeout(parser)


def run(args: Namespace) -> Result:
    from gdag.reasoner.classification.result import Classifications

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
        from gdag.reasoner.display.html import report

        write_file(args.report, report(results))
    return results[0] if len(args.graphs) == 1 else Classifications(results, errors)
