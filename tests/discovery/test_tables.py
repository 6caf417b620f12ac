from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from gdag import InputError, LimitError
from gdag.dsl import delimited
from gdag.dsl.matrices import read_matrix
from gdag.dsl.tables import RawTable, read_batches

CLEAN = {"A": ["x", "y", "x"], "B": ["0.5", "1.25", "2"], "p": ["1/4", "1/4", "1/2"]}


def read_table(source, known=()):
    batches = list(read_batches(source, known))
    columns = {name: [c for b in batches for c in b.text(name)] for name in batches[0].names}
    return RawTable(columns, batches[0].file, [line for b in batches for line in b.lines or ()])


def cells(table):
    return {name: [cell or None for cell in table.text(name)] for name in table.names}


@pytest.mark.parametrize(
    "text",
    [
        "A,B,p\nx,0.5,1/4\ny,1.25,1/4\nx,2,1/2",
        "\ufeffA\tB\tp\r\nx\t0.5\t1/4\r\ny\t1.25\t1/4\r\nx\t2\t1/2\r\n",
        "sep=;\rA;B;p\rx;0,5;1/4\ry;1,25;1/4\rx;2;1/2\r;;\r",
        " A   B    p\n x  0,5  1/4\n\n y 1,25  1/4\n x    2  1/2\n",
        "My data table\n\nA B p\nx 0.5 1/4\ny 1.25 1/4\nx 2 1/2\n",
        "Study,,\nA , B , p ,\nx, 0.5, 1/4,\n  \ny, 1.25, 1/4,\nx, 2, 1/2,\n",
        "Export\nBy,me\nOn,Monday\n\nA,B,p\nx,0.5,1/4\ny,1.25,1/4\nx,2,1/2",
        '"A","B","p"\n"x","0,5","1/4"\n"y", "1,25" ,"1/4"\n"x","2","1/2"',
        ",A,B,p\n0,x,0.5,1/4\n1,y,1.25,1/4\n2,x,2,1/2",
        '"A" "B" "p"\n"1" "x" 0.5 1/4\n"2" "y" 1.25 1/4\n"3" "x" 2 1/2',
        "# A,B,p\nx,0.5,1/4\n# a note\ny,1.25,1/4\nx,2,1/2",
        "# one, two, three\nA,B,p\nx,0.5,1/4\ny,1.25,1/4\nx,2,1/2",
        "```csv\n# a note, with a comma\nA,B,p\nx,0.5,1/4\ny,1.25,1/4\nx,2,1/2\n```",
    ],
)
def test_every_way_of_saving_gives_the_same_cells(file, text):
    assert cells(read_table(file(text))) == CLEAN


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        ("A,B\n1,2\n\n3\n4,5", 4, "1 cell"),
        ("A,B\n1,2\n3,4,5\n4,5", 3, "3 cells"),
        ("A,B\n0,2,1\n0,4,5\n1,5,1", 2, "3 cells"),
        ("A,B,A\n1,2,3", 1, "2 columns"),
        ("A,,C\n1,2,3", 1, "column 2"),
        (",B\n1,2\n1,3", 1, "column 1"),
        ("1.5,2\n3,4", 1, "column names"),
        ("0,1\n1,1\n0,0", 1, "column names"),
        ("A,B\n", 1, "no rows"),
        ("A;B\n1;1,000\n2;5", 2, "1,000"),
        ("A,B\nx,1\ny,2\nTotal,3", 4, "Total"),
        ('A,B\n"x,1\ny,2\n', 2, "quotation"),
    ],
)
def test_a_faulty_table_is_refused_at_its_line(file, text, line, word):
    with pytest.raises(InputError, match=word) as caught:
        read_table(file(text))
    assert caught.value.place.line == line


def test_lines_are_counted_across_batches_and_quoted_line_breaks(file, monkeypatch):
    monkeypatch.setattr(delimited, "_BATCH", 50)
    table = read_table(file("A,B\n" + "".join(f'{i},"x\n""y"""\n\n' for i in range(40))))
    assert cells(table) == {"A": [str(i) for i in range(40)], "B": ['x\n"y"'] * 40}
    assert [table.place(i).line for i in range(40)] == list(range(2, 122, 3))


