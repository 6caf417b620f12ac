"""The spaces of graphs that `find` searches: facts for `asp/find`, and models read back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, islice, permutations, product
from string import ascii_uppercase

from clingo import String

from gdag.asp.solver import Atoms
from gdag.dsl.dag import GDAG
from gdag.reasoner.core.nodes import members, node_set
from gdag.reasoner.structure.mdag import MDAG


def fact(predicate: str, *arguments: object) -> str:
    """Return a fact for a private predicate of `asp/find`, under its sealed name."""
    return f"__{predicate}({','.join(map(str, arguments))})."


def term(name: str) -> str:
    """Return a named node as the rules see it."""
    return str(String(name))


@dataclass(frozen=True)
class GraphSpace:
    """The graphs on some nodes, of which the first are `named`, and the rest interchangeable.

    They are GDAGs with exactly `latent` latent nodes, or mDAGs with at most so many.
    """

    rules: str
    named: tuple[str, ...]
    observed: int
    latent: int | None

    @property
    def is_mdags(self) -> bool:
        """Whether the solver guesses the projection itself."""
        return self.rules == "find/mdags"

    @property
    def largest(self) -> int:
        """The greatest size that a graph of this space can have."""
        n = self.observed if self.is_mdags else self.observed + (self.latent or 0)
        faces = [face.bit_count() for face in self._faces]
        return n * (n - 1) // 2 + max((k * faces.count(k) for k in faces), default=0)

    def facts(self) -> str:
        """Return the nodes, and the permutations that make two graphs the same."""
        n = self.observed + (0 if self.is_mdags else self.latent or 0)
        terms = [*map(term, self.named), *map(str, range(len(self.named), n))]
        found = [f"{'observed' if v < self.observed else 'latent'}({terms[v]})." for v in range(n)]
        found += [fact("place" if self.is_mdags else "number", terms[v], v) for v in range(n)]
        found += [fact("face", face) for face in self._faces]
        if self.is_mdags and self.latent is not None:
            found.append(fact("most_latent", self.latent))
        return "".join([*found, *self._symmetries(n)])

    def read(self, atoms: Atoms) -> tuple[GDAG, MDAG]:
        """Return the graph of a model, and its projection."""
        latent = sorted(v for (v,) in atoms["__latent"])
        new = {v: i for i, v in enumerate([*range(self.observed), *latent])}
        edges = tuple((new[u], new[v]) for u, v in atoms["__edge"])
        facets: dict[int, list[int]] = {}
        for v, facet in atoms["__member"]:
            facets.setdefault(facet, []).append(v)
        names, written = self._names(latent)
        dag = GDAG(names, edges, self.observed, 0, written)
        return dag, MDAG.of(names[: self.observed], atoms["__arrow"], facets.values())

    def _names(self, latent: Sequence[int]) -> tuple[tuple[str, ...], int]:
        letters = (name for name in ascii_uppercase if name not in self.named)
        hidden = (name for i in count(1) if (name := f"U{i}") not in self.named)
        unnamed = self.observed - len(self.named)
        names = (*self.named, *islice(letters, unnamed), *islice(hidden, len(latent)))
        return names, len(names)

    @property
    def _faces(self) -> list[int]:
        sets = range(2**self.observed if self.is_mdags else 0)
        return [face for face in sets if face.bit_count() > 1]

    def _symmetries(self, n: int) -> Iterator[str]:
        fixed = tuple(range(len(self.named)))
        kinds = (
            permutations(range(len(fixed), self.observed)),
            permutations(range(self.observed, n)),
        )
        # Upward edges come first, so that the graph which is kept tends to run from A onwards.
        pairs = [*combinations(range(n), 2), *((v, u) for u, v in combinations(range(n), 2))]
        faces = self._faces
        for number, (seen, hidden) in enumerate(product(*kinds)):
            to = fixed + seen + hidden
            images = [(f"({u},{v})", f"({to[u]},{to[v]})") for u, v in pairs]
            images += [(str(f), str(node_set(to[v] for v in members(f)))) for f in faces]
            moved = (pair for pair in images if pair[0] != pair[1])
            yield "".join([f"__moves({number},{k},{a},{b})." for k, (a, b) in enumerate(moved)])


@dataclass(frozen=True)
class Neighbourhood(GraphSpace):
    """The graphs on the nodes of one graph, whose size is their number of edits from it.

    `named` are all its nodes, observed ones first. `pairs` are where a <-> edge may stand.
    """

    arrows: tuple[tuple[str, str], ...]
    bidirected: tuple[tuple[str, str], ...]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The ends of each <-> edge that the graph has or may gain."""
        return list(
            dict.fromkeys([*self.bidirected, *combinations(self.named[: self.observed], 2)])
        )

    @property
    def largest(self) -> int:
        n = len(self.named)
        return n * (n - 1) // 2 + len(self.arrows) + len(self.pairs)

    def facts(self) -> str:
        found = []
        for v, node in enumerate(map(term, self.named)):
            kind = "observed" if v < self.observed else "latent"
            found += [f"{kind}({node}).", fact("written", node), fact("number", node, v)]
        for v, pair in enumerate(self.pairs, len(self.named)):
            found += [fact("pair", v, *map(term, pair)), fact("number", v, v)]
            if pair in self.bidirected:
                found.append(fact("had", v))
        found += [fact("had", f"({term(a)},{term(b)})") for a, b in self.arrows]
        return "".join(found)

    def _names(self, latent: Sequence[int]) -> tuple[tuple[str, ...], int]:
        # No user's name holds a NUL, and these latent nodes are shown as <-> edges.
        extra = (f"\0{v}" for v in latent if v >= len(self.named))
        return (*self.named, *extra), len(self.named)
