"""Annotation files: a box, a polygon, a mask or an absent target on each row."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from trackers import Box, Point
from trackers.tables import read_sheet, to_number
from vot_wrappers.datasets.masks import NO_PIXELS, MaskRegion

Region = tuple[float, ...]  # x, y, w, h; or a polygon's x1, y1, x2, y2, ...; or a MaskRegion
Track = list[Region | None]  # one object on each frame, with None where it is absent or not annotated

_COORDINATE = re.compile(r"\b(c?[xy]\d?|[xy]?(min|max)[xy]?|left|top|right|bottom|w|h|width|height|frame)\b")
_UNITS = re.compile(r"\b(bb|bbox|box|px|pixels)\b")
_BOX_HEADING = re.compile(r"(x[01]?|xmin|minx|left)(y[01]?|ymin|miny|top)(w|width)(h|height)")
_POLYGON_HEADING = re.compile(r"(x\d*y\d*){3,}")


def read_annotations(path: Path) -> Track:
    """Blank rows and a heading do not count. Columns that may mean something else are an error."""
    heading, rows = read_sheet(path)
    has_column_names = _check_heading(path, heading)
    regions: Track = []
    for number, cells in rows.items():
        try:
            regions.append(_region(cells))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    shapes = [region for region in regions if region and not isinstance(region, MaskRegion)]
    if shapes and max(map(max, shapes)) <= 1:
        raise ValueError(f"{path}: no number is over 1, so these look like shares of the frame: write pixels")
    if not has_column_names:
        _check_polygons(path, [shape for shape in shapes if len(shape) > 4])
    return regions


def write_annotations(path: Path, regions: Iterable[Region | None]) -> None:
    path.write_text("".join(f"{row_of(region)}\n" for region in regions), encoding="utf-8")


def row_of(region: Region | None) -> str:
    return region.row if isinstance(region, MaskRegion) else ",".join(map(str, map(float, region or [math.nan] * 4)))


def corners(polygon: Region) -> list[Point]:
    return list(zip(polygon[::2], polygon[1::2], strict=True))


def upright(region: Region) -> Box:
    """The box that a tracker starts from."""
    return Box(*region) if len(region) == 4 else Box.from_polygon(corners(region))


def _region(cells: list[str]) -> Region | None:
    if cells[0].startswith("m") and cells[0][-1].isdigit():
        return MaskRegion.from_cells(cells)
    values = tuple(map(to_number, cells))
    if len(values) == 4 and min(values[2:]) > 0 and math.isfinite(sum(values)):
        return values
    if values == (1,):  # the toolkit's code for a target that is out of sight
        return NO_PIXELS
    if any(map(math.isnan, values)) or set(values) in ({0}, {-1}):
        return None
    if len(values) < 4 or len(values) % 2:
        raise ValueError(f"expected x, y, w, h or the corners of a polygon, found {len(values)} numbers")
    if any(map(math.isinf, values)):
        raise ValueError("a coordinate is infinite")
    if len(values) == 4 and min(values[2:]) < 0:
        raise ValueError("a box has a negative width or height")
    return None if len(values) == 4 else values


def _check_heading(path: Path, heading: list[str]) -> bool:
    """Whether it names the columns, which must then be ours. Anything else is a title."""
    words = _UNITS.sub("", re.sub(r"[\W_]+", " ", " ".join(heading).lower()))
    if len(_COORDINATE.findall(words)) < 2:
        return False
    if not any(known.fullmatch(words.replace(" ", "")) for known in (_BOX_HEADING, _POLYGON_HEADING)):
        raise ValueError(
            f"{path}: the columns must be x, y, w, h or a polygon's x1, y1, x2, y2, ..., not {', '.join(heading)}"
        )
    return True


def _check_polygons(path: Path, polygons: list[Region]) -> None:
    """A box with more columns, as MOT and detectors write it, is also an even count of numbers."""
    if len({len(polygon) for polygon in polygons}) != 1:
        return
    columns = np.array(polygons).T
    if len(columns) == 8 and np.median(np.abs(columns[:2] + columns[4:6] - columns[2:4] - columns[6:]).sum(0)) <= 2:
        return  # the diagonals halve each other: rotated boxes
    counts_frames = len(polygons) > 2 and (np.diff(columns[0]) == 1).all() and not (np.diff(columns[4]) == 1).all()
    is_flag_or_score = (np.abs(columns) <= 1).all(axis=1).any()
    if len(columns) == 6 or counts_frames or is_flag_or_score:
        raise ValueError(
            f"{path}: these {len(columns)} columns look like a box with a frame number, an id or a score. Keep only "
            "x, y, w, h or, if they are a polygon's corners, add the heading x1,y1,x2,y2,..."
        )