@pytest.mark.parametrize("other", ["cafe\u0301", "café.", "\uff43\uff41\uff46é"])
def test_a_second_spelling_is_the_same_value(file, other):
    values = ["café", other, "etc.", "x²", "x2"]
    expected = {"A": ["café", "café", "etc.", "x²", "x2"]}
    assert cells(read_table(file("\n".join(["A", *values])))) == expected
    assert cells(read_table({"A": values})) == expected


@pytest.mark.parametrize("read", [read_table, read_matrix])
def test_a_row_past_the_limit_is_refused_at_its_line(file, read):
    with pytest.raises(LimitError, match="50,000 cells") as caught:
        read(file("a,b\n1" + "," * 100_000 + "2"))
    assert caught.value.place.line == 2


def test_known_names_may_be_numbers(file):
    assert read_table(file("1,0\n0,1\n1,0"), known=["0", "1"]).names == ("1", "0")


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_frames_keep_their_missing_values(make):
    table = read_table(make({"A": ["x", None, " y"], "B": [0.25, float("nan"), 2.5]}))
    assert cells(table) == {"A": ["x", None, "y"], "B": ["0.25", None, "2.5"]}


def test_a_list_may_hold_any_librarys_missing_value():
    table = read_table({"A": [1, None, np.nan, pd.NA, pd.NaT, "None"]})
    assert cells(table) == {"A": ["1", None, None, None, None, "None"]}


def test_fractions_and_nullable_columns_stay_exact():
    frame = pd.DataFrame({"p": [Fraction(1, 3), 1], "n": pd.array([1, None], dtype="Int64")})
    assert cells(read_table(frame)) == {"p": ["1/3", "1"], "n": ["1", None]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0 1 0\n0 0 1\n0 0 0", "123"),
        ("a,b,c\n0,1,0\n0,0,1\n0,0,0", "abc"),
        ("a,0,1,0\nb,0,0,1\nc,0,0,0", "abc"),
        ("Title\n;a;b;c\na;0;1;0\nb;0;0;1\nc;0;0;0", "abc"),
        ("node,c,b,a\na,0,1,0\nb,1,0,0\nc,0,0,0", "abc"),
        ("  a b c\na 0 1 0\nb 0 0 1\nc 0 0 0", "abc"),
        (",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0", "012"),
        ("0,1,2\n0,1,0\n0,0,1\n0,0,0", "012"),
        (",A,B,C\na,0,1,0\nb,0,0,1\nc,0,0,0", "ABC"),
        ("c,b,a,\n0,1,0,a\n1,0,0,b\n0,0,0,c", "abc"),
        (",a,b,c,Remarks\na,0,1,0,seen\nb,0,0,1,\nc,0,0,0,seen", "abc"),
    ],
)
def test_a_matrix_may_have_names_on_either_side(file, text, names):
    matrix = read_matrix(file(text))
    assert matrix.names == tuple(names)
    assert list(zip(*cells(matrix).values(), strict=True)) == [
        tuple("010"),
        tuple("001"),
        tuple("000"),
    ]


def test_a_matrix_may_be_an_array_or_a_frame():
    rows = [[0, 1], [0, 0]]
    assert cells(read_matrix(rows)) == cells(read_matrix(np.array(rows)))
    frame = pd.DataFrame(rows, index=["a", "b"], columns=["b", "a"])
    assert cells(read_matrix(frame)) == {"a": ["1", "0"], "b": ["0", "0"]}


@pytest.mark.parametrize("text", ["0,1,0,0\n1,0,0,0", ",a,b\na,0,1\nc,1,0", "a,b"])
def test_a_matrix_must_be_square_with_matching_names(file, text):
    with pytest.raises(InputError, match=r"square|no column"):
        read_matrix(file(text))
