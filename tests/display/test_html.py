from html.parser import HTMLParser

import pytest

import gdag
from gdag import Graph, load, parse
from gdag.reasoner.display.blocks import Heading, Lines, Picture, Table
from gdag.reasoner.display.html import report, to_html

ATTACK = "<script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "block",
    [
        ATTACK,
        Heading(ATTACK),
        Lines([ATTACK]),
        Table([ATTACK], []),
        Table(["A"], [[ATTACK]]),
        Picture(Graph([ATTACK])),
        Picture(Graph([ATTACK, *(f"X{i}" for i in range(200))])),
    ],
)
def test_users_text_stays_text(block):
    page = Page(to_html([block]))
    assert "script" not in page.tags
    assert ATTACK in page.text


def test_graphs_and_answers_show_as_pictures_in_a_notebook():
    pytest.importorskip("pygraphviz")
    assert "svg" in Page(load("bell")._repr_html_()).tags
    assert {"svg", "table"} <= set(Page(gdag.classify(load("triangle"))._repr_html_()).tags)


def test_a_notebook_gets_the_start_of_what_is_huge():
    page = Page(to_html([Table(["n"], [[i] for i in range(1000)])]))
    assert page.tags.count("td") == 200
    assert "800 more rows" in page.text
    html = Graph(f"X{i}" for i in range(5000))._repr_html_()
    assert "<svg" not in html
    assert len(html) < 1000


def test_a_report_holds_each_answer_and_needs_no_other_file():
    pytest.importorskip("pygraphviz")
    graphs = [parse(f'"{ATTACK}" -> X -> Y; X <-> Y'), load("sprinkler")]
    text = report([gdag.classify(graph) for graph in graphs], title=ATTACK)
    page = Page(text)
    assert (page.tags.count("svg"), page.tags.count("h2"), page.tags.count("table")) == (2, 2, 1)
    assert page.links == ["#answer-1", "#answer-2"]
    assert "script" not in page.tags
    assert "url(" not in text
    for words in ("uninteresting", "Evans", "X <-> Y"):
        assert words in page.text
