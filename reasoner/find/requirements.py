"""What a user asks of a graph in `find`: checked, and turned into facts and rule files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from gdag.asp.criterion import Criterion, criterion_named
from gdag.dsl.diagram import Diagram, Edge
from gdag.dsl.names import in_order, spell
from gdag.dsl.parser import parse_independence
from gdag.dsl.spec import Independence
from gdag.errors import InputError
from gdag.reasoner.core.nodes import members, node_set, subsets
from gdag.reasoner.find.spaces import fact, term
from gdag.reasoner.structure.graph import parse
from gdag.reasoner.structure.queries import NumberedQuery, as_names, numbered
from gdag.reasoner.structure.walks import answer_queries
from gdag.reasoner.user_rules.rules import Rules

Stated = str | Independence


@dataclass(frozen=True)
class Requirements:
    """The conditions of one search. With `exactly`, `independent` and its consequences are all."""

    edges: tuple[Edge, ...] = ()
    no_edges: tuple[Edge, ...] = ()
    independent: tuple[Independence, ...] = ()
    dependent: tuple[Independence, ...] = ()
    exactly: bool = False
    verdict: str | None = None
    fires: tuple[Criterion, ...] = ()
    silent: tuple[Criterion, ...] = ()
    rules: Rules | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The nodes that the conditions mention."""
        found = [name for a, _, b in (*self.edges, *self.no_edges) for name in (a, b)]
        found += [v for each in (*self.independent, *self.dependent) for part in each for v in part]
        if self.rules:
            found += [mention.name for mention in self.rules.mentions if mention.name is not None]
        return in_order(found)

    @property
    def files(self) -> list[str]:
        """The rule files that impose the conditions."""
        needed = {
            "find/edges": self.edges or self.no_edges,
            "find/statements": self.dependent or (self.independent and not self.exactly),
            "find/exactly": self.exactly,
            "find/doubtful": self.verdict in ("interesting", "unknown")
            or criterion_named("hlp") in self.silent,
        }
        return [name for name, wanted in needed.items() if wanted]

    def facts(self, named: Sequence[str]) -> str:
        """Return the conditions for a space whose first nodes are `named`."""
        found = []
        for predicate, edges in (("required", self.edges), ("forbidden", self.no_edges)):
            found += [fact(predicate, *map(term, edge)) for edge in edges]
        statements = [("must_fail", statement) for statement in self.dependent]
        if self.exactly:
            pairs = {pair for each in self.independent for pair in _elementary(each, named)}
            found += [fact("stated", *pair) for pair in sorted(pairs)]
        else:
            statements += [("must_hold", statement) for statement in self.independent]
        for number, (predicate, statement) in enumerate(statements):
            found.append(fact(predicate, number))
            for role, names in zip(
                ("source", "target", "given", "deleted"), statement, strict=True
            ):
                found += [fact(f"inner_{role}", number, term(name)) for name in names]
        return "".join(found)


def read_edges(texts: str | Iterable[str | Edge]) -> tuple[Edge, ...]:
    """Return the edges in texts such as "A -> B <-> C"."""
    found: list[Edge] = []
    for text in as_names(texts):  # type: ignore[arg-type]
        graph = parse(str(text), cycles=True)
        plain = not (graph.latent or graph.selected)
        if not (graph.edges and plain and all(e.mark in ("->", "<->", "--") for e in graph.edges)):
            raise InputError(f'{text} is not an edge such as "A -> B", "A <-> B" or "A -- B"')
        found += graph.edges
    return tuple(found)


def read_statements(statements: Stated | Iterable[Stated]) -> tuple[Independence, ...]:
    """Return statements such as "X _||_ Y | Z", each on sets that do not meet."""
    listed = [statements] if isinstance(statements, str | Independence) else statements
    found = []
    for each in listed:
        statement = parse_independence(each) if isinstance(each, str) else each
        dag = Diagram(name for part in statement for name in as_names(part)).dag
        found.append(Independence(*map(dag.named, numbered(dag, statement))))
    return tuple(found)


def independences_of(graph: Diagram) -> tuple[Independence, ...]:
    """Return every observed d-separation of two nodes."""
    dag = graph.dag
    queries = [
        NumberedQuery([x], [y], members(given))
        for x, y in combinations(dag.observed, 2)
        for given in subsets(node_set(dag.observed) - node_set((x, y)))
    ]
    answers = zip(queries, answer_queries(dag, queries), strict=True)
    return tuple(Independence(*map(dag.named, query)) for query, holds in answers if holds)


def _elementary(statement: Independence, named: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the statements on two nodes, from which composition gives the whole one back."""
    if statement.deleted:
        name = spell(statement.deleted[0])
        raise InputError(f"--exactly lists d-separations, so a statement cannot delete {name}")
    given = node_set(map(named.index, statement.given))
    for x, y in product(statement.x, statement.y):
        yield named.index(x), named.index(y), given
