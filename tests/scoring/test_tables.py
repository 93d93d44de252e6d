import csv
import io
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vot_wrappers.scoring.tables import Column, Row, Table, to_csv, to_latex, to_text

COLUMNS = [Column("name", "Name"), Column("eao", "EAO", 3, better=1), Column("failures", "Failures", 1, better=-1)]


def table_of(*names):
    return Table("t", "Title", COLUMNS, [Row({"name": name, "eao": 0.5}) for name in names])


def test_text_aligns_numbers_and_shows_a_dash_for_none():
    assert to_text(table_of("A")).splitlines()[2:] == [
        "Name    EAO  Failures",
        "----  -----  --------",
        "A     0.500         -",
    ]


def test_only_ranked_rows_can_be_best():
    rows = [
        Row({"name": "A", "eao": 0.3, "failures": 2}),
        Row({"name": "B", "eao": 0.2, "failures": 1}),
        Row({"name": "C", "eao": 0.9, "failures": 0}, ranked=False),
    ]
    latex = to_latex(Table("t", "Title", COLUMNS, rows))
    assert r"A & \textbf{0.300} & 2.0" in latex
    assert r"B & 0.200 & \textbf{1.0}" in latex
    assert "C & 0.900 & 0.0" in latex


@given(st.text(alphabet='=+-@\t,"\n aé1', min_size=1))
def test_any_name_is_one_csv_cell_and_never_a_formula(name):
    _, (cell, eao, failures) = csv.reader(io.StringIO(to_csv(table_of(name))))
    assert cell in (name, f"'{name}")
    assert cell[0] not in "=+-@\t"
    assert (eao, failures) == ("0.5", "")


def test_latex_commands_in_a_name_are_escaped():
    assert r"\textbackslash{}input\{x\}\_50\% \& \$" in to_latex(table_of(r"\input{x}_50% & $"))


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_latex_prints_awkward_names_as_they_are(tmp_path):
    names = [r"\input{x}", "[1]&50%#$", "*<b>"]
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{preamble}\n{to_latex(table_of(*names))}\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=tmp_path, text=True)
    assert [name for name in names if name not in text] == []
