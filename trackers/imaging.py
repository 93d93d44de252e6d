"""Checking frames and cutting patches from them. Only a blank frame costs more when it is larger."""

import math

import cv2
import numpy as np

from trackers.geometry import Box
from trackers.interface import Frame

LARGEST_SIDE = 32_766  # OpenCV's warps address pixels with 16 bits
SPECK = 4  # pixels: the side of the smallest thing that is not noise
_TO_BGR = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}


def checked_bounds(frame: Frame) -> Box:
    """The frame's extent, or a ValueError that says why it is no frame."""
    if frame is None:
        raise ValueError("the frame is None: the image or video could not be read")
    if not isinstance(frame, np.ndarray):
        raise ValueError(f"the frame must be a numpy array, not {type(frame).__name__}")
    if frame.dtype != np.uint8:
        raise ValueError(f"the frame must hold uint8 values from 0 to 255, not {frame.dtype}")
    if frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,), (4,)) or frame.size == 0:
        raise ValueError(f"the frame must be height x width, grey, BGR or BGRA, not of shape {frame.shape}")
    if max(frame.shape) > LARGEST_SIDE:
        raise ValueError(f"the frame's shape {frame.shape} is past the limit of {LARGEST_SIDE} pixels a side")
    return Box(0, 0, frame.shape[1], frame.shape[0])


def crop(frame: Frame, region: Box, size: int) -> Frame:
    """The region as a BGR square of `size` pixels. The frame's border is repeated where the region passes it."""
    if region.side < 2 * size:
        return sample(frame, region, size)
    # Four samples a pixel take out the worst aliasing, at a cost that does not grow with the region.
    return np.asarray(cv2.resize(sample(frame, region, 2 * size), (size, size), interpolation=cv2.INTER_AREA))


def sample(frame: Frame, region: Box, width: int, height: int | None = None) -> Frame:
    """As `crop`, with one bilinear sample for each pixel."""
    size = width, height or width
    rows, columns = _span(region.y, region.h, frame.shape[0]), _span(region.x, region.w, frame.shape[1])
    step_x, step_y = region.w / size[0], region.h / size[1]
    to_source = np.array(
        [
            [step_x, 0, region.x - columns.start + (step_x - 1) / 2],
            [0, step_y, region.y - rows.start + (step_y - 1) / 2],
        ]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(frame[rows, columns], to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    channels = patch.shape[2] if patch.ndim == 3 else 1
    return np.asarray(cv2.cvtColor(patch, _TO_BGR[channels]) if channels in _TO_BGR else patch)


def is_blank(frame: Frame, region: Box) -> bool:
    """Whether the region is of one colour but for a sensor's noise, which is faint and averages out."""
    patch = sample(frame, region, 24)
    return _contrast(patch) < 5 and _contrast(cv2.resize(patch, (6, 6), interpolation=cv2.INTER_AREA)) < 1.2


def is_empty(frame: Frame) -> bool:
    """Whether the whole frame is blank, without even one small object such as a bird in the sky."""
    if not is_blank(frame, Box(0, 0, frame.shape[1], frame.shape[0])):
        return False
    size = (max(1, side // SPECK) for side in frame.shape[1::-1])
    specks = np.atleast_3d(cv2.resize(frame, tuple(size), interpolation=cv2.INTER_AREA))
    return bool(max(np.ptp(specks[..., channel]) for channel in range(min(specks.shape[2], 3))) < 20)


def _contrast(patch: cv2.typing.MatLike) -> float:
    return float(cv2.meanStdDev(patch)[1].max())


def _span(start: float, length: float, limit: int) -> slice:
    """The pixels that bilinear samples of this stretch can touch: always at least one."""
    first = min(max(math.floor(start) - 1, 0), limit - 1)
    return slice(first, max(math.ceil(start + length) + 1, first + 1))
