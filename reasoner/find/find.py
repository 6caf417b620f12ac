"""Search for graphs with given properties, up to isomorphism and smallest first.

>>> find(nodes=4, verdict="interesting").graphs
(gdag.parse('U1 [latent]; A -> B; B -> C; U1 -> B; U1 -> C'),)
"""

import os
from collections.abc import Iterable, Sequence

from gdag.asp.children import in_child
from gdag.asp.criterion import Criterion
from gdag.deadline import Deadline, OutOfTime
from gdag.dsl.diagram import Diagram, Edge
from gdag.dsl.names import check_name, in_order, listed
from gdag.errors import InputError, LimitError, Place, RuleError
from gdag.files import StrPath
from gdag.reasoner.find.requirements import (
    Requirements,
    Stated,
    independences_of,
    read_edges,
    read_statements,
)
from gdag.reasoner.find.result import Found, Match
from gdag.reasoner.find.search import Hit, search
from gdag.reasoner.find.spaces import GraphSpace, Neighbourhood
from gdag.reasoner.structure.graph import Graph, GraphLike, as_graph
from gdag.reasoner.user_rules.answers import Stop
from gdag.reasoner.user_rules.blame import blaming, suspect
from gdag.reasoner.user_rules.catalogue import built_in
from gdag.reasoner.user_rules.load import UserCriterion, given_rules, load_criterion, load_rules
from gdag.reasoner.user_rules.rules import Rules

FIND_TIMEOUT = 120.0
DEFAULT_LIMIT = 1_000
DEFAULT_OBSERVED = 4

MAX_OBSERVED = 6
MAX_NODES = 7
MAX_NEAR = 20
MAX_EXACT = 8

_VERDICTS = ("interesting", "uninteresting", "unknown")


def find(
    *,
    nodes: int | None = None,
    observed: int | Sequence[str] | None = None,
    latent: int | None = None,
    near: GraphLike | None = None,
    size: int | None = None,
    edges: str | Iterable[str | Edge] = (),
    no_edges: str | Iterable[str | Edge] = (),
    independent: Stated | Iterable[Stated] = (),
    dependent: Stated | Iterable[Stated] = (),
    exactly: bool = False,
    like: GraphLike | None = None,
    verdict: str | None = None,
    fires: StrPath | Iterable[StrPath] = (),
    silent: StrPath | Iterable[StrPath] = (),
    rules: StrPath | None = None,
    text: str | None = None,
    limit: int = DEFAULT_LIMIT,
    timeout: float = FIND_TIMEOUT,
) -> Found:
    """Return the graphs that meet every condition. The arguments are those of docs/find.md.

    The search is among GDAGs of up to `nodes` nodes, or the graphs fewest edits from `near`,
    or else mDAGs. `observed` is the most observed nodes, or the names of all of them.
    """
    near = None if near is None else as_graph(near)
    like = None if like is None else as_graph(like)
    deadline = Deadline(timeout)
    counts: dict[str, object] = {"nodes": nodes, "latent": latent, "size": size, "limit": limit}
    if not isinstance(observed, Iterable):
        counts["observed"] = observed
    for flag, number in counts.items():
        if number is not None and (type(number) is not int or not 0 <= number < 2**31):
            raise InputError(f"--{flag} must be a whole number, 0 or more, not {number}")
    if verdict not in (None, *_VERDICTS):
        raise InputError(f"the verdict must be {listed(_VERDICTS, ' or ')}, not {verdict}")
    if near is not None and (nodes, observed, latent) != (None, None, None):
        raise InputError("--near keeps the graph's nodes; drop --nodes, --observed and --latent")
    statements = read_statements(independent)
    if like is not None:
        if statements or observed is not None:
            raise InputError("--like sets the observed nodes and the independences by itself")
        _require_at_most(MAX_EXACT, len(like.observed), "observed nodes with --like")
        statements, observed = independences_of(like), like.observed
    required = Requirements(
        read_edges(edges),
        read_edges(no_edges),
        statements,
        read_statements(dependent),
        exactly or like is not None,
        verdict,
        _criteria(fires),
        _criteria(silent),
        _constraints(rules, text),
    )
    if near is not None:
        required = Requirements(verdict="uninteresting") if required == Requirements() else required
        levels, scope = _around(near, required, like), "the edits of this graph"
    else:
        levels, scope = _by_size(nodes, observed, latent, required)
    hits, stopped = _search(levels, required, limit, size, deadline)
    matches = sorted((_match(hit, near) for hit in hits), key=lambda m: _order(m, nodes, near))
    note = suspect(required.rules) if required.rules and stopped == "timeout" and not hits else ""
    return Found(tuple(matches), scope, stopped, near is not None, note)


def _search(
    levels: Sequence[Sequence[GraphSpace]],
    required: Requirements,
    limit: int,
    size: int | None,
    deadline: Deadline,
) -> tuple[list[Hit], Stop]:
    own = [c.rules for c in (*required.fires, *required.silent) if isinstance(c, UserCriterion)]
    hits: list[Hit] = []
    with blaming(required.rules or next(iter(own), None)):
        for spaces in levels:
            wanted = limit and limit - len(hits)
            try:
                more, stopped = in_child(search, spaces, required, wanted, size, deadline=deadline)
            except OutOfTime:
                return hits, "timeout"
            hits += more
            if stopped:
                return hits, stopped
    return hits, None


