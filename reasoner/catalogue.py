"""List the bundled models."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gdag.dsl.names import natural
from gdag.dsl.parser import parse_spec
from gdag.errors import InputError, suggestion
from gdag.files import read_text
from gdag.models import ALIASES, FAMILIES, model_names, model_path
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Table


class BundledModel(NamedTuple):
    """A bundled model, as its file describes it."""

    name: str
    aliases: list[str]
    expected: str
    summary: str
    source: str


@dataclass(frozen=True)
class Models(Result):
    """The bundled models, by name."""

    models: tuple[BundledModel, ...]

    def to_json(self) -> Json:
        return {"models": [model._asdict() for model in self.models]}

    def blocks(self) -> Iterator[Block]:
        rows = [
            (", ".join([m.name, *m.aliases]), m.expected, m.summary)
            for m in self.models
            if _family(m) not in FAMILIES
        ]
        for family, summary in FAMILIES.items():
            members = [m for m in self.models if _family(m) == family]
            expected = " or ".join(sorted({m.expected for m in members}))
            rows.append((f"{members[0].name} to {members[-1].name}", expected, summary))
        yield Table(("name", "expected", "what it is"), rows)
        yield "Use a name wherever a command takes a graph. `gdag models NAME` prints its file."


def list_models() -> Models:
    """Return every bundled model."""
    names = sorted(model_names(), key=natural)
    return Models(tuple(_model(name) for name in names if name not in ALIASES))


def model_text(name: str) -> str:
    """Return a bundled model's file, with its comments."""
    path = model_path(name)
    if path is None:
        raise InputError(f"there is no model called {name}{suggestion(name, model_names())}")
    return read_text(path)


def _family(model: BundledModel) -> str:
    return model.name.rstrip("0123456789")


def _model(name: str) -> BundledModel:
    text = model_text(name)
    summary, source = (line.removeprefix("# ") for line in text.splitlines()[:2])
    subject, expected, _ = parse_spec(text, name).questions[0]
    aliases = [alias for alias, target in ALIASES.items() if target == name]
    claim = str(subject) if expected else f"not {subject}"
    return BundledModel(name, aliases, claim, summary, source.removeprefix("Source: "))
