"""The estimates as text: our CSV, MOT rows, or a COCO dataset."""

import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from trackers.cues import box_of
from trackers.interface import Estimate, Mask
from trackers.video.drawing import corners_of
from trackers.video.following import TrackedFrame
from trackers.video.frames import Source
from trackers.video.outputs.protection import signature
from trackers.video.prompt_files import OUTPUT_COLUMNS, name_cell

Identities = Mapping[str, int]


class BoxTable(ABC):
    """In a file or on standard output. Each frame is flushed, so even a killed run keeps its rows."""

    def __init__(self, path: Path | None, source: Source) -> None:
        self._path, self._source = path, source
        self._file = path.open("w", encoding="utf-8", newline="") if path else sys.stdout
        self._pending = self._opening()

    def add(self, frame: TrackedFrame, ids: Identities) -> None:
        self._write(self._rows(frame, ids))

    def close(self) -> None:
        try:
            self._write(self._closing())
        finally:
            if self._path:
                self._file.close()

    def _write(self, text: str) -> None:
        text, self._pending = self._pending + text, ""
        if self._file.isatty():
            with tqdm.external_write_mode():  # the progress bar steps aside
                self._file.write(text)
        else:
            self._file.write(text)
        self._file.flush()

    def _opening(self) -> str:
        return ""

    @abstractmethod
    def _rows(self, frame: TrackedFrame, ids: Identities) -> str: ...

    def _closing(self) -> str:
        return ""


class CsvTable(BoxTable):
    def _opening(self) -> str:
        return ",".join(OUTPUT_COLUMNS) + "\n"

    def _rows(self, frame: TrackedFrame, ids: Identities) -> str:
        return "".join(
            f"{frame.number},{name_cell(name)},{_cells(*found.box)},{found.confidence:.3f},{int(found.lost)},"
            f"{frame.time:.3f},{','.join(_cells(*corner) for corner in found.corners or corners_of(found.box))}\n"
            for name, found in frame.estimates.items()
        )


class MotTable(BoxTable):
    """Frames, ids and pixels count from 1. Each row ends as ground truth does: it counts, is of class 1, is visible."""

    def _rows(self, frame: TrackedFrame, ids: Identities) -> str:
        return "".join(
            f"{frame.number + 1},{ids[name]},{_cells(found.box.x + 1, found.box.y + 1, *found.box[2:])},1,1,1.000\n"
            for name, found in frame.estimates.items()
            if not found.lost
        )


class CocoTable(BoxTable):
    """Each target is a category. The annotations come first, so that they need not be held."""

    def __init__(self, path: Path | None, source: Source) -> None:
        super().__init__(path, source)
        self._count = 0
        self._numbers = range(0)
        self._size: dict[str, int] = {}
        self._ids: Identities = {}

    def _opening(self) -> str:
        info = {"description": "Tracked objects", "contributor": signature(self._path or Path())}
        return f'{{"info": {json.dumps(info)}, "licenses": [], "annotations": ['

    def _rows(self, frame: TrackedFrame, ids: Identities) -> str:
        self._numbers = range(self._numbers.start if self._numbers else frame.number, frame.number + 1)
        self._size, self._ids = {"width": frame.image.shape[1], "height": frame.image.shape[0]}, ids
        text = ""
        for name, found in frame.estimates.items():
            if not found.lost:
                self._count += 1
                keys = {
                    "id": self._count,
                    "image_id": frame.number + 1,
                    "category_id": ids[name],
                    "track_id": ids[name],
                }
                text += "," * (self._count > 1) + "\n" + json.dumps(keys | _annotation(found))
        return text

    def _closing(self) -> str:
        images = ",\n".join(json.dumps(self._image(number)) for number in self._numbers)
        categories = [{"id": number, "name": name} for name, number in self._ids.items()]
        return f'\n], "images": [\n{images}\n], "categories": {json.dumps(categories)}}}\n'

    def _image(self, number: int) -> dict[str, Any]:
        file = self._source.file_of(number)
        name = file.name if file else f"frame_{number:06d}.png"  # as CVAT names a video's frames
        return {"id": number + 1, "file_name": name, "frame_id": number} | self._size


FORMATS: dict[str, type[BoxTable]] = {"csv": CsvTable, "mot": MotTable, "coco": CocoTable}
SUFFIXES = {"": "csv", ".csv": "csv", ".txt": "mot", ".json": "coco"}


def run_lengths(mask: Mask) -> list[int]:
    """COCO's plain RLE: the lengths of the runs down the columns, the first of which is of background."""
    if not mask.any():
        return [mask.size]
    left, _, width, _ = map(int, box_of(mask))
    changes = np.flatnonzero(np.diff(mask[:, left : left + width].ravel("F"), prepend=False, append=False))
    counts: list[int] = np.diff(changes + left * mask.shape[0], prepend=0, append=mask.size).tolist()
    return counts if counts[-1] else counts[:-1]


def _annotation(found: Estimate) -> dict[str, Any]:
    box = [round(float(value), 2) for value in found.box]
    plain = {"bbox": box, "area": round(box[2] * box[3], 2), "iscrowd": 0, "score": round(float(found.confidence), 3)}
    if found.mask is None:
        return plain
    counts = run_lengths(found.mask)
    return plain | {"area": sum(counts[1::2]), "segmentation": {"size": found.mask.shape, "counts": counts}}


def _cells(*values: float) -> str:
    return ",".join(f"{value:.2f}" for value in values)
