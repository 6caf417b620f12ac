"""The graph on which a fine-grained inequality is an ordinary one.

A world holds some parentless nodes at values. Each other node has one copy for each setting
of its held ancestors, with noise of its own. Any classical model thus gives one distribution
of all the copies, whose marginal on a world is the conditional distribution in that world.

A set of copies is an integer, with one bit for each.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gdag.asp.rules import program
from gdag.asp.solver import derive
from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.entropies import EntropyTerm, Sum, write_term
from gdag.dsl.facts import numbered_facts
from gdag.dsl.names import listed, spell
from gdag.dsl.values import Setting, spell_setting
from gdag.errors import LimitError
from gdag.reasoner.core.nodes import singletons

MAX_WORLDS = 256

Vector = dict[int, Fraction]
"""The coefficient of the joint entropy of each set."""


def why_not_held(dag: GDAG, name: str) -> str | None:
    """Return the reason why a node cannot be fine-grained, if there is one."""
    v = dag.number(name)
    if v in dag.latent:
        return f"{spell(name)} is latent, and only an observed node can be held at a value"
    if dag.parents[v]:
        parents = listed(dag.named(dag.parents[v])[:5])
        return (
            f"{spell(name)} cannot be held at a value, because it depends on {parents}: "
            "selecting a value would change the distribution of what lies above it. "
            "Only a parentless node can be fine-grained"
        )
    return None


@dataclass(frozen=True)
class Worlds:
    """The unfolded graph. Its observed nodes are the copies that were asked about."""

    dag: GDAG
    copies: Sequence[tuple[str, Setting]]
    numbers: Mapping[Setting, Mapping[str, int]]

    @property
    def asked(self) -> int:
        """The copies that were asked about."""
        return (1 << self.dag.n_observed) - 1

    def in_world(self, setting: Setting) -> int:
        """Return the copies that were asked about and exist in one world."""
        held, foreign = dict(setting), 0
        for v in self.dag.order:
            name, felt = self.copies[v]
            inherited = any(foreign >> u & 1 for u in self.dag.parents[v])
            if inherited or name in held or not set(felt) <= set(setting):
                foreign |= 1 << v
        return self.asked & ~foreign

    def vector(self, terms: Sum) -> Vector:
        """Return a sum in joint entropies, without its constant."""
        found: defaultdict[int, Fraction] = defaultdict(Fraction)
        for weight, term in terms:
            if term:
                numbers = self.numbers[term.setting]
                for names, sign in term.entropies():
                    found[sum(1 << numbers[name] for name in names)] += sign * weight
        return {nodes: weight for nodes, weight in found.items() if weight}

    def _listing(self, nodes: int) -> list[tuple[str, Setting]]:
        return [self.copies[one.bit_length() - 1] for one in singletons(nodes)]

    def term(self, x: int, y: int, given: int) -> EntropyTerm:
        """Return I(x:y|given), or H(x|given), for copies that lie in one world."""
        felt = {pair for _, setting in self._listing(x | y | given) for pair in setting}
        a, b, c = (tuple(name for name, _ in self._listing(nodes)) for nodes in (x, y, given))
        return EntropyTerm(a, b, c, tuple(sorted(felt, key=lambda pair: pair[0])))

    def write(self, x: int, y: int, given: int) -> str:
        """Return a term as text. Across worlds, each copy is written like E[A=0]."""
        term, nodes = self.term(x, y, given), x | y | given
        one_world = len(dict(term.setting)) == len(term.setting)
        if one_world and (not term.setting or not self._ancestors(nodes) & self._unlike(term)):
            return str(term)
        a, b, c = ([_label(*copy) for copy in self._listing(s)] for s in (x, y, given))
        return write_term([a, b], c)

    def _unlike(self, term: EntropyTerm) -> int:
        """Return the copies in which a node that the term holds is free."""
        held = dict(term.setting)
        return sum(1 << v for v, (name, _) in enumerate(self.copies) if name in held)

    def _ancestors(self, nodes: int) -> int:
        for v in reversed(self.dag.order):
            if nodes >> v & 1:
                nodes |= sum(1 << u for u in self.dag.parents[v])
        return nodes


def _label(name: str, felt: Setting) -> str:
    return f"{spell(name)}[{','.join(spell_setting(felt))}]" if felt else spell(name)


def unfold(dag: GDAG, asked: Mapping[Setting, Collection[str]], deadline: Deadline) -> Worlds:
    """Return the copies of some nodes in each world, and their ancestors."""
    if len(asked) > MAX_WORLDS:
        raise LimitError(f"{len(asked):,} settings are past the limit of {MAX_WORLDS}")
    settings = list(asked)
    codes = {pair: i for i, pair in enumerate(dict.fromkeys(p for s in settings for p in s))}
    wanted = {(w, dag.index[name]) for w, setting in enumerate(settings) for name in asked[setting]}
    facts = [f"asked({w},{v})." for w, v in sorted(wanted)]
    facts += [
        f"held({w},{dag.index[pair[0]]},{codes[pair]})."
        for w, setting in enumerate(settings)
        for pair in setting
    ]
    atoms = derive(program("entropy/worlds"), numbered_facts(dag), *facts, deadline=deadline)
    copy = {(w, v): (v, first) for w, v, first in atoms["copy"]}
    seen = {copy[key] for key in wanted}
    number = {c: i for i, c in enumerate(sorted(seen) + sorted(set(copy.values()) - seen))}
    felt = {(v, w, dag.names[a]) for w, v, a in atoms["felt"]}
    copies = [
        (dag.names[v], tuple(pair for pair in settings[w] if (v, w, pair[0]) in felt))
        for v, w in number
    ]
    edges = sorted((number[u, first], number[v, w]) for first, u, w, v in atoms["cause"])
    numbers: dict[Setting, dict[str, int]] = {setting: {} for setting in settings}
    for (w, v), c in copy.items():
        numbers[settings[w]][dag.names[v]] = number[c]
    labels = tuple(_label(*c) for c in copies)
    return Worlds(GDAG(labels, tuple(edges), len(seen), 0, len(labels)), copies, numbers)
