"""Search for the sets that separate pairs of variables.

Sets of neighbours are tried first, smallest first, and the edges that one size removes go
together, so that the order of the variables does not matter (Colombo and Maathuis, 2014).
With latent nodes that is not enough: `asp/discovery/distant.lp` says where else to look.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from gdag.asp.rules import program
from gdag.deadline import Deadline
from gdag.reasoner.data.statistics.sample import Floats, Outcomes, Queries
from gdag.reasoner.discovery.skeleton import (
    Given,
    Pair,
    Skeleton,
    Triple,
    Vote,
    atoms,
    derived,
    pair,
    unshielded,
)
from gdag.reasoner.discovery.subsets import MAX_SETS, Masks, Subsets, allowance

Test = Callable[[Queries], Outcomes]
Pools = Callable[[Queries], Masks]
"""For each pair x, y, the variables from which x draws sets."""

_ROUNDS = (0, 1, 4, 32, MAX_SETS)
_CELLS = 2**21
# Sets vote if they are at most this much larger than the first separator found.
_BEYOND = 3


def find_skeleton(
    names: Sequence[str], test: Test, alpha: float, depth: int | None, deadline: Deadline
) -> Skeleton:
    """Return the pairs that no test finds independent, given at most `depth` variables."""
    search = _Search(len(names), test, alpha, len(names) if depth is None else depth, deadline)
    search.among(np.argwhere(search.joined), search.neighbours)
    if depth != 0:
        search.among_distant()
    edges = search.edges()
    untested, cut = frozenset(search.untested & edges), frozenset(search.cut & edges)
    return Skeleton(tuple(names), edges, search.separators, search.poll, untested, cut)


class _Search:
    def __init__(self, size: int, test: Test, alpha: float, depth: int, deadline: Deadline) -> None:
        self.test, self.alpha, self.depth, self.deadline = test, alpha, depth, deadline
        self.joined = ~np.eye(size, dtype=bool)
        self.separators: dict[Pair, tuple[Given, float]] = {}
        self.cut: set[Pair] = set()
        # The pools from which each pair's first separator came, and the sets that vote.
        self.origins: dict[Pair, Pools] = {}
        self.found: dict[Pair, dict[Given, float]] = {}
        pairs = np.argwhere(np.triu(self.joined))
        outcomes = test(pairs)
        self.untested = {(x, y) for x, y in pairs[np.isnan(outcomes.p)].tolist()}
        self.strength = np.zeros((size, size))
        self.strength[tuple(pairs.T)] = np.nan_to_num(np.abs(outcomes.statistic)).astype("f4")
        self.strength += self.strength.T
        self.record(pairs, outcomes.p, self.neighbours())

    def edges(self) -> frozenset[Pair]:
        return frozenset((x, y) for x, y in np.argwhere(np.triu(self.joined)).tolist())

    def neighbours(self) -> Pools:
        """Return the pools that today's neighbours make."""
        joined = self.joined.copy()

        def pools(ends: Queries) -> Masks:
            masks = joined[ends[:, 0]]
            masks[np.arange(len(ends)), ends[:, 1]] = False
            return masks

        return pools

    def record(self, queries: Queries, p: Floats, pools: Pools) -> None:
        """Remove the pairs that these tests separate, keeping the highest p-value of each."""
        hits = np.flatnonzero(p >= self.alpha)
        hits = hits[np.argsort(p[hits], kind="stable")]
        for (x, y, *given), value in zip(queries[hits].tolist(), p[hits].tolist(), strict=True):
            self.separators[pair(x, y)] = tuple(given), value
            self.origins[pair(x, y)] = pools
        x, y = queries[hits, :2].T
        self.joined[x, y] = self.joined[y, x] = False

    def subsets(self, ends: Queries, pools: Pools, size: int) -> Iterator[tuple[Queries, Subsets]]:
        step = _CELLS // len(self.joined)
        parts = np.split(ends, range(step, len(ends), step))
        most = allowance(np.concatenate([pools(part).sum(1) for part in parts]), size)
        for part in parts:
            self.deadline.check()
            yield part, Subsets(part, pools(part), size, most, self.strength)

    def among(self, ends: Queries, pools_now: Callable[[], Pools], known: bool = False) -> None:
        """Try ever larger sets on these pairs. If `known`, skip sets of neighbours."""
        before = self.joined.copy()
        for size in count(1):
            pools, hopeful = pools_now(), []
            for part, subsets in self.subsets(ends[self.joined[tuple(ends.T)]], pools, size):
                x, y = part.T
                if size > self.depth:
                    self.cut.update(pair(*e) for e in part[pools(part).sum(1) >= size].tolist())
                    continue
                self.cut.update(pair(*e) for e in part[subsets.cut].tolist())
                # Once no set of some size leaves rows enough, no larger one is tried.
                decided = np.zeros(len(part), bool)
                for start, stop in pairwise(_ROUNDS):
                    for pool, queries in subsets.batches(self.joined[x, y], start, stop):
                        if known:
                            beside = before[queries[:, :2, None], queries[:, None, 2:]]
                            near = beside[:, 0].all(1) | beside[:, 1].all(1)
                            decided[pool[near]] = True
                            pool, queries = pool[~near], queries[~near]
                        outcomes = self.test(queries)
                        decided[pool[~np.isnan(outcomes.p) | (outcomes.df == 0)]] = True
                        starved = np.unique(pool[np.isnan(outcomes.p) & (outcomes.df > 0)])
                        self.cut.update(pair(*e) for e in part[starved].tolist())
                        self.record(queries, outcomes.p, pools)
                hopeful.append(part[decided])
            if not any(map(len, hopeful)):
                return
            ends = np.concatenate(hopeful)

    def among_distant(self) -> None:
        """Try the sets beyond a pair's neighbours that latent nodes can make necessary."""
        edges = self.edges()
        triples = unshielded(edges, frozenset(self.untested), self.deadline)
        sides = dict(zip(triples, map(Vote.side, self.poll(triples)), strict=True))
        inside = [t for t in triples if sides[t] == "inside"]
        arrowheads = self.sure_arrowheads([t for t in triples if sides[t] == "outside"])
        facts = atoms("link", sorted(edges)) + atoms("inside", inside)
        facts += atoms("arrowhead", arrowheads)
        members: dict[tuple[int, int], list[int]] = {}
        rules = program("discovery/distant")
        for x, y, v in derived(edges, rules, facts, deadline=self.deadline)["candidate"]:
            members.setdefault((x, y), []).append(v)

        def pools(ends: Queries) -> Masks:
            masks = np.zeros((len(ends), len(self.joined)), bool)
            for mask, (x, y) in zip(masks, ends.tolist(), strict=True):
                mask[members[x, y]] = True
            return masks

        # Either end's pool holds a separator if there is one.
        ends = [(x, y) for x, y in members if len(members[x, y]) <= len(members[y, x])]
        if ends:
            self.among(np.array(sorted(ends)), lambda: pools, known=True)
            if self.edges() != edges:
                self.found.clear()

    def sure_arrowheads(self, colliders: Sequence[Triple]) -> list[tuple[int, int]]:
        """Return the arrowheads of colliders that no spurious edge could have produced.

        The middle must depend on both ends given a separator (Colombo and others, 2012).
        """
        checks: dict[int, list[tuple[int, ...]]] = {}
        for a, b, c in colliders:
            self.deadline.check()
            sets = [given for given in self.found[a, c] if b not in given]
            size = min(map(len, sets))
            checks.setdefault(size, []).extend((a, b, c, *s) for s in sets if len(s) == size)
        sure = set()
        for rows in map(np.array, checks.values()):
            first, second = (self.test(np.delete(rows, end, 1)).p < self.alpha for end in (0, 2))
            sure |= {(row[i], row[1]) for row in rows[first & second].tolist() for i in (0, 2)}
        return sorted(sure)

    def poll(self, triples: Sequence[Triple]) -> list[Vote]:
        """Count the sets of neighbours that separate each triple's ends."""
        new = sorted({(a, c) for a, _, c in triples} - self.found.keys())
        self.found.update((ends, {}) for ends in new)
        sizes = {ends: len(self.separators[ends][0]) for ends in new}
        pools = self.neighbours()
        for size in range(min(max(sizes.values(), default=0) + _BEYOND, self.depth) + 1):
            self.collect([ends for ends in new if size <= sizes[ends] + _BEYOND], pools, size)
        # Where none of those does, count all the sets that stood beside the one that did.
        again: dict[tuple[Pools, int], list[Pair]] = {}
        for ends in new:
            if not self.found[ends]:
                again.setdefault((self.origins[ends], sizes[ends]), []).append(ends)
        for (origin, size), pairs in again.items():
            self.collect(pairs, origin, size)
        for ends in new:
            # If the pool had to be cut, the first separator may not have been met again.
            self.found[ends] = self.found[ends] or dict([self.separators[ends]])
        return [self.vote(*triple) for triple in triples]

    def vote(self, a: int, b: int, c: int) -> Vote:
        self.deadline.check()
        return Vote.of(b, self.found[a, c])

    def collect(self, pairs: Sequence[Pair], pools: Pools, size: int) -> None:
        """Add all the separators of one size in these pairs' pools to `found`."""
        if not pairs:
            return
        for part, subsets in self.subsets(
            np.array([*pairs, *(p[::-1] for p in pairs)]), pools, size
        ):
            for _, queries in subsets.batches(np.ones(len(part), bool)):
                queries[:, :2].sort(axis=1)
                p = self.test(queries).p
                hits = p >= self.alpha
                for hit, value in zip(queries[hits].tolist(), p[hits].tolist(), strict=True):
                    self.found[hit[0], hit[1]][tuple(hit[2:])] = value
