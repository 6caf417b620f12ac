import random
import shutil
import subprocess
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import pytest

import gdag
from gdag import Graph, InputError, LimitError, draw, load, parse
from gdag.deadline import NEVER
from gdag.dsl.diagram import Edge
from gdag.reasoner.display.blocks import Highlight, Picture
from gdag.reasoner.display.picture import graphviz
from gdag.reasoner.display.picture.curves import cross, samples
from gdag.reasoner.display.picture.figure import figure
from helpers.diagrams import HOSTILE, random_diagram
from helpers.graphs import random_gdag

pytest.importorskip("pygraphviz")

ODD = Graph(edges=[(a, "->", b) for a, b in zip(HOSTILE, [*HOSTILE[1:], "Λ₁ é"], strict=True)])


def elements(drawing, tag):
    return list(ET.fromstring(drawing.data).iter("{http://www.w3.org/2000/svg}" + tag))


def laid_out(graph, **highlight):
    return figure(Picture(graph, Highlight(**highlight)), NEVER)


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def test_observed_nodes_are_triangles_and_latent_nodes_circles():
    drawing = draw(load("bell"))
    corners = sorted(len(shape.get("points").split()) for shape in elements(drawing, "polygon"))
    assert corners == [3] * 4 + [4] * 4  # The others are the four arrowheads.
    assert len(elements(drawing, "circle")) == 1


def test_a_pattern_has_a_ring_for_each_circle_mark():
    drawing = draw(parse("A o-> B o-o C -- D <-> A"))
    assert (len(elements(drawing, "circle")), len(elements(drawing, "polygon"))) == (3, 4 + 3)


@pytest.mark.parametrize("name", ["bell", "triangle", "square", "hlp-15", "hlp-16", "hlp-20"])
def test_the_papers_graphs_are_drawn_without_crossings(name):
    ends = [(stroke.curve[0], stroke.curve[-1]) for stroke in laid_out(load(name)).strokes]
    assert not any(cross(*one, *other) for one, other in combinations(ends, 2))


def test_edges_run_from_tail_to_head_and_over_no_node():
    rng = random.Random(1)
    for _ in range(25):
        drawn = laid_out(random_gdag(rng, rng.randint(2, 7)))
        for (u, _, v), curve, _ in drawn.strokes:
            for w, end in ((u, curve[0]), (v, curve[-1])):
                assert drawn.spots[w].node.covers(end - drawn.spots[w].centre, 4)
            for node, centre, _ in drawn.spots:
                assert not any(node.covers(point - centre, 0) for point in samples(curve, 3))


def test_any_graph_is_drawn_with_all_its_edges():
    rng = random.Random(2)
    for graph in [
        parse("A -> A -> B -> A", cycles=True),
        *(random_diagram(rng) for _ in range(60)),
    ]:
        drawing = draw(graph)
        assert len(elements(drawing, "path")) == len(graph.edges)
        assert draw(graph, format="tikz").text.count("\\draw") == len(graph.edges)
        assert "nan" not in drawing.text


def test_two_edges_between_one_pair_keep_apart():
    one, other = (stroke.curve[1] for stroke in laid_out(parse("A -> B; A <-> B")).strokes)
    assert abs(one - other) > 5


@pytest.mark.parametrize("more", ["", "; C -> D", "; D; E -> F -> A; G"])
def test_pos_is_honoured_with_y_growing_downwards(more):
    spots = laid_out(parse(f'A [pos="0,0"]; B [pos="2,0"]; C [pos="0,1"]; A -> B{more}')).spots
    a, b, c = (spot.centre for spot in spots[:3])
    assert (c - a) / (b - a) == pytest.approx(-0.5j, abs=0.01)
    assert (b - a).real > 0
    assert min(abs(p.centre - q.centre) for p, q in combinations(spots, 2)) > 30


def test_an_absurd_pos_on_an_edge_leaves_it_straight():
    (stroke,) = laid_out(parse('A [pos="0,0"]; B [pos="1,0"]; A -> B [pos="1e99,1e99"]')).strokes
    assert {point.imag for point in stroke.curve} == {0}