def _by_size(
    nodes: int | None,
    observed: int | Sequence[str] | None,
    latent: int | None,
    required: Requirements,
) -> tuple[list[list[GraphSpace]], str]:
    """Return the spaces to search, in groups that grow, and their description."""
    named = required.names
    if observed is not None and not isinstance(observed, int):
        given = [observed] if isinstance(observed, str) else list(observed)
        for name in given:
            check_name(name)
        _require_among(given, named)
        named = in_order(given)
        observed = len(named)
    if required.exactly and (not named or observed not in (None, len(named))):
        raise InputError("--exactly needs every observed node by name, as in --observed A,B,C")
    if observed is None and (nodes is None or required.exactly):
        observed = len(named) or DEFAULT_OBSERVED
    most = min(bound for bound in (observed, nodes) if bound is not None)
    if most < len(named):
        raise InputError(f"{listed(named)} are {len(named)} nodes, and the search allows {most}")
    plural = f"up to {most} observed nodes" if most > len(named) or not most else listed(named)
    capped = "" if latent is None else f", with at most {latent} latent"
    if nodes is None:
        _require_at_most(MAX_OBSERVED, most, "observed nodes")
        sizes = range(max(1, len(named)), most + 1)
        levels = [[GraphSpace("find/mdags", named, n, latent)] for n in sizes]
        return levels, f"the mDAGs on {plural}{capped}"
    _require_at_most(MAX_NODES, nodes, "nodes")
    levels = [
        [
            GraphSpace("find/gdags", named, n - hidden, hidden)
            for hidden in range(n + 1)
            if len(named) <= n - hidden <= most and (latent is None or hidden <= latent)
        ]
        for n in range(1, nodes + 1)
    ]
    among = f" on {plural}" if most < nodes else ""
    return levels, f"the GDAGs of up to {nodes} nodes{among}{capped}"


def _around(graph: Diagram, required: Requirements, like: Diagram | None) -> list[list[GraphSpace]]:
    dag = graph.dag
    dag.refuse_selection("find")
    _require_at_most(MAX_NEAR, dag.n_written, "nodes with --near")
    _require_among(graph.nodes, required.names)
    if required.exactly:
        _require_at_most(MAX_EXACT, dag.n_observed, "observed nodes with --exactly")
        _require_among(graph.observed, [v for s in required.independent for p in s for v in p])
    if like is not None and like.observed != graph.observed:
        raise InputError("--like and --near need graphs with the same observed nodes")
    arrows, bidirected = (
        tuple((a, b) for a, mark, b in graph.edges if mark == kind) for kind in ("->", "<->")
    )
    named = dag.names[: dag.n_written]
    return [[Neighbourhood("find/near", named, dag.n_observed, None, arrows, bidirected)]]


def _require_among(nodes: Iterable[str], mentioned: Iterable[str]) -> None:
    dag = Diagram(nodes).dag
    for name in mentioned:
        dag.number(name)


def _require_at_most(most: int, number: int, what: str) -> None:
    if number > most:
        raise LimitError(f"find takes up to {most} {what}, not {number}")


def _criteria(names: StrPath | Iterable[StrPath]) -> tuple[Criterion, ...]:
    each = [names] if isinstance(names, str | os.PathLike) else names
    return tuple(built_in(name) or load_criterion(name) for name in each)


def _constraints(path: StrPath | None, text: str | None) -> Rules | None:
    if path is None and text is None:
        return None
    rules = load_rules(given_rules(path, text), "search")
    rules.require_nodes([m.name for m in rules.mentions if m.name is not None])
    for mention in rules.mentions:
        check_name(mention.name, mention.place)
    if rules.optimizes:
        raise RuleError("find orders graphs by size, and cannot #minimize", Place(rules.file.path))
    if "applies/0" in rules.derives and "applies/0" not in rules.reads:
        raise RuleError("this is a criterion; pass it to --fires", rules.derives["applies/0"])
    return rules


def _match(hit: Hit, near: Diagram | None) -> Match:
    dag = hit.dag
    if near is None:
        return Match(Graph.from_dag(dag), hit.verdict, hit.criterion)
    names, written = dag.names, dag.n_written
    edges = [(names[u], "->", names[v]) for u, v in dag.edges if u < written]
    for u in range(written, len(names)):
        a, b = (names[v] for parent, v in dag.edges if parent == u)
        edges.append((a, "<->", b))
    graph = Graph(near.nodes, edges, latent=near.latent, node_attributes=near.node_attributes)
    removed = tuple(edge for edge in near.edges if edge not in graph.edges)
    added = tuple(edge for edge in graph.edges if edge not in near.edges)
    return Match(graph, hit.verdict, hit.criterion, removed, added)


def _order(match: Match, nodes: int | None, near: Diagram | None) -> tuple[object, ...]:
    graph = match.graph
    if near is not None:
        return len(match.added), match.removed, match.added
    first = len(graph.observed if nodes is None else graph.nodes)
    return first, len(graph.edges), len(graph.latent), graph.edges
