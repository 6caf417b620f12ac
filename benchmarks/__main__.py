"""Time gdag beside each peer that is installed, and print Markdown tables.

Each module of this package other than the harness is one subject, with `rows(seed)`.
"""

import argparse
import random
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from benchmarks.harness import Measure, Row


def _cells(measure: Measure | None) -> list[str]:
    if measure is None:
        return ["", ""]
    if measure.capped:
        return [f"> {measure.seconds:.3g}", ""]
    return [f"{measure.seconds:.3g}", f"{measure.megabytes:.0f}"]


def _line(row: Row) -> str:
    ratio = ""
    if row.theirs:
        ratio = f"{'> ' * row.theirs.capped}{row.theirs.seconds / row.ours.seconds:.3g}x"
    cells = [row.job, *_cells(row.ours), row.peer, *_cells(row.theirs), ratio, row.note]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    modules = {module.name for module in iter_modules([str(Path(__file__).parent)])}
    subjects = sorted(modules - {"harness", "__main__"})
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"any of {', '.join(subjects)} (default: all)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: fresh")
    args = parser.parse_args()
    if unknown := set(args.subjects) - set(subjects):
        parser.error(f"there is no subject {min(unknown)}")
    for subject in args.subjects or subjects:
        print(f"\n### {subject} (seed {args.seed})\n")
        print("| job | gdag s | MB | peer | peer s | MB | speed-up | note |")
        print("|---|---|---|---|---|---|---|---|")
        for row in import_module(f"benchmarks.{subject}").rows(args.seed):
            print(_line(row), flush=True)


if __name__ == "__main__":
    main()
