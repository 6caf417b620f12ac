"""Search for an ordered support that H produces and G does not, on the same four nodes.

`python -m benchmarks.comparison.ordered G H ROWS` prints a line for `ordered.txt`.
"""

import argparse

import gdag
from gdag.asp.rules import program
from gdag.asp.solver import Solver
from gdag.deadline import NEVER, Deadline
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.comparison.direction import other_facts
from gdag.reasoner.comparison.ordered import ordered_worlds
from gdag.reasoner.structure.mdag import MDAG
from gdag.reasoner.supports.ordered import Labellings, unlabelled

_BARS = "bars(confuses(V, I, J)) :- root(V, I, J). #show bars/1."


def search(g: MDAG, h: MDAG, k: int, deadline: Deadline = NEVER) -> str | None:
    """Return k rows with a labelling in H and none in G, or None if there are none.

    The rows pass the tests of G's independences, since a separation refutes otherwise.
    """
    in_h = program("comparison/produced", without=["supports/counterexample"]), ordered_worlds(h, k)
    texts = program("supports/propose"), numbered_facts(g.dag), _BARS, other_facts(h), *in_h
    proposer = Solver(*texts, options=["--heuristic=Domain", f"--const=k={k}"], deadline=deadline)
    if (found := unlabelled(proposer, Labellings(g, range(k), (), deadline))) is None:
        return None
    first = {(v, j): i for v, i, j in sorted(found["same"], reverse=True)}
    return " ".join("".join(str(first[v, j]) for v in g.dag.observed) for j in range(k))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs=2, type=lambda graph: gdag.project(graph).mdag)
    parser.add_argument("rows", type=int)
    args = parser.parse_args()
    print(search(*args.graphs, args.rows) or "there is none")
