"""A multi-page TIFF as a video."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.TiffImagePlugin import BITSPERSAMPLE, TiffImageFile

from trackers.video.frames import Frames, NumberedFrame, Source
from trackers.video.images import BGR_AS_DEEP_AS_STORED, depth_samples, to_8_bits

TIFF_SUFFIXES = (".tif", ".tiff")
BATCH_BYTES = 1 << 28


class TiffStack(Source):
    """Pillow finds any page at once, but cuts 16-bit colour to its top byte.

    OpenCV reads that. It walks the file from its first page at each call, so it is asked for many pages at a time.
    """

    length: int

    def __init__(self, path: Path, rate: float) -> None:
        self.name, self.files, self.rate = str(path), [path], rate
        with (
            _reading(f"cannot open {path}: it is truncated, or is not a readable TIFF file"),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("error", "Truncated|Corrupt")  # or the stack would merely seem shorter
            self._file = TiffImageFile(path)
            self.length = self._file.n_frames
        depth = max(self._file.tag_v2.get(BITSPERSAMPLE, (1,)))
        self._is_deep_colour = depth == 16 and self._file.mode.startswith("RGB")
        page_bytes = 6 * self._file.width * self._file.height
        self._batch = max(1, BATCH_BYTES // page_bytes) if self._is_deep_colour else 1
        samples = depth_samples(self.length) if depth > 8 else ()
        self._peak = max((int(self._pages(number, 1)[0].max()) for number in samples), default=0)

    def frames(self, start: int) -> Frames:
        for first in range(start, self.length, self._batch):
            yield from self._read(first, min(first + self._batch, self.length))

    def backwards(self, last: int, first: int) -> Frames:
        for stop in range(last + 1, first, -self._batch):
            yield from reversed(list(self._read(max(first, stop - self._batch), stop)))

    def _read(self, first: int, stop: int) -> Frames:
        for number, page in enumerate(self._pages(first, stop - first), first):
            yield NumberedFrame(
                number, number / self.rate, page if page.dtype == np.uint8 else to_8_bits(page, self._peak)
            )

    def _pages(self, first: int, count: int) -> list[NDArray[Any]]:
        """As BGR of 8 or 16 bits."""
        with _reading(f"{self.name} is damaged at frame {first} or soon after, or is not of 8-bit or 16-bit images"):
            if self._is_deep_colour:
                pages = list(cv2.imreadmulti(self.name, first, count, flags=BGR_AS_DEEP_AS_STORED)[1])
            else:
                self._file.seek(first)
                pages = [_to_bgr(self._file)]
            if len(pages) < count:
                raise EOFError
        return pages


def is_stack(path: Path) -> bool:
    """A second page of another size is a thumbnail."""
    pages = cv2.imreadmulti(str(path), 0, 2)[1] if path.suffix.lower() in TIFF_SUFFIXES else []
    return len(pages) == 2 and pages[0].shape == pages[1].shape


def _to_bgr(page: Image.Image) -> NDArray[Any]:
    if page.mode in ("F", "I"):
        raise ValueError("floats or signed numbers have no fixed range")
    if page.mode.startswith("I;16"):
        return cv2.cvtColor(np.asarray(page).astype(np.uint16), cv2.COLOR_GRAY2BGR)
    return cv2.cvtColor(np.asarray(page.convert("RGB")), cv2.COLOR_RGB2BGR)


@contextmanager
def _reading(message: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, SyntaxError, TypeError, ValueError, UserWarning) as error:  # Pillow raises them all
        raise ValueError(message) from error
