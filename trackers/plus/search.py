"""Where WSJSSC_Plus looks, and how it weighs what the map and the filter show there."""

import cv2
import numpy as np

from trackers.geometry import Box, Point, scattered
from trackers.jssc.filter import Detection, refined_peak
from trackers.plus.view import View, places
from trackers.runtime import Array


def jittered(region: Box, index: int, span: float) -> Box:
    """The region, moved within this share of its size, so that the map's cells fall differently each time."""
    return region.moved_to(region.scaled(span).at(*scattered(index)))


def response_over(view: View, found: Detection) -> Array:
    """The filter's response at its best scale, for each place of the view."""
    size, cells = len(view.belief), found.response.shape[-1]
    x, y, w, h = (size * value for value in found.window.within(view.region))
    placing = np.array([[w / cells, 0, x - 0.5], [0, h / cells, y - 0.5]])
    return np.asarray(cv2.warpAffine(found.response.max(0), placing, (size, size)))


def nearness(region: Box, shape: tuple[int, ...], centre: Point, sigma: float) -> Array:
    """A Gaussian round `centre`, for each place of an array of this shape that covers the region."""
    across, down = (
        np.exp(-0.5 * ((line - at) / sigma) ** 2) for line, at in zip(places(region, shape), centre, strict=True)
    )
    return np.outer(down, across)


def best_place(view: View, scores: Array, values: Array) -> tuple[Point, float]:
    """Where `scores` peaks, and `values` there."""
    (row, column), _ = refined_peak(scores)
    point = view.region.at((column + 0.5) / len(scores), (row + 0.5) / len(scores))
    return point, float(values[round(row), round(column)])
