"""Annotation files: a box, a polygon or an absent target on each row."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from trackers import Box, Point
from trackers.tables import read_sheet, to_number

Region = tuple[float, ...]  # x, y, w, h, or a polygon's x1, y1, x2, y2, ...

_BOX_HEADER = re.compile(r"(x|left) (y|top) (w|width) (h|height)")


def read_annotations(path: Path) -> list[Region | None]:
    """A region for each frame, or None where the target is absent. Blank rows and a heading do not count."""
    heading, rows = read_sheet(path)
    regions: list[Region | None] = []
    for number, cells in rows.items():
        try:
            regions.append(_region([to_number(cell) for cell in cells]))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    is_column_names = len(heading) == 4 and all(" " not in cell for cell in heading)
    if is_column_names and not _BOX_HEADER.fullmatch(" ".join(heading).lower()):
        raise ValueError(f"{path}: the columns must be x, y, w, h, not {', '.join(heading)}")
    return regions


def write_annotations(path: Path, regions: Iterable[Region | None]) -> None:
    rows = (",".join(map(str, region or [math.nan] * 4)) for region in regions)
    path.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")


def corners(polygon: Region) -> list[Point]:
    return list(zip(polygon[::2], polygon[1::2], strict=True))


def upright(region: Region) -> Box:
    """The box that a tracker starts from."""
    return Box(*region) if len(region) == 4 else Box.from_polygon(corners(region))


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
