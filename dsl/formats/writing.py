"""Write a graph in another format, and say what that format cannot hold."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, Self

from gdag.dsl.diagram import Diagram
from gdag.dsl.spec import Spec
from gdag.dsl.writer import write_spec
from gdag.errors import InputError, suggestion

FORMATS = ("gdag", "dagitty", "dot", "tetrad")

Writer = Callable[[Diagram], tuple[str, list[str]]]
"""Each format's `write`, which returns the text and a sentence for each loss."""


class Conversion(str):
    """The text of a converted graph. `losses` has a sentence for each thing that it lacks."""

    losses: tuple[str, ...]

    def __new__(cls, text: str, losses: Iterable[str] = ()) -> Self:
        conversion = super().__new__(cls, text)
        conversion.losses = tuple(losses)
        return conversion

    @property
    def text(self) -> str:
        """The text as a plain string."""
        return str(self)

    def to_json(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return {"text": self.text, "losses": list(self.losses)}


def convert(graph: Diagram | Spec, to: str = "gdag") -> Conversion:
    """Return a graph, or a whole spec, in one of the `FORMATS`.

    >>> from gdag import parse
    >>> print(convert(parse("latent U; U -> A"), "dagitty"), end="")
    dag {
    U [latent]
    U -> A
    }
    >>> convert(parse("A [exposure]; A -> B"), "tetrad").losses
    ("Tetrad's text has no attributes, so these are left out: exposure",)
    """
    spec, to = graph if isinstance(graph, Spec) else Spec(graph), str(to).lower()
    if to not in FORMATS:
        hint = suggestion(to, FORMATS) or f"; the formats are {', '.join(FORMATS)}"
        raise InputError(f"there is no format {to}{hint}")
    losses = [f"only the graph is read, so {part} are left out" for part in spec.unread]
    if to == "gdag":
        return Conversion(write_spec(spec), losses)
    if spec.questions:
        losses.append(f"{to} has no queries or expectations, so they are left out")
    if spec.distribution:
        losses.append(f"{to} has no distributions, so the spec's is left out")
    write: Writer = import_module(f"{__package__}.{to}").write
    text, more = write(spec.graph)
    return Conversion(text, losses + more)
