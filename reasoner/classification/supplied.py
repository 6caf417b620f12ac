"""The skeleton method with a graph K that the user supplies."""

from typing import cast

from gdag.asp.criterion import criterion_named
from gdag.dsl.diagram import Diagram
from gdag.dsl.names import in_order, listed
from gdag.errors import InputError, Undecided
from gdag.reasoner.classification.result import Attempt
from gdag.reasoner.classification.search import Certified, CriteriaSearch, outcome_of
from gdag.reasoner.criteria.apply import confirm, find_in_time
from gdag.reasoner.criteria.kinds.hlp import Simulation


def try_supplied(search: CriteriaSearch, k: Diagram) -> Attempt:
    """Add the proof that K gives to the search, and say what came of it."""
    dag, skeleton, name = search.dag, criterion_named("skeleton"), "skeleton, with your K"
    k.dag.refuse_selection("the skeleton method")
    if odd := set(k.observed) ^ set(dag.named(dag.observed)):
        only = listed(in_order(odd))
        raise InputError(f"K needs the graph's observed nodes, but only one has {only}", k.place())
    try:
        # The DAG that shows K to be uninteresting has its independences and its skeleton.
        latent_free = find_in_time(criterion_named("hlp"), k.dag, search.deadline)
        if not latent_free:
            return Attempt(name, "silent", "K is not known to be uninteresting")
        arrows = cast(Simulation, latent_free)["dag"]
        edges = "".join(f"supplied({dag.index[a]},{dag.index[b]})." for a, b in arrows)
        certificate = find_in_time(skeleton, dag, search.deadline, f"is_supplied. {edges}")
        if not certificate:
            return Attempt(name, "silent", "K has other independences, or the same skeleton")
        confirm(dag, certificate, skeleton.proves, search.deadline)
    except Undecided as cause:
        return Attempt(name, outcome_of(cause))
    search.proofs.append(Certified(skeleton, certificate))
    return Attempt(name, "fired")
