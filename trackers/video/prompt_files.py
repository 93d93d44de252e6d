"""Prompts in files: a CSV of boxes, and a picture of masks."""

import math
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from trackers.geometry import Box
from trackers.interface import Mask
from trackers.tables import read_sheet, to_number
from trackers.video.prompts import Prompt

BOX = ("x", "y", "w", "h")
POINT = ("point_x", "point_y")
COLUMNS = ("frame", "target", *BOX)
OUTPUT_COLUMNS = (*COLUMNS, "confidence", "lost", "time", "x1", "y1", "x2", "y2", "x3", "y3", "x4", "y4")
SYNONYMS = {"name": "target", "left": "x", "top": "y", "width": "w", "height": "h"}
FLAGS = {"": False, "0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}
FORMULA = r"'*[=+\-@]"  # a spreadsheet would run a cell that starts so, but for an apostrophe before it
VOID = 255  # DAVIS's index for pixels that belong to nothing
MOST_SHADES = 32
WHITE = 0xFFFFFF
SPOT = np.ones((3, 3), np.uint8)


def read_prompts(path: Path) -> list[Prompt]:
    heading, rows = read_sheet(path)
    named = _named_columns(path, heading)
    prompts, guesses = [], 0
    for line, cells in rows.items():
        origin = f"{path}, line {line}"
        try:
            row = _by_column(cells, named)
            if _flag(row, "lost"):
                guesses += 1
            else:
                prompts.append(_prompt(row, origin))
        except ValueError as error:
            raise ValueError(f"{origin}: {error}") from None
    if guesses:
        print(
            f"{path}: rows marked lost are left out ({guesses}). Set lost to 0 where the box is right", file=sys.stderr
        )
    if not prompts:
        raise ValueError(f"{path} holds no prompts: give rows of {','.join(COLUMNS)}")
    _check_spellings(prompts)
    return prompts


def format_prompts(prompts: Iterable[Prompt]) -> str:
    """The CSV of these prompts. It cannot hold masks."""
    lines = [",".join((*COLUMNS, *POINT, "fresh"))]
    for prompt in prompts:
        if prompt.mask is None:
            box = [""] * 4 if prompt.box is None else prompt.box
            cells = prompt.frame, name_cell(prompt.target), *box, *(prompt.point or ("", "")), int(prompt.fresh)
            lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


def name_cell(name: str) -> str:
    """The name as a cell that stays one text, also where a spreadsheet splits at semicolons."""
    text = "'" + name if re.match(FORMULA, name) else name
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;"\t]', text) else text


def read_masks(path: Path) -> list[tuple[str | None, Mask]]:
    """Each object in the picture, with its index as its name if the picture has indices."""
    try:
        with Image.open(path) as file:
            image, is_lossy = ImageOps.exif_transpose(file), file.format == "JPEG"
    except UnidentifiedImageError:
        raise ValueError(f"{path} is damaged or is not an image") from None
    labels = np.asarray(image)
    colours = np.asarray(image.convert("RGBA"))
    # A program that merely saves a drawing with a palette may give black any index.
    has_palette = image.mode == "P" and (colours[labels > 0, :3].any(1).all() or not colours[labels == 0, :3].any())
    indexed = has_palette or image.mode.startswith("I") or (image.mode == "L" and labels.max() <= MOST_SHADES)
    if not indexed:
        labels = colours[..., 3] > 127 if colours[..., 3].min() == 0 else colours[..., :3] @ (1 << 16, 1 << 8, 1)
        if is_lossy or _has_soft_edges(labels):
            labels = (brightness := colours[..., :3].max(2)) > brightness.max() / 2
    values = [value for value in np.unique(labels).tolist() if value]
    if has_palette and len(values) > 1:
        values = [value for value in values if value != VOID]
    if not values:
        raise ValueError(f"the mask {path} is empty: the target must be brighter than black")
    return [(str(value) if indexed and value < VOID else None, labels == value) for value in values]


def _has_soft_edges(colours: NDArray[Any]) -> bool:
    """Whether this is one smoothed mask: it has many shades or, beside white, a shade that is only a line."""
    if len(shades := np.unique(colours)) > MOST_SHADES:
        return True
    return WHITE in shades and not all(cv2.erode((colours == shade).astype(np.uint8), SPOT).any() for shade in shades)


def _check_spellings(prompts: list[Prompt]) -> None:
    """A slip in a name would start a second target where a correction is meant."""
    spellings: dict[str, str] = {}
    for prompt in prompts:
        first = spellings.setdefault(unicodedata.normalize("NFKC", prompt.target).casefold().rstrip("."), prompt.target)
        if first != prompt.target:
            raise ValueError(f"{prompt.origin}: {prompt.target!r} is nearly {first!r}: spell one target one way")


def _named_columns(path: Path, heading: list[str]) -> list[str] | None:
    names = [re.sub(r"\s*\(.*\)", "", name.lower()).replace(" ", "_") for name in heading]
    names = [name if SYNONYMS.get(name) in names else SYNONYMS.get(name, name) for name in names]
    if not set(names) & set(COLUMNS) and len(names) < len(COLUMNS):
        return None  # a title, or nothing
    needed = COLUMNS if set(names) & set(BOX) or not set(names) >= set(POINT) else COLUMNS[:2]
    if wrong := [name for name in needed if names.count(name) != 1]:
        raise ValueError(f"{path} needs the columns {','.join(COLUMNS)}, but has no single {' or '.join(wrong)}")
    return names


def _by_column(cells: list[str], named: list[str] | None) -> dict[str, str]:
    is_output = len(cells) in (OUTPUT_COLUMNS.index("lost") + 1, len(OUTPUT_COLUMNS))
    columns = named or (OUTPUT_COLUMNS if is_output else COLUMNS)
    if len(cells) > len(columns):
        raise ValueError(f"the row has {len(cells)} cells, but the columns are {','.join(columns)}")
    return dict(zip(columns, cells, strict=False))


def _prompt(row: dict[str, str], origin: str) -> Prompt:
    if not (row.get("frame") and row.get("target")):
        raise ValueError("the row needs a frame and a target")
    if not (frame := to_number(row["frame"])).is_integer():
        raise ValueError(f"the frame must be a whole number, not {row['frame']}")
    box, point = _numbers(row, BOX), _numbers(row, POINT)
    return Prompt(
        int(frame),
        re.sub(f"^'(?={FORMULA})", "", row["target"]),
        Box(*box) if box else None,
        point=(point[0], point[1]) if point else None,
        fresh=_flag(row, "fresh"),
        origin=origin,
    )


def _numbers(row: dict[str, str], columns: tuple[str, ...]) -> list[float]:
    """All of these columns' numbers, or none."""
    numbers = [to_number(row[column]) for column in columns if row.get(column)]
    if all(map(math.isnan, numbers)):
        return []
    if len(numbers) < len(columns):
        raise ValueError(f"give all of {','.join(columns)}, or none of them to end the target")
    return numbers


def _flag(row: dict[str, str], column: str) -> bool:
    cell = row.get(column, "")
    if (flag := FLAGS.get(re.sub(r"[.,]0+$", "", cell.lower()))) is None:
        raise ValueError(f"{column} must be 0 or 1, not {cell!r}")
    return flag
