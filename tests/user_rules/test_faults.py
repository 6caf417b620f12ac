"""A faulty, empty or runaway rule file gives a located message."""

import os
import signal

import pytest

import gdag
from gdag.asp import children
from gdag.errors import RuleError

QUERY = "source(cut, X) :- observed(X). "

FAULTS = [
    ("applies :- seperated(cut, 1).", "4:12", "separated/2"),
    ("applies :- edge(X).", "4:12", "edge/2"),
    ("applies :- observed(X)", "4:23", "full stop"),
    ("applies :- not observed(X).", "4:25", "X is unsafe"),
    ("applies :- observed(X), X / 0 > 1.", "4:25", "undefined"),
    ("p(é). applies.", "4:3", "é"),
    ("p(“a”). applies.", "4:3", "curly"),
    ('#show "é" : p(, ). applies.', "4:15", "syntax"),
    ('p("a). applies.', "4:3", "not closed"),
    ("%* applies.", "4:1", "never closed"),
    ("# a comment\napplies.", "4:1", "%"),
    ("p(4294967296). applies.", "4:3", "wrap"),
    ("applies :- X = -2147483647 - 1, X / -1 > 0.", "4:33", "overflows"),
    ("p(" + "f(" * 10_000 + "1" + ")" * 10_001 + ". applies.", "4:", "nested"),
    ("p(" + "1+" * 100_000 + "1). applies.", "4:", "at most"),
    ("edge(X, Y) :- node(X), node(Y). applies.", "4:1", "edge(U,V)"),
    ("{ a; inseparable(X, X) } :- node(X). applies :- a.", "4:6", "inseparable"),
    ("a; latent(X) :- node(X). applies :- a.", "4:4", "latent"),
    ("#count { X : tied(X) : node(X) }. applies.", "4:14", "tied"),
    ("p(1); node(1; 2). applies.", "4:7", "node"),
    ("#external observed(7). [true] applies.", "4:11", "observed"),
    ("-edge(X, X) :- node(X). applies.", "4:1", "edge"),
    ("___up(cut, 1). applies.", "4:1", "underscores"),
    ('#include "other.lp". applies.', "4:1", "#include"),
    ('%* %* *% *% #include "other.lp". applies.', "4:13", "#include"),
    ("#script (python) pass #end. applies.", "4:1", "#script"),
    ("applies. #program later. :- applies.", "4:10", "#program"),
    ("applies :- @f() = 1.", "4:12", "@"),
    ("applies :- &sum { 1 } = 1.", "4:13", "theory"),
    (QUERY + "applies :- node(Y), not connected(cutt, Y).", "4:66", "did you mean cut"),
    ("applies :- node(Y), not connected(cut, Y).", "4:35", "source/2"),
    (QUERY + "gven(cut, X) :- latent(X). applies.", "4:32", "given/2"),
    ("applies :- not edge(x, _).", "4:21", "cannot name a node"),
    ("applies :- node(X), not exposure(X).", "4:25", "ask"),
    ("p(1).", "", "applies"),
    ("", "", "no rules"),
]


@pytest.mark.parametrize(("rules", "place", "cause"), FAULTS, ids=[f[0][:30] for f in FAULTS])
def test_a_fault_in_the_rules_is_located(cli, criterion, rules, place, cause):
    run = cli("classify", "bell", "--rules", criterion(rules))
    assert (run.status, run.out) == (2, "")
    assert f"mine.lp:{place}" in run.err
    assert cause in run.err.splitlines()[0]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ('certificate = "e-seperation"', "e-separation"),
        ('certificate = "hlp"', "uninteresting"),
        ('certificate = "part"', "part"),
        ('fire_on = ["bell"]', "fires_on"),
        ('fires_on = "bell"', "list"),
        ('reads = ["../criteria/hlp"]', "no library"),
        ('attempts = [{ "k --help" = 1 }]', "attempts"),
        ("max_observed = true", "number"),
        ("search = true", "search"),
        ("source = unquoted", "TOML"),
    ],
)
def test_a_fault_in_the_header_is_located(criterion, header, cause):
    with pytest.raises(RuleError, match=rf"mine\.lp:3.*{cause}"):
        gdag.classify(gdag.load("bell"), rules=criterion("applies.", header=header))


@pytest.mark.parametrize("content", [b"", b"applies.", b"applies.\0:- applies.", b"\xff\xfe"])
def test_a_file_that_is_no_criterion_is_named(cli, file, content):
    run = cli("classify", "bell", "--rules", file(content, "odd.lp"))
    assert run.status == 2
    assert "odd.lp" in run.err


def test_a_runaway_criterion_is_refused_at_the_rule_that_grows(cli, criterion):
    path = criterion("p(0). applies :- p(3).\np(X + 1) :- p(X).")
    run = cli("classify", "bell", "--rules", path, "--timeout", 0.5)
    assert run.status == 2
    assert "mine.lp:5:1" in run.err


