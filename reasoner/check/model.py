"""The finding of a classical model, and how it is told."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import TYPE_CHECKING

from gdag.dsl.names import counted, listed, spell
from gdag.dsl.values import Value, spell_setting
from gdag.reasoner.check.method import Finding, Task
from gdag.reasoner.core.result import Json
from gdag.reasoner.display.blocks import Block, Table

if TYPE_CHECKING:
    from gdag.reasoner.linear.model import ModelJson

_MAX_SHOWN, _MAX_COLUMNS = 100, 8


@dataclass(frozen=True)
class Modelled(Finding):
    """A classical model that gives the table, or lies within its rounding."""

    proves = True
    model: "ModelJson"
    rounded: bool

    def certificate(self) -> Json:
        return {"kind": "model", "model": self.model}

    def keys(self) -> Json:
        return {"model": self.model}

    def blocks(self) -> Iterator[Block]:
        sources, nodes = self.model["sources"], self.model["nodes"]
        gives = "every probability to within that rounding" if self.rounded else "the table exactly"
        causes = [f"{listed(s['nodes'])} takes {counted(len(s['p']), 'value')}" for s in sources]
        sizes = f" The hidden cause of {', and that of '.join(causes)}." if causes else ""
        yield f"A classical model gives {gives}.{sizes}"
        size = sum(len(row) for node in nodes.values() for row in node["responses"])
        if size > _MAX_SHOWN:
            yield f"The nodes have {size:,} responses; --json prints them all, in fractions."
            return
        yield "Each node responds as follows. Where it is random, probabilities are in brackets."
        listed_beside = set[str]()
        for s in range(len(sources)):
            own = [name for name, node in nodes.items() if node["sources"] == [s]]
            if sum(len(nodes[name]["responses"]) for name in own) > _MAX_COLUMNS:
                own = []
            listed_beside.update(own)
            yield self._source_table(s, own)
        yield from (self._node_table(name) for name in nodes if name not in listed_beside)

    def _cause(self, s: int) -> str:
        return f"cause of {','.join(map(spell, self.model['sources'][s]['nodes']))}"

    def _settings(self, name: str) -> list[tuple[Value, ...]]:
        nodes = self.model["nodes"]
        return list(product(*(nodes[parent]["values"] for parent in nodes[name]["parents"])))

    def _source_table(self, s: int, own: list[str]) -> Table:
        """Return a source's values, with the responses of the nodes that read only it."""
        chances = self.model["sources"][s]["p"]
        columns = [
            (self._cause(s), list(map(str, range(len(chances))))),
            ("p", list(map(_short, chances))),
        ]
        for name in own:
            node = self.model["nodes"][name]
            for values, row in zip(self._settings(name), node["responses"], strict=True):
                given = ",".join(spell_setting(tuple(zip(node["parents"], values, strict=True))))
                title = f"{spell(name)} if {given}" if given else spell(name)
                columns.append((title, [_response(node["values"], r) for r in row]))
        return Table(
            [title for title, _ in columns], list(zip(*(c for _, c in columns), strict=True))
        )

    def _node_table(self, name: str) -> Table:
        node = self.model["nodes"][name]
        worlds = list(
            product(*(range(len(self.model["sources"][s]["p"])) for s in node["sources"]))
        )
        rows = [
            [*setting, *world, _response(node["values"], response)]
            for setting, row in zip(self._settings(name), node["responses"], strict=True)
            for world, response in zip(worlds, row, strict=True)
        ]
        return Table(
            [*map(spell, node["parents"]), *map(self._cause, node["sources"]), spell(name)], rows
        )


def whole_model(task: Task) -> Iterator[Finding]:
    """Yield the model of the graph, once the districts' models make one."""
    if True in task.possible and (model := task.districts.model()):
        yield Modelled(model, task.table.kind == "rounded")


def _response(values: list[Value], response: Value | list[str]) -> str:
    if not isinstance(response, list):
        return str(response)
    pairs = zip(values, response, strict=True)
    return ", ".join(f"{value} ({_short(p)})" for value, p in pairs if p != "0")


def _short(fraction: str) -> str:
    """Return a short fraction as it is, and a long one as a decimal."""
    top, _, bottom = fraction.partition("/")
    return fraction if len(bottom) <= 3 else f"{float(Decimal(top) / Decimal(bottom)):.4g}"
