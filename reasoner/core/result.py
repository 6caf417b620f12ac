"""What every answer can do: print itself, display in a notebook, and become JSON."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from gdag.errors import GdagError
from gdag.reasoner.display.blocks import Block
from gdag.reasoner.display.text import to_text

Json = dict[str, Any]

FORMAT = 1
"""The version of the certificate format that answers are written in."""


def data_frame(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Any:
    """Return rows as a pandas DataFrame. gdag needs pandas for nothing else."""
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise GdagError("this needs pandas: pip install pandas") from None
    return pandas.DataFrame(list(rows), columns=list(header))


class Result(ABC):
    """The base of the typed answers. Subclasses are frozen dataclasses."""

    @abstractmethod
    def to_json(self) -> Json:
        """Return what the command prints with `--json`."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]:
        """Return the answer as a person reads it."""

    @property
    def exit_status(self) -> int:
        """The command's exit status: 1 for a failed check, 2 for bad input, else 0."""
        return 0

    def __str__(self) -> str:
        return to_text(self.blocks())

    def __bool__(self) -> bool:
        # "Unknown" must not pass for "no", nor "no" for "yes".
        raise TypeError(
            f"a {type(self).__name__} is neither true nor false; test one of its fields"
        )

    def _repr_html_(self) -> str:
        from gdag.reasoner.display.html import to_html

        return to_html(self.blocks())
