"""Annotation files: a box, a polygon or an absent target on each row."""

import csv
import math
import re
from collections.abc import Iterable
from pathlib import Path

from trackers import Box, Point

Region = tuple[float, ...]  # x, y, w, h, or a polygon's x1, y1, x2, y2, ...

_BOX_HEADER = re.compile(r"(x|left) (y|top) (w|width) (h|height)")


def read_annotations(path: Path) -> list[Region | None]:
    """A region for each frame, or None where the target is absent. Blank rows and a heading do not count."""
    regions: list[Region | None] = []
    heading: list[str] = []
    for number, line in enumerate(read_lines(path), start=1):
        cells = _cells(line)
        if not cells:
            continue
        if not regions and _is_heading(cells):
            heading = cells
            continue
        try:
            regions.append(_region([_number(cell) for cell in cells]))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    is_column_names = len(heading) == 4 and all(" " not in cell for cell in heading)
    if is_column_names and not _BOX_HEADER.fullmatch(" ".join(heading).lower()):
        raise ValueError(f"{path}: the columns must be x, y, w, h, not {', '.join(heading)}")
    return regions


def write_annotations(path: Path, regions: Iterable[Region | None]) -> None:
    rows = (",".join(map(str, region or [math.nan] * 4)) for region in regions)
    path.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")


def read_lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def corners(polygon: Region) -> list[Point]:
    return list(zip(polygon[::2], polygon[1::2], strict=True))


def upright(region: Region) -> Box:
    """The box that a tracker starts from."""
    return Box(*region) if len(region) == 4 else Box.from_polygon(corners(region))


def _cells(line: str) -> list[str]:
    separator = ";" if ";" in line else "," if "," in line else " "
    row = next(csv.reader([line.replace("\t", " ")], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_heading(cells: list[str]) -> bool:
    """Whether the row is words, and not a row of numbers with a fault in it."""
    is_number = [bool(re.match(r"[-+.\d]|nan$|inf$", cell, re.IGNORECASE)) for cell in cells]
    return not is_number[0] and sum(is_number) <= len(cells) / 2


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))  # a comma that did not separate cells is a decimal mark
    except ValueError:
        raise ValueError(f"{cell!r} is not a number: write boxes or polygons, with one kind of separator") from None


def _region(values: list[float]) -> Region | None:
    if any(map(math.isnan, values)) or set(values) in ({0}, {-1}):
        return None
    if len(values) < 4 or len(values) % 2:
        raise ValueError(f"expected x, y, w, h or the corners of a polygon, found {len(values)} numbers")
    if any(map(math.isinf, values)):
        raise ValueError("a coordinate is infinite")
    if len(values) == 4 and min(values[2:]) < 0:
        raise ValueError("a box has a negative width or height")
    return None if len(values) == 4 and 0 in values[2:] else tuple(values)
