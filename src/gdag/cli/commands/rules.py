"""List and show the rules, start a criterion of your own, and test it.

actions:
  list            the built-in criteria and libraries (the default)
  vocabulary      every predicate that your rules can use
  show NAME       the text of a criterion or a library
  new [FILE.lp]   write a working criterion to start from
  test FILE.lp    check it, run its examples, and look for the smallest counterexample

examples:
  gdag rules show e-separation
  gdag rules new mine.lp
  gdag rules test mine.lp --nodes 4 --observed 3
"""

from argparse import ArgumentParser, Namespace

from gdag.cli.options import add_timeout
from gdag.errors import InputError
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    actions = ("list", "vocabulary", "show", "new", "test")
    parser.add_argument("action", nargs="?", default="list", choices=actions)
    parser.add_argument("name", nargs="?", metavar="NAME|FILE.lp")
    parser.add_argument(
        "--nodes", type=int, default=5, metavar="N", help="test GDAGs up to this size (default: 5)"
    )
    parser.add_argument(
        "--observed", type=int, default=4, metavar="N", help="and mDAGs up to this (default: 4)"
    )
    add_timeout(parser, 120)


def run(args: Namespace) -> Result | str:
    from gdag.reasoner.user_rules import catalogue

    match args.action, args.name:
        case "list", None:
            return catalogue.list_rules()
        case "vocabulary", None:
            return catalogue.list_predicates()
        case "new", None | "-":
            return catalogue.template()
        case "new", path:
            catalogue.start_rules(path)
            return f"Wrote {path}. Edit it, then run: gdag rules test {path}"
        case "show", str(name):
            return catalogue.rule_text(name)
        case "test", str(path):
            from gdag.reasoner.user_rules.testing import check_rules

            return check_rules(path, nodes=args.nodes, observed=args.observed, timeout=args.timeout)
    needs = "takes no name" if args.name else "needs a name or a file"
    raise InputError(f"`gdag rules {args.action}` {needs}")
