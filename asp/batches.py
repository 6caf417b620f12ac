"""Run a stratified rule file on many inputs at once, from one grounding.

The inputs are `#external` atoms. Each ground atom holds an integer with one bit for each input,
so a ground rule is a few bitwise operations for the whole batch.

>>> rules = GroundRules("#external a. #external b. c :- a, not b.")
>>> a, b, c = (rules.atoms[name] for name in "abc")
>>> bin(rules.evaluate({a: 0b0011, b: 0b0101}, 4)[c])
'0b10'
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TypeVar

from clingo import Observer, Symbol

from gdag.asp.solver import Solver
from gdag.deadline import NEVER, Deadline
from gdag.errors import BugError

Item = TypeVar("Item")
GroundRule = tuple[int, Sequence[int]]
"""A head, and a body in which a negative number is a negated atom."""

_TRUE = 0
_BETWEEN_CHECKS = 10_000
_MAX_WIDTH = 2_048
_MAX_BITS = 2**30
_REFUSAL = "only stratified rules without choices, constraints or aggregates run in batches"


class GroundRules:
    """The ground rules on which the shown atoms depend. Threads may share them.

    `atoms` numbers the shown atoms by their text; it lacks those that can never hold. A batch
    of `width` inputs is as large as memory allows and speed rewards.
    """

    def __init__(self, *texts: str, deadline: Deadline = NEVER) -> None:
        solver, ground = Solver(deadline=deadline), _Recorder(deadline)
        solver.control.register_observer(ground, replace=True)
        solver.ground("base", text="\n".join(texts))
        self.atoms, rules = _simplified(ground, deadline)
        levels, places = _levels(rules, deadline), _places(rules, deadline)
        rules.sort(key=lambda rule: (levels[rule[0]], places.get(rule[0], len(places))))
        self._size = 1 + max(chain([0], self.atoms.values(), levels, ground.inputs))
        self.width = max(64, min(_MAX_WIDTH, _MAX_BITS // self._size))
        self._rules = []
        self._readers: list[list[int]] = [[] for _ in range(self._size)]
        self._ends = {}
        for k, (head, body) in enumerate(_checked(rules, deadline)):
            first, *positive = [atom for atom in body if atom > 0] or [_TRUE]
            negative = tuple([-atom for atom in body if atom < 0])
            self._rules.append((head, first, tuple(positive), negative))
            for atom in (first, *positive):
                self._readers[atom].append(k)
            self._ends[levels[head]] = k + 1

    def __len__(self) -> int:
        return len(self._rules)

    def evaluate(
        self, inputs: Mapping[int, int], count: int, deadline: Deadline = NEVER
    ) -> list[int]:
        """Return, for each atom, the bits of those of the `count` inputs under which it holds."""
        rules, readers = self._rules, self._readers
        values, due = [0] * self._size, bytearray(len(rules))
        for atom, bits in chain([(_TRUE, (1 << count) - 1)], inputs.items()):
            values[atom] = bits
            for k in readers[atom]:
                due[k] = 1
        # A rule is due when its body has gained bits. Each stratum is swept until none is.
        next_due, begin = due.find, 0
        for end in self._ends.values():
            while (k := next_due(1, begin, end)) >= 0:
                deadline.check()
                while k >= 0:
                    due[k] = 0
                    head, first, positive, negative = rules[k]
                    if bits := values[first]:
                        for atom in positive:
                            bits &= values[atom]
                        for atom in negative:
                            if against := values[atom]:
                                bits ^= bits & against
                        if (old := values[head]) != (bits := old | bits if old else bits):
                            values[head] = bits
                            for reader in readers[head]:
                                due[reader] = 1
                    k = next_due(1, k, end)
            begin = end
        return values


class _Recorder(Observer):
    """Takes the grounder's output in place of the solver."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self.bodies: defaultdict[int, list[Sequence[int]]] = defaultdict(list)
        self.shown: dict[str, int] = {}
        self.inputs: set[int] = set()

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        self.deadline.check()
        if choice or len(head) != 1:
            raise BugError(_REFUSAL)
        self.bodies[head[0]].append(body)

    def weight_rule(self, *_: object) -> None:
        raise BugError(_REFUSAL)

    def external(self, atom: int, _: object) -> None:
        self.inputs.add(atom)

    def output_atom(self, symbol: Symbol, atom: int) -> None:
        self.deadline.check()
        self.shown[str(symbol)] = atom


def _checked(items: Iterable[Item], deadline: Deadline) -> Iterator[Item]:
    rest = iter(items)
    while part := list(islice(rest, _BETWEEN_CHECKS)):
        deadline.check()
        yield from part


def _simplified(ground: _Recorder, deadline: Deadline) -> tuple[dict[str, int], list[GroundRule]]:
    """Merge each atom that only copies another, and drop the rules that nothing shown needs."""
    same: dict[int, int] = {}
    for head, (body, *others) in _checked(ground.bodies.items(), deadline):
        copies = not others and len(body) == 1 and body[0] > 0 and head not in ground.inputs
        # The grounder numbers an atom after the one that it copies, so no chain is a circle.
        if copies and body[0] < head:
            same[head] = same.get(body[0], body[0])
            same[-head] = -same[head]
    atoms = {text: same.get(atom, atom) for text, atom in ground.shown.items()}
    needed = set(atoms.values())
    pending, rules = list(needed), list[GroundRule]()
    while pending:
        deadline.check()
        for body in ground.bodies.get(head := pending.pop(), ()):
            rules.append((head, merged := [same.get(atom, atom) for atom in body]))
            for atom in map(abs, merged):
                if atom not in needed:
                    needed.add(atom)
                    pending.append(atom)
    rules.sort(key=lambda rule: rule[0])
    return atoms, rules


def _levels(rules: Sequence[GroundRule], deadline: Deadline) -> defaultdict[int, int]:
    """Return each atom's stratum: at least that of its body, and above any atom that it negates."""
    levels, changed = defaultdict[int, int](int), True
    most = len({atom for _, body in rules for atom in body if atom < 0})
    while changed:
        changed = False
        for head, body in _checked(rules, deadline):
            level = max([0, *[levels[atom] if atom > 0 else levels[-atom] + 1 for atom in body]])
            if level > levels[head]:
                levels[head], changed = level, True
            if level > most:
                raise BugError(_REFUSAL)
    # What no rule reads can wait until all else is settled.
    unread = levels.keys() - {abs(atom) for _, body in rules for atom in body}
    levels.update(dict.fromkeys(unread, most + 1))
    return levels


def _places(rules: Sequence[GroundRule], deadline: Deadline) -> dict[int, int]:
    """Order the atoms so that one sweep carries bits far. Any order gives the same answer.

    Bits flow freely through a rule with one positive atom, so its head comes after that atom.
    A rule with more seldom fires, and may wait for the next sweep.
    """
    after, waiting = defaultdict[int, list[int]](list), defaultdict[int, int](int)
    for head, body in _checked(rules, deadline):
        if len(positive := [atom for atom in body if atom > 0]) == 1:
            after[positive[0]].append(head)
            waiting[head] += 1
    order = [atom for atom in after if atom not in waiting]
    for atom in order:
        for head in after.get(atom, ()):
            waiting[head] -= 1
            if not waiting[head]:
                order.append(head)
    return {atom: place for place, atom in enumerate(order)}