def test_a_highlight_marks_nodes_and_adds_missing_edges():
    edges = [Edge("A", "->", "B"), Edge("C", "->", "A")]
    drawn = laid_out(parse("A -> B -> C -> D"), nodes="A", given="B", deleted="D", edges=edges)
    assert [spot.look for spot in drawn.spots] == ["marked", "given", "plain", "deleted"]
    assert [stroke.look for stroke in drawn.strokes] == ["marked", "plain", "deleted", "added"]


def test_the_command_highlights_a_certificate_or_a_path(cli):
    assert "dasharray" not in cli("draw", "instrumental").out
    assert "dasharray" in cli("draw", "instrumental", "--certificate").out
    tikz = cli("draw", "hlp-2", "--query", "B _||_ D | E", "--format", "tikz").out
    assert tikz.count("\\draw[marked link") == 3


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<svg")]
)
def test_the_extension_chooses_the_format(cli, tmp_path, name, start):
    run = cli("draw", "bell", "-o", tmp_path / name)
    assert (run.status, run.err) == (0, "")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_names_stay_text_in_svg():
    assert sorted(text.text for text in elements(draw(ODD), "text")) == sorted(ODD.nodes)


def pdf_text(path):
    needs("pdftotext")
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True).stdout


def test_names_stay_text_in_pdf(tmp_path):
    text = pdf_text(draw(ODD, tmp_path / "odd.pdf").path)
    assert [name for name in ODD.nodes if name not in text] == []


