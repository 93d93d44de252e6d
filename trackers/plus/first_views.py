"""Shifted, zoomed, turned and mirrored copies of the frame in which the user showed the target."""

from collections.abc import Iterator

import cv2
import numpy as np

from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.plus.search import jittered
from trackers.runtime import Array

ZOOMS = (1.0, 0.85, 1.18)
TURNS = (0, 0, 0, 0, 25, -25, 55, -55)  # degrees, a view each
SPREAD = 0.4  # of the region, within which it is shifted


def first_views(frame: Frame, box: Box, region: Box, patch_size: int, size: int) -> Iterator[tuple[Frame, Array]]:
    """Each patch with the target's mask in it, which is `size` cells wide."""
    square, side = region.resized(*[2 * max(region.w, region.h)] * 2), 3 * patch_size
    picture, mask = crop(frame, square, side), np.zeros((side, side), np.uint8)
    x, y, w, h = (side * value for value in box.within(square))
    mask[round(y) : max(round(y + h), round(y) + 1), round(x) : max(round(x + w), round(x) + 1)] = 255
    for index, turn in enumerate(TURNS):
        part = jittered(region, index, SPREAD).scaled(ZOOMS[index % len(ZOOMS)])
        in_square = Box(*(side * value for value in part.within(square)))
        patch = crop(_turned(picture, turn), in_square, patch_size) if turn else crop(frame, part, patch_size)
        labels = crop(_turned(mask, turn), in_square, size)[..., 0] / np.float32(255)
        yield (np.fliplr(patch).copy(), np.fliplr(labels)) if index % 2 else (patch, labels)


def _turned(image: Frame, degrees: float) -> Frame:
    turning = cv2.getRotationMatrix2D(((len(image) - 1) / 2,) * 2, degrees, 1)
    return np.asarray(cv2.warpAffine(image, turning, image.shape[:2], borderMode=cv2.BORDER_REPLICATE))
