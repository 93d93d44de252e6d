"""Image files, and folders of them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from trackers.interface import Frame

IMAGE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
BGR_AS_DEEP_AS_STORED = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH
DEPTHS = (8, 10, 12, 14, 16)  # the bits that cameras put into 16-bit files
DEPTH_SAMPLES = 8


def read_image(path: Path | str) -> Frame:
    """The picture as 8-bit BGR. The depth of 16-bit data is judged by its folder, so that all frames are alike."""
    path = Path(path)
    image = _decode(path)
    if image is None or image.dtype not in (np.uint8, np.uint16):
        raise ValueError(f"{path} is damaged or is not an 8-bit or 16-bit image")
    if image.dtype == np.uint8:
        return image
    return to_8_bits(image, _folder_peak(path.parent.absolute(), path.parent.stat().st_mtime_ns))


def to_8_bits(image: NDArray[Any], peak: int) -> Frame:
    """The top 8 bits of the least depth that holds this 16-bit image and `peak`, the highest value of its video."""
    used = max(peak, int(image.max())).bit_length()
    depth = next(depth for depth in DEPTHS if depth >= used)
    return cast(Frame, (image >> depth - 8).astype(np.uint8))


def depth_samples(count: int) -> Sequence[int]:
    """The frames, of so many, by which a video's depth is judged."""
    return sorted({round(index * (count - 1) / (DEPTH_SAMPLES - 1)) for index in range(DEPTH_SAMPLES)} if count else ())


def list_frames(folder: Path) -> list[Path]:
    """The folder's images in the order of their numbers: 2.jpg before 10.jpg, and 0.05.jpg before 0.1.jpg."""
    images = sorted(
        path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")
    )
    number = r"[0-9]+" if _counts_after_a_dot(images) else r"[0-9]+(?:\.[0-9]+)?"
    return sorted(images, key=lambda path: _split(path.stem, number))


def natural_order(path: Path) -> list[Decimal | str]:
    return _split(path.name, r"[0-9]+")


def _split(name: str, number: str) -> list[Decimal | str]:
    parts = re.split(f"({number})", name.lower())
    return [Decimal(part) if position % 2 else part for position, part in enumerate(parts)]


def _counts_after_a_dot(paths: Iterable[Path]) -> bool:
    """Whether 1.10 follows 1.9. Decimals end in a spare 0 only if all are of one width, and then both orders agree."""
    return any(re.search(r"[0-9]\.[0-9]+0(?![0-9])", path.stem) for path in paths)


def _decode(path: Path) -> NDArray[Any] | None:
    # Python opens the file: it names the cause of a failure, and takes any path on any system.
    data = np.frombuffer(path.read_bytes(), np.uint8)
    return cv2.imdecode(data, BGR_AS_DEEP_AS_STORED) if data.size else None


@lru_cache
def _folder_peak(folder: Path, modified: int) -> int:
    paths = list_frames(folder)
    samples = (_decode(paths[index]) for index in depth_samples(len(paths)))
    return max((int(image.max()) for image in samples if image is not None and image.dtype == np.uint16), default=0)
