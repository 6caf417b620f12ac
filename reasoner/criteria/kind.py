"""What a kind of certificate declares about itself, and how to find a kind by its name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from gdag.deadline import Deadline
from gdag.dsl.dag import GDAG
from gdag.errors import BugError
from gdag.plugins import module_named, module_names
from gdag.reasoner.criteria.evidence import Evidence, WitnessTable
from gdag.reasoner.display.blocks import Block, Highlight

_KINDS = "gdag.reasoner.criteria.kinds"

Body = TypeVar("Body")
Proved = Literal["interesting", "uninteresting"]


class Certificate(TypedDict):
    """What all certificates have. The other keys are the body, which its kind's module types."""

    kind: str
    criterion: str
    witness: NotRequired[WitnessTable]


class SearchOptions(NamedTuple):
    """What a census tells a kind's own search.

    `outcomes` bounds the witness, in place of the kind's own choice. `hints` are certificates
    of similar graphs, whose witnesses are worth trying first.
    """

    outcomes: int | None = None
    hints: Sequence[Certificate] = ()


@dataclass(frozen=True)
class Kind(Generic[Body]):
    """One kind of certificate.

    `certify` turns one model's evidence into a body. If the kind only `proposes`, a model is just a
    table to try, and `certify` returns None where the table proves nothing. A kind without
    `certify` wraps another certificate, so no rule file can name it. `search` drives the solver
    itself, for a criterion whose header says `search = true`. `explain` gives the argument without
    the witness's table, and `conclude` ends it with what needs the graph. The witness of an
    `extreme` kind has probabilities too small to print, so `explain` describes it, and the body may
    lack it.
    """

    proves: Proved
    explain: Callable[[Body], Iterable[Block]]
    highlight: Callable[[Body], Highlight]
    certify: Callable[[GDAG, Evidence, Deadline], Body | None] | None = None
    search: Callable[[GDAG, Deadline, SearchOptions], Body | None] | None = None
    conclude: Callable[[Body, GDAG], Iterable[Block]] = lambda *_: ()
    proposes: bool = False
    gives_witness: bool = True
    extreme: bool = False


@cache
def kind_named(name: str) -> Kind[Any]:
    """Return the `KIND` of the module in `kinds/` that has this name."""
    module = module_named(_KINDS, name)
    if module is None:
        raise BugError(f"there is no kind of certificate called {name!r}")
    kind: Kind[Any] = module.KIND
    return kind


def rule_kinds() -> list[str]:
    """Return the names of the kinds that a rule file's header may give as its `certificate`."""
    return [name for name in module_names(_KINDS) if kind_named(name).certify]
