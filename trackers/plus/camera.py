"""Small pictures of whole frames, and how the camera has moved between two of them."""

import cv2
import numpy as np

from trackers.geometry import Box, Point
from trackers.imaging import sample
from trackers.interface import Frame
from trackers.runtime import Array

GRID = np.mgrid[1:8, 1:6].reshape(2, -1).T / (8, 6)  # the points whose flow is measured, in the unit square
LEAST_FOLLOWED = len(GRID) / 3  # with fewer, the picture has too little texture, and counts as still
STRAY = 0.7  # pixels by which a point of the background may miss the camera's motion


def shrunk(frame: Frame, zoom: float) -> Frame:
    """The frame in BGR, at a cost that does not grow with its size."""
    bounds = Box(0, 0, frame.shape[1], frame.shape[0])
    columns, rows = max(round(bounds.w * zoom), 8), max(round(bounds.h * zoom), 8)
    samples = sample(frame, bounds, 2 * columns, 2 * rows)
    return np.asarray(cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


def grey(picture: Frame) -> Frame:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)


def shift(before: Array, after: Array) -> Point:
    """How most of a grey picture has moved."""
    starts, ends = _flow(before, after)
    x, y = np.median(ends - starts, axis=0).tolist()
    return x, y


def own_motion(before: Array, after: Array) -> Array:
    """How much each pixel of `after` has changed, beyond what the camera's motion explains."""
    warp, _ = cv2.estimateAffine2D(*_flow(before, after), ransacReprojThreshold=STRAY)
    aligned = after.copy()  # what has just come into view has not changed
    if warp is not None:
        cv2.warpAffine(before, warp, after.shape[::-1], aligned, borderMode=cv2.BORDER_TRANSPARENT)
    return np.asarray(cv2.absdiff(after, aligned), np.float32)


def _flow(before: Array, after: Array) -> tuple[Array, Array]:
    """Points of one picture, and where they are in the other."""
    starts = (GRID * before.shape[::-1]).astype(np.float32)
    ends, found, _ = cv2.calcOpticalFlowPyrLK(before, after, starts, starts.copy(), winSize=(11, 11), maxLevel=3)
    followed = found.ravel() > 0
    return (starts[followed], ends[followed]) if followed.sum() > LEAST_FOLLOWED else (starts, starts)
