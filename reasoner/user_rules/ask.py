"""Ask a question of one graph, in rules that read the vocabulary.

>>> from gdag import parse
>>> graph = parse("A -> B -> C; D -> C")
>>> ask(graph, text='#show V : ancestor(V, "C"), not edge(_, V).').answers
(('A', 'D'),)
"""

from gdag.asp.children import in_child
from gdag.deadline import DEFAULT_TIMEOUT, Deadline, OutOfTime
from gdag.dsl.diagram import Diagram
from gdag.dsl.facts import facts
from gdag.errors import InputError, RuleError
from gdag.files import StrPath
from gdag.reasoner.structure.graph import GraphLike, as_graph
from gdag.reasoner.user_rules.answers import enumerate_answers
from gdag.reasoner.user_rules.blame import blaming, suspect
from gdag.reasoner.user_rules.catalogue import example_named
from gdag.reasoner.user_rules.load import given_rules, load_rules
from gdag.reasoner.user_rules.result import Answers
from gdag.reasoner.user_rules.rules import Rules
from gdag.reasoner.user_rules.vocabulary import depends_on

DEFAULT_LIMIT = 1_000


def ask(
    graph: GraphLike,
    rules: StrPath | None = None,
    *,
    text: str | None = None,
    minimal: bool = False,
    limit: int = DEFAULT_LIMIT,
    timeout: float = DEFAULT_TIMEOUT,
) -> Answers:
    """Return the answers of the rules in a file or a bundled example, and in `text`.

    Nodes are strings in them. With `minimal`, leave out each answer that holds another. A `limit`
    of 0 is none.
    """
    graph = as_graph(graph)
    deadline = Deadline(timeout)
    if rules is None and text is None:
        raise InputError("give the rules as a file, as text (-e), or as both")
    if type(limit) is not int or limit < 0:
        raise InputError(f"the limit must be a whole number, or 0 for none, not {limit}")
    if example := example_named(rules):
        graph.dag.refuse_selection(f"the example {rules}")
        checked = load_rules([example, *given_rules(None, text)], "question")
    else:
        checked = load_rules(given_rules(rules, text), "question")
    _require_fit(checked, graph, minimal)
    try:
        with blaming(checked):
            values, answers, stopped = in_child(
                enumerate_answers, checked, facts(graph), minimal, limit, deadline=deadline
            )
    except OutOfTime:
        return Answers((), "timeout", suspect(checked))
    return Answers(tuple(tuple([values[i] for i in answer]) for answer in answers), stopped)


def _require_fit(rules: Rules, graph: Diagram, minimal: bool) -> None:
    rules.require_nodes(graph.dag.names)
    if depends_on(rules.libraries, "projection"):
        graph.dag.refuse_selection("the canonical projection, which these rules use,")
    for role in ("exposure", "outcome"):
        place = rules.reads.get(f"{role}/1")
        if place and f"{role}/1" not in rules.derives and not graph.flagged(role):
            hint = f'mark one there, as in X [{role}], or add the fact {role}("X"). with -e'
            raise RuleError(f"the graph has no {role}: {hint}", place)
    if minimal and rules.optimizes:
        raise InputError("use either --minimal or a #minimize in the rules, not both")
