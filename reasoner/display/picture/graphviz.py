"""Call the Graphviz that pygraphviz brings with it."""

import math
import threading
from importlib.util import find_spec

from gdag.asp.children import bounded
from gdag.deadline import Deadline
from gdag.errors import GdagError, LimitError, TooLarge

# Graphviz keeps its state in global variables.
_LOCK = threading.Lock()


def run(dot: str, program: str, output: str, deadline: Deadline, *, quick: bool = False) -> bytes:
    """Return what a program prints. Only a `quick` job runs here, where it cannot be stopped."""
    if find_spec("pygraphviz") is None:
        raise GdagError('pictures need the extra "draw": pip install "pygraphviz>=2"')
    try:
        return bounded(
            _run, dot, program, output, deadline=deadline, steps=0 if quick else math.inf
        )
    except (TooLarge, ValueError):
        raise LimitError("Graphviz could not draw this graph; try a part of it") from None


def _run(dot: str, program: str, output: str, _: Deadline) -> bytes:
    from pygraphviz import AGraph

    with _LOCK:
        graph = AGraph(string=dot)
        try:
            return bytes(graph.draw(format=output, prog=program))
        finally:
            graph.close()
