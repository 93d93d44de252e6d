"""A table of scores, and its text, CSV and LaTeX forms."""

import csv
import io
import textwrap
from dataclasses import dataclass, field

Cell = str | float | None

_MISSING = "-"
_NOTE_WIDTH = 110
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ they would be read as its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
    }
)


@dataclass(frozen=True)
class Column:
    key: str  # the CSV header
    title: str
    digits: int | None = None  # None for text
    better: int = 0  # 1 where higher is better, -1 where lower is, 0 where nothing is ranked

    @property
    def numeric(self) -> bool:
        return self.digits is not None

    def show(self, cell: Cell) -> str:
        if cell is None:
            return _MISSING if self.numeric else ""
        return f"{cell:.{self.digits}f}" if self.numeric else str(cell)


@dataclass(frozen=True)
class Row:
    cells: dict[str, Cell]
    ranked: bool = True  # a cited or incomplete row is never shown as the best


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    columns: list[Column]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)

    def shown(self, row: Row) -> list[str]:
        return [column.show(row.cells.get(column.key)) for column in self.columns]

    def is_best(self, row: Row, column: Column) -> bool:
        if not (column.better and row.ranked):
            return False
        rivals = [other.cells.get(column.key) for other in self.rows if other.ranked]
        values = [value for value in rivals if isinstance(value, int | float)]
        if len(values) < 2:
            return False
        best = max(values) if column.better > 0 else min(values)
        return column.show(row.cells.get(column.key)) == column.show(best)


def to_text(table: Table) -> str:
    grid = [[column.title for column in table.columns], *map(table.shown, table.rows)]
    widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    lines = [
        "  ".join(
            cell.rjust(width) if column.numeric else cell.ljust(width)
            for cell, width, column in zip(cells, widths, table.columns, strict=True)
        ).rstrip()
        for cells in grid
    ]
    notes = [textwrap.fill(note, _NOTE_WIDTH, initial_indent="* ", subsequent_indent="  ") for note in table.notes]
    return "\n".join([table.title, "", *lines, *([""] if notes else []), *notes])


def to_csv(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_csv_cell(column.key) for column in table.columns)
    writer.writerows([_csv_cell(row.cells.get(column.key)) for column in table.columns] for row in table.rows)
    return text.getvalue()


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell  # a spreadsheet would run it
    return cell if cell is None else round(cell, 6)


def to_latex(table: Table) -> str:
    """A float, with the label tab:NAME and the notes below it."""
    notes = " ".join(table.notes).translate(_LATEX_ESCAPES)
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{table.title.translate(_LATEX_ESCAPES)}.}}",
        rf"\label{{tab:{table.name}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        f"{to_tabular(table).rstrip()}}}",
        *([rf"\par\smallskip{{\footnotesize\raggedright {notes}\par}}"] if notes else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def to_tabular(table: Table) -> str:
    """The bare tabular, for a float of the reader's own."""

    def cell(row: Row, column: Column, shown: str) -> str:
        return rf"\textbf{{{shown}}}" if table.is_best(row, column) else shown.translate(_LATEX_ESCAPES)

    def line(cells: list[str]) -> str:
        return f"  {' & '.join(cells)} \\\\"

    lines = [
        rf"\begin{{tabular}}{{{''.join('r' if column.numeric else 'l' for column in table.columns)}}}",
        r"  \toprule",
        line([column.title.translate(_LATEX_ESCAPES) for column in table.columns]),
        r"  \midrule",
        *(line([cell(row, *pair) for pair in zip(table.columns, table.shown(row), strict=True)]) for row in table.rows),
        r"  \bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
