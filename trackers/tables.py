"""Delimited text as people save it: any usual separator, a BOM, CRLF, empty rows, a title line, decimal commas."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

_NUMBER = re.compile(r"[-+.\d]|nan$|inf$", re.IGNORECASE)
_WITH_COMMA, _WITH_POINT = re.compile(r"[-+]?\d+,\d+"), re.compile(r"[-+]?\d*\.\d+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d?,\d{3}")


class Sheet(NamedTuple):
    heading: list[str]  # the last row of words above the first row of numbers: a title, or the columns' names
    rows: dict[int, list[str]]  # the cells of each row that has any, by line number


def read_sheet(path: Path) -> Sheet:
    heading: list[str] = []
    rows: dict[int, list[str]] = {}
    for line_number, line in enumerate(read_lines(path), start=1):
        if not (cells := split_cells(line)):
            continue
        if not rows and _is_heading(cells):
            heading = cells
        else:
            rows[line_number] = cells
    _check_decimal_marks(path, rows)
    return Sheet(heading, rows)


def read_lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def split_cells(line: str) -> list[str]:
    """The line's cells, without empty ones at the end. Beside semicolons, a comma is left as a decimal mark."""
    unquoted = re.sub(r'"[^"]*"', "", line)
    separator = next((mark for mark in ";,\t" if mark in unquoted), " ")
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def to_number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))  # a comma that did not separate cells is a decimal mark
    except ValueError:
        raise ValueError(f"{cell!r} is not a number: write numbers, with one kind of separator") from None


def _check_decimal_marks(path: Path, rows: dict[int, list[str]]) -> None:
    """1,040 is 1.04 only if the other numbers show that the comma is the decimal mark."""
    commas = [
        (line, cell) for line, cells in rows.items() for cell in cells if "," in cell and _WITH_COMMA.fullmatch(cell)
    ]
    if not commas:
        return
    every = [cell for cells in rows.values() for cell in cells]
    may_be_thousands = all(_THOUSANDS.fullmatch(cell) for _, cell in commas) and len(commas) < len(every) / 2
    if may_be_thousands or any(map(_WITH_POINT.fullmatch, every)):
        line, cell = commas[0]
        raise ValueError(f"{path}, line {line}: {cell} is ambiguous: use one decimal mark, and none for thousands")


def _is_heading(cells: list[str]) -> bool:
    """Whether the row is words, and not a row of numbers with a name or a fault in it."""
    is_number = [bool(_NUMBER.match(cell)) for cell in cells]
    return not is_number[0] and sum(is_number) <= len(cells) / 2
