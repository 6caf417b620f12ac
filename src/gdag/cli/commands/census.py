"""Classify every graph of one size, up to isomorphism.

examples:
  gdag census --observed 4 --verify
  gdag census --nodes 5 --irreducible
  gdag census --observed 4 --graphical --out four
  gdag census --open four --list maximal
"""

from argparse import ArgumentParser, Namespace

import gdag
from gdag.cli.options import add_timeout, shows_progress
from gdag.deadline import CENSUS_TIMEOUT
from gdag.reasoner.core.result import Result


def configure(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--observed", type=int, metavar="N", help="the mDAGs on N observed nodes")
    what.add_argument("--nodes", type=int, metavar="N", help="the GDAGs of N nodes in all")
    what.add_argument("--open", metavar="DIR", help="a stored census, as far as it has got")
    add = parser.add_argument
    add("--graphical", action="store_true", help="stop after the four graphical tests")
    add("--irreducible", action="store_true", help="list the irreducible failures of HLP")
    add("--verify", action="store_true", help="check every certificate, and store it with --out")
    add("--outcomes", type=int, default=4, metavar="K", help="the largest support to search for")
    add("--rules", metavar="FILE.lp", help="also apply your own criterion, counted apart")
    add("--sample", type=int, metavar="COUNT", help="classify this many random graphs instead")
    add("--seed", type=int, default=0, help="the seed of the sample")
    add("--list", choices=["undecided", "maximal"], help="print these graphs as specs")
    add("--out", metavar="DIR", help="store the results as Parquet; the same command resumes")
    add("--workers", type=int, metavar="COUNT", help="processes to use (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this dask.distributed scheduler")
    add_timeout(parser, CENSUS_TIMEOUT)


def run(args: Namespace) -> Result:
    if args.open is not None:
        return gdag.open_census(args.open, args.list)
    options = {
        key: value for key, value in vars(args).items() if key not in ("open", "list", "json")
    }
    return gdag.census(**options, listing=args.list, progress=shows_progress())
