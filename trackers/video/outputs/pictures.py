"""Outputs that are image files: the masks, and the last rendered frame."""

import io
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from trackers.interface import Frame
from trackers.video.following import TrackedFrame
from trackers.video.frames import Source
from trackers.video.outputs.protection import signature
from trackers.video.prompt_files import VOID

PICTURES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}

# The palette of DAVIS and PASCAL VOC deals an index's bits out to red, green and blue in turn, from the top.
PALETTE = bytes(
    sum((index >> 3 * place + channel & 1) << 7 - place for place in range(3))
    for index in range(256)
    for channel in range(3)
)


class MaskFolder:
    """An indexed PNG for each frame. Where masks overlap, the more confident target has the pixel."""

    def __init__(self, folder: Path, source: Source, claim: Callable[[Path], Path]) -> None:
        self._folder, self._source, self._claim = folder, source, claim

    def add(self, frame: TrackedFrame, ids: Mapping[str, int]) -> None:
        labels = np.zeros(frame.image.shape[:2], np.uint8)
        for name, found in sorted(frame.estimates.items(), key=lambda item: item[1].confidence):
            if ids[name] >= VOID:
                raise ValueError(f"target {name} would have the index {ids[name]}, but a mask's go up to {VOID - 1}")
            if found.mask is not None:
                np.copyto(labels, ids[name], where=found.mask)
            elif not found.lost:
                raise ValueError("--masks needs a tracker that gives masks: pass --tracker WSJSSC_SAM")
        image = Image.fromarray(labels)
        image.putpalette(PALETTE)
        path = self._claim(self._folder / mask_name(self._source, frame.number))
        image.save(path, "PNG", pnginfo=_signed(path), compress_level=1)

    def close(self) -> None:
        pass


class RenderedPicture:
    """The last frame alone, for a figure."""

    def __init__(self, path: Path, kind: str, pixel_aspect: Fraction) -> None:
        self._path, self._kind, self._pixel_aspect = path, kind, pixel_aspect
        self._latest: Frame | None = None

    def add(self, picture: Frame, time: float) -> None:
        is_first, self._latest = self._latest is None, picture
        if is_first:
            self.close()  # a picture that cannot be written should not be found out at the end

    def close(self) -> None:
        if self._latest is not None:
            image = Image.fromarray(self._latest[..., ::-1])
            image = image.resize((round(image.width * self._pixel_aspect), image.height))
            data = io.BytesIO()  # Pillow does not notice when a file takes only a part of a JPEG
            image.save(data, self._kind, pnginfo=_signed(self._path), comment=signature(self._path), quality=95)
            self._path.write_bytes(data.getvalue())


def mask_name(source: Source, number: int) -> str:
    file = source.file_of(number)
    return f"{file.stem}.png" if file else f"{number:05d}.png"


def _signed(path: Path) -> PngInfo:
    info = PngInfo()
    info.add_text("Software", signature(path))
    return info