def compiled(document, folder):
    needs("pdflatex")
    (folder / "odd.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "odd.tex"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, done.stdout[-1000:]
    assert b"Missing character" not in (folder / "odd.log").read_bytes()
    return folder / "odd.pdf"


def test_the_tikz_of_accented_and_greek_names_compiles(tmp_path):
    blocks = [range(0xC0, 0x180), range(0x218, 0x21C), range(0x386, 0x3CF), range(0x1EA0, 0x1EFA)]
    letters = "".join(chr(code) for block in blocks for code in block if chr(code).isalpha())
    names = [letters[i : i + 12] for i in range(0, len(letters), 12)]
    graph = Graph([*names, "e\u0301 ἀ ᾷ µ ϕ ϑ x² y₁ ≥"], [(names[0], "->", names[1])])
    compiled(draw(graph, format="tex").text, tmp_path)
    short = draw(parse("latent Λ₁; Λ₁ -> {é ά Ž}"), format="tex").text
    assert "Λ" in pdf_text(compiled(short, tmp_path))


def labelled(label):
    return Graph(["x"], node_attributes={"x": {"label": label}})


@pytest.mark.parametrize(
    ("label", "latex", "pieces"),
    [
        ("X_1", False, ["X", "1"]),
        ("X_{t-1}^2 now", False, ["X", "t-1", "2", " now"]),
        ("blood_pressure", False, ["blood_pressure"]),
        ("$\\alpha$ <b>", False, ["$\\alpha$ <b>"]),
        ("two\\nlines", False, ["two lines"]),
        ("\\N", False, ["x"]),
        ("$\\Lambda_{AB}$", True, ["Λ", "AB"]),
        ("\\bar{x}'", True, ["x\u0304′"]),
        ("dose $\\mathrm{d}_0$", True, ["dose d", "0"]),
    ],
)
def test_a_label_is_shown_with_its_subscripts(label, latex, pieces):
    (text,) = elements(draw(labelled(label), latex=latex), "text")
    assert list(text.itertext()) == pieces


def test_a_name_has_no_subscripts_and_no_mathematics():
    graph = Graph(["X_1", "$x$"])
    assert [text.text for text in elements(draw(graph, latex=True), "text")] == ["$x$", "X_1"]
    assert "$x$" not in draw(graph, format="tikz", latex=True).text


def test_only_on_request_does_a_label_reach_latex(tmp_path):
    graph = labelled("$\\frac{a}{b}$")
    assert "\\frac" not in draw(graph, format="tikz").text
    document = draw(graph, format="tex", latex=True).text
    assert "$\\frac{a}{b}$" in document
    with pytest.raises(InputError, match=r"only LaTeX can set \\frac"):
        draw(graph, latex=True)
    with pytest.raises(InputError, match="not closed"):
        draw(labelled("$x_{1$"), format="tex", latex=True)
    compiled(document, tmp_path)


def test_a_label_with_a_subscript_stays_text_in_pdf(tmp_path):
    assert "<b>&\\G" in pdf_text(draw(labelled("<b>&\\G_1"), tmp_path / "a.pdf").path)


def test_roles_notes_and_the_labels_of_edges_stand_clear_of_the_nodes():
    graph = parse('X [exposure]; Y [outcome]; Z -> X -> Y [label="β"]; X <-> Y')
    drawn = laid_out(graph, notes={"Z": "Alice", "X": "shows x"})
    assert [spot.look for spot in drawn.spots] == ["exposure", "outcome", "plain"]
    captions = [note.label.spans[0].text for note in drawn.notes]
    assert captions == ["exposure, shows x", "outcome", "Alice", "β", "β"]
    for note in drawn.notes:
        for node, centre, _ in drawn.spots:
            assert not any(node.covers(point - centre, 0) for point in note.outline())


@pytest.mark.parametrize("name", ["bell", "triangle", *(f"hlp-{i}" for i in range(13, 22))])
def test_arrowheads_do_not_collide(name):
    heads = [shape.get("points").split() for shape in elements(draw(load(name)), "polygon")]
    middles = [complex(*map(float, head[2].split(","))) for head in heads if len(head) == 4]
    assert min(abs(a - b) for a, b in combinations(middles, 2)) > 5


def test_the_tikz_compiles_and_names_stay_text(tmp_path):
    pattern = parse("X1 o-> λ o-o Y; S [selected]; Y -> S -> Y -> Y; X1 <-> Y", cycles=True)
    others = [gdag.classify(load("instrumental")), pattern]
    pictures = "".join(draw(subject, format="tikz").text for subject in others)
    document = draw(ODD, format="tex").text.replace("\\end{doc", pictures + "\\end{doc")
    text = pdf_text(compiled(document, tmp_path))
    assert [name for name in HOSTILE if name not in text] == ["50%_x"]  # TeX draws _ as a rule.
    assert "50%" in text


def test_threads_draw_the_same_picture():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: draw(load("hlp-16")).data, range(8)))) == 1


def test_the_readmes_picture_is_what_draw_makes():
    kept = ET.parse(Path(__file__).parents[2] / "docs/pictures/instrumental.svg").getroot()
    made = ET.fromstring(draw(parse("latent U; Z -> X -> Y; U -> {X Y}")).data)
    assert [(part.tag, part.text) for part in kept] == [(part.tag, part.text) for part in made]


def test_without_the_extra_there_is_a_hint_on_one_line(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(graphviz, "find_spec", lambda _: None)
    run = cli("draw", "bell", "-o", tmp_path / "bell.svg")
    assert (run.status, run.err.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert "pip install" in run.err
    html = load("hlp-2")._repr_html_()
    assert "A -&gt; D" in html
    assert "pip install" in html


def test_a_large_graph_is_laid_out_in_a_process_that_can_be_stopped():
    graph = Graph(edges=[(f"X{i // 3}", "->", f"X{i + 1}") for i in range(400)])
    assert len(elements(draw(graph), "path")) == 400
    with pytest.raises(LimitError, match="time"):
        draw(graph, timeout=0)
    with pytest.raises(LimitError, match="2,000"):
        draw(Graph(map(str, range(2001))))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"path": "a.jpg"}, "svg, png"),
        ({"path": "picture"}, "no extension"),
        ({"highlight": Highlight(nodes=["a"])}, "did you mean A"),
    ],
)
def test_a_bad_request_is_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        draw(parse("A -> B"), **arguments)
