"""A strategy as an experimenter would follow it, and its picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gdag.dsl.dag import GDAG
from gdag.dsl.names import listed, spell
from gdag.dsl.values import Value
from gdag.reasoner.display.blocks import Block, Highlight, Table
from gdag.reasoner.quantum.certificate import GapCertificate, bobs_setting
from gdag.reasoner.quantum.measurements import FUNCTIONS, IDLE
from gdag.reasoner.quantum.reasons import BELL_SCORE, MESSAGE_SCORE, REASONS
from gdag.reasoner.quantum.roles import PartyRoles, Source
from gdag.reasoner.quantum.routes import common_cause, route, written_edges


@dataclass(frozen=True)
class Explanation:
    """The strategy of some roles, on the user's whole graph."""

    dag: GDAG
    roles: PartyRoles
    certificate: GapCertificate

    @property
    def highlight(self) -> Highlight:
        """The nodes that take part, each with its role, and the edges that carry qubits."""
        dag, notes = self.dag, {}
        for name, node in self.certificate["nodes"].items():
            if shows := ", ".join(node["shows"]):
                notes[name] = f"{role}: {shows}" if (role := self._role(name)) else shows
        paths = [
            route(dag, common_cause(dag, pair["source"]), name)
            for pair in self.certificate["pairs"]
            for name in pair["to"]
        ]
        sources = {dag.names[path[0]]: "entangled" for path in paths if path[0] < dag.n_written}
        edges = dict.fromkeys(edge for path in paths for edge in written_edges(dag, path))
        return Highlight(list(notes), edges=list(edges), notes=notes | sources)

    def blocks(self) -> Iterator[Block]:
        """Yield the set-up, the measurements, the score and the reason for its bound."""
        certificate = self.certificate
        rest = " The other nodes stay constant." if len(self._active) < self.dag.n_observed else ""
        yield (
            "With quantum hidden causes, this strategy gives a distribution that no classical "
            f"ones give. Each node outputs the variables that it shows.{rest}"
        )
        yield Table(("source", "does"), list(self._sources()))
        yield Table(("node", "role", "reads", "shows"), list(self._nodes()))
        yield from self._measurements()
        score = BELL_SCORE if "y" in certificate["tokens"] else MESSAGE_SCORE
        kept = "Keep the runs in which every swap gives 0. " if len(self.roles.link) > 2 else ""
        yield kept + score.format(score=certificate["score"], bound=certificate["bound"])
        if certificate["copies"] > 1:
            yield (
                f"Run {certificate['copies']} copies of all this side by side, with one x for "
                "them all. Each other variable is then a string, with one place for each copy."
            )
        yield from self._reason()

    @cached_property
    def _active(self) -> set[int]:
        return {v for v, shows in enumerate(self.roles.shows) if shows}

    def _role(self, name: str) -> str:
        v, link = self.roles.mdag.names.index(name), self.roles.link
        jobs = (("Alice", link[:1]), ("Bob", link[-1:]), ("swaps", link[1:-1]))
        return ", ".join(job for job, who in (*jobs, ("mixes", [self.roles.mixer])) if v in who)

    def _source(self, members: Sequence[str]) -> str:
        if len(members) == 1:
            return f"{spell(members[0])}'s own noise"
        cause = common_cause(self.dag, members)
        if cause < self.dag.n_written:
            return spell(self.dag.names[cause])
        return " <-> ".join(map(spell, members))

    def _through(self, start: int, name: str) -> str:
        """Return the latent nodes that forward something on its way, if there are any."""
        inner = [self.dag.names[v] for v in route(self.dag, start, name)[1:-1]]
        shown = listed(inner, ", ") if len(inner) < 5 else f"{spell(inner[0])} … {spell(inner[-1])}"
        return f" (through {shown})" if inner else ""

    def _sources(self) -> Iterator[tuple[str, str]]:
        for pair in self.certificate["pairs"]:
            cause = common_cause(self.dag, pair["source"])
            ends = " and ".join(spell(name) + self._through(cause, name) for name in pair["to"])
            yield self._source(pair["source"]), f"sends the pair |00> + |11> to {ends}"
        for name, token in self.certificate["tokens"].items():
            values = ", ".join(_word(value) for value, _ in token["law"])
            chances = [str(p) for _, p in token["law"]]
            law = "uniformly" if len(set(chances)) == 1 else f"with chances {', '.join(chances)}"
            yield self._source(token["source"]), f"draws {name} from {values} {law}"

    def _nodes(self) -> Iterator[tuple[str, str, str, str]]:
        for name, node in self.certificate["nodes"].items():
            if node["shows"]:
                reads = ", ".join(self._read(name, giver, w) for giver, w in node["reads"])
                yield spell(name), self._role(name), reads, ", ".join(node["shows"])

    def _read(self, name: str, giver: str | list[str], variable: str) -> str:
        if isinstance(giver, str):
            return f"{variable} from {spell(giver)}{self._through(self.dag.index[giver], name)}"
        if len(giver) == 1:
            return f"{variable} from its own noise"
        through = self._through(common_cause(self.dag, giver), name)
        return f"{variable} from {self._source(giver)}{through}"

    def _measurements(self) -> Iterator[str]:
        roles, tokens = self.roles, self.certificate["tokens"]
        alice, *swaps, bob = (spell(roles.mdag.names[v]) for v in roles.link)
        xs, setting = [value for value, _ in tokens["x"]["law"]], bobs_setting(roles)
        text = (
            "To measure along a vector is to get 0 for its direction, and otherwise 1. "
            f"Alice ({alice}) gets a by measuring along 2|0> + |1> if x = 0, and along "
            "2|0> - |1> if x = 1."
        )
        if 2 in xs:
            text += f" She sets a = 0 if x = 2{', and a = 1 if x = 3' if 3 in xs else ''}."
        first, second = ("is odd", "is even") if setting == "c" else ("= 0", "= 1")
        text += (
            f" Bob ({bob}) gets b by measuring along |0> if {setting} {first}, and along "
            f"|0> + |1> if {setting} {second}."
        )
        yield f"{text} A side whose setting is idle outputs idle." if IDLE in xs else text
        if roles.mixer is not None:
            yield (
                'That is when their flag says "test". Otherwise both output idle. '
                f"{spell(roles.mdag.names[roles.mixer])} sets c = x if a is idle, and else 3 - a."
            )
        elif "flag1" in tokens:
            u, v = (", ".join(map(str, FUNCTIONS[flag].values())) for flag in "UV")
            yield (
                'That is when their flag says "test". Otherwise Bob sets b to the flag. For '
                f'x = 0, 1, 2, 3, Alice sets a = {u} on flag "U", and a = {v} on flag "V".'
            )
        if swaps:
            flags = " It gives 1 if its two flags differ." if "flag1" in tokens else ""
            yield (
                f"To swap is to measure two qubits along |00> + |11>.{flags} Each result h is "
                "shown, and when all are 0, Alice and Bob share a pair."
            )

    def _reason(self) -> Iterator[str]:
        roles = self.roles
        groups = [self._group(group) for group in roles.groups]
        moving = {token: self._group(sources) for token, sources in roles.depends.items()}
        text = (
            "In a classical model of this distribution, nodes that show the same variable always "
            "agree, so it can depend only on what all of them can know. "
        )
        if len(merged := [s for s in roles.merged if self._active.intersection(s)]) > 1:
            text += f"The swaps depend only on {self._group(merged)}, which count as one source. "
        yield f"{text}On this graph, {REASONS[roles.rule.name].format('', *groups, **moving)}"
        yield (
            "The argument needs this exact distribution, which --json lists. The inequality is "
            "not a test for other or noisy data."
        )

    def _group(self, sources: Sequence[Source]) -> str:
        """Name some sources, but not those that feed only constant nodes."""
        names = self.roles.mdag.names
        felt = sorted((s for s in sources if self._active.intersection(s)), key=len, reverse=True)
        words = [self._source([names[v] for v in source]) for source in felt if len(source) > 1]
        if noises := [names[source[0]] for source in felt if len(source) == 1]:
            words.append(f"the noise of {listed(noises)}")
        return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "nothing"


def _word(value: Value) -> str:
    if value == IDLE:
        return "idle"
    return f'"{value}"' if isinstance(value, str) else str(value)
