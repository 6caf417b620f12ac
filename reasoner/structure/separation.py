"""d-separation and e-separation.

X and Y are d-separated by Z when every path between them is blocked: by a non-collider in
Z, or by a collider with no descendant in Z. e-separation deletes some nodes first.

>>> from gdag import parse
>>> separated(parse("A <-> B <-> C; B -> D"), "A _||_ C | D").path
('A', 'B', 'C')
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from gdag.deadline import NEVER, Deadline
from gdag.dsl.dag import GDAG
from gdag.dsl.diagram import Diagram, Edge
from gdag.dsl.names import listed, spell
from gdag.dsl.parser import parse_independence
from gdag.dsl.spec import Independence
from gdag.reasoner.core.result import Json, Result
from gdag.reasoner.display.blocks import Block, Heading, Highlight, Lines, Picture
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.structure.queries import (
    Nodes,
    NumberedQuery,
    Query,
    as_names,
    numbered,
    numbered_columns,
)
from gdag.reasoner.structure.walks import (
    ENOUGH_QUERIES,
    Walks,
    ground_together,
    grounding,
    open_walks,
    run_rules,
)


@dataclass(frozen=True)
class Separation(Result):
    """Whether a statement holds. If not, `path` is an open path and `marks` its edges.

    `below_deleted` holds the given and selected nodes that descend from a deleted one, and
    `adjusted_not_given` those that the graph marks as adjusted and the statement leaves out.
    """

    graph: Diagram
    statement: Independence
    separated: bool
    path: tuple[str, ...] | None = None
    marks: tuple[str, ...] = ()
    below_deleted: tuple[str, ...] = ()
    adjusted_not_given: tuple[str, ...] = ()

    @property
    def path_text(self) -> str:
        """The open path with its arrows, as in "A -> B <- C"."""
        steps = zip(self.path or (), [*self.marks, ""], strict=False)
        return " ".join(f"{spell(name)} {mark}" for name, mark in steps).strip()

    @property
    def highlight(self) -> Highlight:
        """The statement's nodes and the open path, for a picture."""
        steps = zip(pairwise(self.path or ()), self.marks, strict=True)
        edges = [Edge(b, "->", a) if mark == "<-" else Edge(a, mark, b) for (a, b), mark in steps]
        x, y, given, deleted = self.statement
        return Highlight((*x, *y), given, deleted, edges)

    def to_json(self) -> Json:
        sets = {role: list(names) for role, names in self.statement._asdict().items()}
        path = {"path": list(self.path), "marks": list(self.marks)} if self.path else {"path": None}
        return {
            "separated": self.separated,
            **sets,
            **path,
            "below_deleted": list(self.below_deleted),
            "adjusted_not_given": list(self.adjusted_not_given),
        }

    def blocks(self) -> Iterator[Block]:
        if self.separated:
            yield Heading(f"separated: {self.statement}")
        else:
            yield Heading(f"connected: {self.statement} does not hold")
            yield Lines([f"Open path: {self.path_text}"])
        if self.graph.selected:
            yield f"The selection on {listed(sorted(self.graph.selected))} is conditioned on."
        if names := self.adjusted_not_given:
            yield (
                f"The graph marks {listed(names)} as adjusted, but that was not given here. "
                "To condition on a node, write it after the |."
            )
        if names := self.below_deleted:
            verb = "descends" if len(names) == 1 else "descend"
            yield (
                f"{listed(names)}, on which this conditions, {verb} from a deleted node. So the "
                "answer is about the graph after the deletion only: Evans's e-separation "
                "inequality does not follow from it."
            )
        yield Picture(self.graph, self.highlight)

    def __bool__(self) -> bool:
        return self.separated


def separated(
    graph: GraphLike, x: Nodes, y: Nodes | None = None, given: Nodes = (), deleted: Nodes = ()
) -> Separation:
    """Answer one query, with an open path if there is one.

    Give the sets, or in place of `x` a whole statement such as "X, W _||_ Y | Z".
    """
    graph = as_graph(graph)
    if y is None and isinstance(x, str):
        x, y, more_given, more_deleted = parse_independence(x)
        given = [*more_given, *as_names(given)]
        deleted = [*more_deleted, *as_names(deleted)]
    query = numbered(graph.separation_dag, (x, y or (), given, deleted))
    return separation(graph, query, NEVER)


def separation(graph: Diagram, query: NumberedQuery, deadline: Deadline) -> Separation:
    """Answer one numbered query, or raise `OutOfTime`."""
    dag = graph.separation_dag
    statement, below = Independence(*map(dag.named, query)), tuple[str, ...]()
    if query.deleted and (query.given or dag.selected):
        atoms = run_rules("below_deleted", dag, [query], deadline)
        below = dag.named(z for (z,) in atoms["affected"])
    notes = below, adjusted_not_given(graph.flagged("adjusted"), dag, query)
    walks = open_walks(dag, query, deadline)
    if walks is None:
        return Separation(graph, statement, True, None, (), *notes)
    path = _open_path(dag, query, walks)
    # The latent node of a <-> edge is shown as that edge.
    marks = [
        "<->" if v >= dag.n_written else "->" if u in dag.parents[v] else "<-"
        for u, v in pairwise(path)
        if u < dag.n_written
    ]
    names = tuple(dag.names[v] for v in path if v < dag.n_written)
    return Separation(graph, statement, False, names, tuple(marks), *notes)


def separated_many(graph: GraphLike, queries: Iterable[Query]) -> list[bool]:
    """Return whether each `(x, y, given)` or `(x, y, given, deleted)` query separates."""
    dag, rest = as_graph(graph).separation_dag, iter(queries)
    batch = list(islice(rest, ENOUGH_QUERIES))
    ground = grounding(dag, len(batch))
    if ground is None:
        return ground_together(dag, [numbered(dag, query) for query in batch], NEVER)
    answers, rest = [], chain(batch, rest)
    while batch := list(islice(rest, ground.rules.width)):
        answers += ground.separated(numbered_columns(dag, batch), len(batch))
    return answers


def adjusted_not_given(adjusted: Iterable[str], dag: GDAG, query: NumberedQuery) -> tuple[str, ...]:
    """Return those of the adjusted nodes that a query leaves out."""
    named = set(dag.selected).union(*query)
    return tuple(name for name in adjusted if dag.index[name] not in named)


def _open_path(dag: GDAG, query: NumberedQuery, walks: Walks) -> list[int]:
    """Trace a shortest walk back through the states that the rules reached, without loops."""
    held, (rises, enters) = {*query.given, *dag.selected}, walks

    def leaving(v: int) -> list[tuple[int, bool]]:
        ways = ((True, rises), (False, enters))
        return [(v, rising) for rising, reached in ways if v in reached and v not in held]

    states = [state for y in sorted(query.y) for state in leaving(y)]
    after: dict[tuple[int, bool], tuple[int, bool] | None] = dict.fromkeys(states)
    for state in states:
        v, rising = state
        if v in query.x:
            break
        if not rising:
            before = [earlier for u in dag.parents[v] for earlier in leaving(u)]
        elif v in held:
            before = [(v, False)]
        else:
            before = [(w, True) for w in dag.children[v] if w in rises]
        for earlier in before:
            if earlier not in after:
                after[earlier] = state
                states.append(earlier)
    walk: list[int] = []
    step: tuple[int, bool] | None = state
    while step:
        walk.append(step[0])
        step = after[step]
    # Jumping to each node's last visit turns an open walk into an open path.
    last = {v: i for i, v in enumerate(walk)}
    path, i = [], 0
    while i < len(walk):
        path.append(walk[i])
        i = last[walk[i]] + 1
    return path
