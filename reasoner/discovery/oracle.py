"""Read the skeleton off a graph, as perfect tests would find it."""

from itertools import combinations, islice

from gdag.asp.rules import program
from gdag.asp.solver import derive
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.facts import numbered_facts
from gdag.reasoner.discovery.skeleton import Given, Pair, Skeleton, atoms

# Pairs times nodes in one grounding, which bounds its time and memory.
_BATCH = 500_000


def skeleton_of(dag: GDAG, deadline: Deadline) -> Skeleton:
    """Return the inseparable pairs of observed nodes, and a minimal separator of each other."""
    dag.refuse_selection("discovery")
    rules = program("discovery/oracle") + numbered_facts(dag)
    sets: dict[Pair, list[Given]] = {}
    pairs = combinations(dag.observed, 2)
    while batch := list(islice(pairs, max(20, _BATCH // len(dag.names)))):
        facts = atoms("pair", ((number, *ends) for number, ends in enumerate(batch)))
        found = derive(rules, facts, deadline=deadline)
        members: dict[int, list[int]] = {number: [] for number in range(len(batch))}
        for number, z in sorted(found["member"]):
            members[number].append(z)
        for (number,) in found["linked"]:
            del members[number]
        sets.update((batch[number], [tuple(given)]) for number, given in members.items())
    return Skeleton.of(dag.named(dag.observed), sets)
