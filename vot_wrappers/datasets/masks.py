"""Masks as annotations: the toolkit's rows of run lengths, and pictures of labels."""

from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from trackers.interface import Mask
from trackers.video.prompt_files import VOID, read_masks

_MOST_PIXELS = 2**26  # twice those of 8K video


class MaskRegion(tuple[float, ...]):
    """A mask. To code that knows only boxes it is its enclosing box, and if it has no pixel it is empty."""

    row: str  # as the toolkit writes it: m, a box, and the lengths of the runs of 0 and 1 in that box

    @classmethod
    def of(cls, pixels: Mask, left: int = 0, top: int = 0) -> Self:
        x, y, w, h = cv2.boundingRect(pixels.view(np.uint8)) if pixels.any() else (0, 0, 0, 0)
        changes = np.flatnonzero(np.diff(pixels[y : y + h, x : x + w].ravel(), prepend=False))
        runs = np.diff(changes, prepend=0, append=w * h)
        region = cls((left + x, top + y, w, h) if w else ())
        region.row = "m" + ",".join(map(str, [*(region or (0, 0, 0, 0)), *runs.tolist()]))
        return region

    @classmethod
    def from_cells(cls, cells: list[str]) -> Self:
        left, top, w, h, *runs = map(int, [cells[0].removeprefix("m"), *cells[1:]])
        if min(w, h, *runs, 0) < 0 or not sum(runs) <= w * h <= _MOST_PIXELS:
            raise ValueError("the runs of a mask do not fit its box")
        pixels = np.repeat(np.arange(len(runs)) % 2 == 1, runs)
        return cls.of(np.pad(pixels, (0, w * h - len(pixels))).reshape(h, w), left, top)


NO_PIXELS = MaskRegion.of(np.zeros((0, 0), bool))


def read_objects(files: list[Path]) -> dict[str, list[MaskRegion]]:
    """By its label, each object of the first picture. Pictures in black and white have one."""
    labels = [label for label in np.unique(_read_labels(files[0])) if label]
    if not labels:
        raise ValueError(f"{files[0]} shows no object")
    if len(labels) != len(read_masks(files[0])):  # such as white beside another colour, or a JPEG's noise
        raise ValueError(f"the objects of {files[0]} cannot be told apart: save the masks as PNG files with a palette")
    frames = [[MaskRegion.of(picture == label) for label in labels] for picture in map(_read_labels, files)]
    return {str(label): [masks[place] for masks in frames] for place, label in enumerate(labels)}


def _read_labels(file: Path) -> NDArray[np.uint8]:
    with Image.open(file) as picture:
        labels = np.asarray(picture if picture.mode == "P" else picture.convert("L"))
        if picture.mode == "P" or labels.max() < VOID:
            return np.where(labels == VOID, 0, labels)
    return (labels > VOID // 2).view(np.uint8)
