"""Image files, and folders of them."""

import re
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

IMAGE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}


def read_image(path: Path | str) -> NDArray[np.uint8]:
    """The picture as 8-bit BGR. A 16-bit file's full range maps to 0..255, so brightness is alike in all frames."""
    # Python opens the file: it names the cause of a failure, and takes any path on any system.
    data = np.frombuffer(Path(path).read_bytes(), np.uint8)
    image = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
    if image is None:
        raise ValueError(f"{path} is damaged or is not an 8-bit or 16-bit image")
    return cast(NDArray[np.uint8], image)


def list_frames(folder: Path) -> list[Path]:
    """The folder's images in the order of their numbers, so that 2.jpg comes before 10.jpg."""
    images = (path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted((path for path in images if not path.name.startswith(".")), key=natural_order)


def natural_order(path: Path) -> list[int | str]:
    parts = re.split(r"([0-9]+)", path.name.lower())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]
