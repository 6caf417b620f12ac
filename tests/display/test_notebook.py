from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("pygraphviz")


def test_the_notebook_runs_and_reaches_the_papers_results(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "docs/pienaar.ipynb", as_version=4)
    nbclient.NotebookClient(
        notebook, timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [o.get("text") or o.data.get("text/html") or o.data["text/plain"] for o in outputs]
    assert sum("<svg" in text for text in shown) >= 10
    # Pienaar (2017), the end of section 3 and section 4.2.
    assert "[2, 8, 15, 16, 20]" in shown
    assert "{15: True, 16: True, 20: True}" in shown
    whole = "".join(shown)
    assert whole.count("in I True, in C False") == 5
    assert "P̃  and #20: in I False" in whole
    assert "a quantum-classical gap" in whole
    assert "CHSH" in whole
    assert "A classical model gives the table" in whole
    assert "'unknown'" in shown
    assert "valid" in shown[-1]
    assert "invalid" not in shown[-1]
