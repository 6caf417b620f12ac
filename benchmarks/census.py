"""The census beside mDAG-analysis, which is set up as for the subject `supports`."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from random import Random

from benchmarks.harness import Measure, Row, call, command, installed
from benchmarks.structure import Job
from benchmarks.supports import PEER, their_graph

FIVE_NODE_GRAPHS = 1_718_596
SAMPLE = 5_000


def gdag_four() -> Job:
    from gdag import census

    return lambda: census(observed=4).unknown


def their_four() -> Job:
    """Its graphical tests, then binary supports of up to four outcomes."""
    from metagraph_advanced import Observable_unlabelled_mDAGs

    def undecided() -> int:
        with redirect_stdout(sys.stderr):
            family = Observable_unlabelled_mDAGs(4, fully_foundational=False, verbose=False)
            return sum(
                not graph.interesting_via_non_maximal
                and not graph.interesting_via_generalized_maximality
                and graph.all_CI_unlabelled in family.latent_free_CI_patterns
                and graph.no_infeasible_binary_supports_beyond_dsep_up_to(4)
                for graph in set(family.all_unlabelled_mDAGs) - family.boring_by_virtue_of_HLP
            )

    return undecided


def their_five(seed: int) -> Job:
    """Only its tests for interest, each where the last was silent: no listing and no HLP."""
    from gdag.reasoner.core.nodes import members
    from gdag.reasoner.enumeration.graphs import facet_sets, unlabelled_dags
    from gdag.reasoner.enumeration.packed import edges_of

    rng = Random(seed)
    every = [(arrows, code) for arrows in unlabelled_dags(5) for code in facet_sets(5, arrows)]
    assert len(every) == FIVE_NODE_GRAPHS
    cases = [
        {"n": 5, "edges": edges_of(5, arrows), "facets": list(map(members, members(code)))}
        for arrows, code in rng.sample(every, SAMPLE)
    ]

    def test() -> None:
        for graph in map(their_graph, cases):
            _ = (
                graph.interesting_via_non_maximal
                or graph.interesting_via_generalized_maximality
                or graph.all_CI_unlabelled
            )

    their_graph(cases[0])
    return test


def _cpu(ours: Measure, theirs: Measure | None = None) -> str:
    return f"{ours.cpu:.3g}" + (f" against {theirs.cpu:,.0f}" if theirs else "") + " CPU s"


def rows(seed: int) -> Iterator[Row]:
    peer = PEER if installed("mDAG_advanced") else ""
    yield Row("`census(observed=4)`", call(gdag_four))
    ours, theirs = command("census", "--observed", 4), call(their_four, repeat=1) if peer else None
    left = f"; the peer leaves {theirs.value} undecided" if theirs else ""
    yield Row("`gdag census --observed 4`", ours, peer, theirs, _cpu(ours, theirs) + left)

    ours, theirs = command("census", "--observed", 5, "--graphical", repeat=1), None
    if peer:
        sample, scale = call(their_five, seed, repeat=1), FIVE_NODE_GRAPHS / SAMPLE
        theirs = replace(sample, seconds=sample.seconds * scale, cpu=sample.cpu * scale)
    scaled = f"; the peer is scaled up from {SAMPLE:,} graphs" if peer else ""
    note = _cpu(ours, theirs) + scaled
    yield Row("`gdag census --observed 5 --graphical`", ours, peer, theirs, note)

    for options in ("--observed 4 --verify", "--nodes 6", "--observed 5", "--observed 5 --verify"):
        ours = command("census", *options.split(), repeat=3 if "4" in options else 1)
        yield Row(f"`gdag census {options}`", ours, note=_cpu(ours))