def test_a_runaway_question_is_unknown_and_not_no():
    result = gdag.ask(gdag.load("bell"), text="p(0).\np(X + 1) :- p(X).", timeout=0.2)
    assert (result.satisfiable, result.complete) == (None, False)
    assert result.note.startswith("<rules>:2:1")


def test_a_criterion_that_outlasts_its_time_leaves_the_built_in_verdict(criterion):
    pigeons = """
        1 { sits(P, H) : H = 1..20 } 1 :- P = 0..20.
        :- sits(P, H), sits(Q, H), P < Q.
        applies.
    """
    result = gdag.classify(gdag.load("sprinkler"), rules=criterion(pigeons), timeout=4)
    assert (result.verdict, result.verified, result.claims) == ("uninteresting", True, ())
    assert result.tried[0].outcome == "out of time"


def test_a_file_as_windows_or_a_web_page_leaves_it_reads_the_same(tutorial, file):
    text = tutorial("corrected.lp").read_text() + '% Λ, “quotes”, #include "x" and no last newline'
    saved = "\ufeff" + text.replace("\n", " \r\n").replace(":- ", ":-\u00a0")
    result = gdag.classify(gdag.load("instrumental"), rules=file(saved, "saved.lp"))
    assert (result.criterion, result.verified) == ("corrected", True)


def test_the_death_of_an_idle_child_is_not_blamed_on_the_rules():
    graph = gdag.parse("A -> B")
    gdag.ask(graph, text="p.")
    gdag.ask(graph, text="p.")
    for sandbox, _ in children._idle:
        if sandbox._child:
            os.kill(sandbox._child.pid, signal.SIGTERM)
    assert gdag.ask(graph, text="#show V : edge(V, _).").answers == (("A",),)


@pytest.mark.parametrize(
    "rules",
    [
        'deleted(q, edge("X", "Y")).',
        "deleted(q, (U, V)) :- edge(U, V).",
        "{ given(q, N + 1) } :- N = #count { V : observed(V) }.",
        'cut_edge(q, "X", node("Y")).',
    ],
)
def test_a_term_that_is_no_node_is_not_ignored(cli, rules):
    run = cli(
        "ask", "instrumental", "-e", 'source(q, "Z"). #show Y : separated(q, Y).', "-e", rules
    )
    assert (run.status, "<rules>:2:" in run.err, "takes a node" in run.err) == (2, True, True)


def test_nor_is_it_in_a_criterion_or_a_search(criterion):
    rules = f"{QUERY} deleted(cut, (U, V)) :- edge(U, V)."
    with pytest.raises(RuleError, match="cut_edge"):
        gdag.classify("bell", rules=criterion(f"{rules} applies :- separated(cut, _)."))
    with pytest.raises(RuleError, match="cut_edge"):
        gdag.find(nodes=3, text=rules)


@pytest.mark.parametrize(
    "rules",
    [
        "{a}. b :- a. #minimize{2000000000,1:a; 2000000000,2:b}.",
        "{a; b; c}. :- #sum{2000000000,1:a; 2000000000,2:b; 2000000000,3:c} > 2000000001.",
    ],
)
def test_weights_that_overflow_get_a_message(cli, rules):
    run = cli("ask", "bell", "-e", rules)
    assert (run.status, "<rules>" in run.err) == (2, True)


@pytest.mark.parametrize(
    "name", ["../private.txt", "{tmp}/private.txt", "link.txt", "private.txt", "-"]
)
def test_an_example_cannot_name_a_file_outside_the_rules_folder(
    cli, criterion, file, tmp_path, monkeypatch, name
):
    private = file("my secret line!", "private.txt")
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "link.txt").symlink_to(private)
    monkeypatch.chdir(tmp_path)
    header = f'fires_on = ["{name.format(tmp=tmp_path)}"]'
    run = cli("rules", "test", criterion("applies.", header=header, name="rules/mine.lp"))
    assert (run.status, "mine.lp:3:" in run.err, "secret" in run.err) == (2, True, False)


def test_a_file_and_text_go_together_and_keep_their_own_places(cli, file):
    path = file("% ends in a comment\nparent(U) :- edge(U, V), child(V). % here", "q.lp")
    more = 'child("Y"). #show U : parent(U), observed(U).'
    assert cli("ask", "instrumental", path, "-e", more, "--json").json["answers"] == [["X"]]
    assert "q.lp:2:26: unknown predicate" in cli("ask", "instrumental", path, "-e", "p.").err
    assert "<rules>:1:7: there is no node" in cli("ask", "bell", path, "-e", 'child("Q").').err
    assert "no rules here" in cli("ask", "bell", file("", "empty.lp"), "-e", "p.").err
    assert "<rules>:1:1: #script" in cli("ask", "bell", path, "-e", "#script").err
    found = gdag.find(
        observed=2, rules=file("linked :- arrow(_, _).", "f.lp"), text=":- not linked."
    )
    assert len(found.graphs) == 2
