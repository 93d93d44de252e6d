"""Random boxes round a target, as rows of (centre x, centre y, width, height).

Boxes are drawn as offsets: rows in the coordinates where the target is (0, 0, 1, 1).
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from trackers.geometry import Box
from trackers.runtime import Array


def as_row(box: Box) -> Array:
    return np.array([*box.centre, box.w, box.h], np.float32)


def as_box(row: Array) -> Box:
    x, y, w, h = row.tolist()
    return Box.around((x, y), w, h)


def placed(offsets: Tensor, target: Tensor) -> Tensor:
    """The boxes that these offsets describe round a target."""
    size = target[..., 2:]
    return torch.cat([torch.addcmul(target[..., :2], offsets[:, :2], size), offsets[:, 2:] * size], dim=1)


def overlaps(offsets: Array) -> Array:
    """Each box's intersection over union with the target."""
    centre, half = offsets[:, :2], offsets[:, 2:] / 2
    common = np.maximum(np.minimum(centre + half, 0.5) - np.maximum(centre - half, -0.5), 0).prod(1)
    return np.asarray(common / (1 + offsets[:, 2:].prod(1) - common))


def gaussian(random: np.random.Generator, count: int, shift: Array | float, scale: float, aspect: float = 0) -> Array:
    """Offsets with these standard deviations, cut at two. Those of scale and aspect are of their logarithms."""
    draws = random.standard_normal((count, 4), np.float32).clip(-2, 2)
    offsets = np.empty_like(draws)
    offsets[:, :2] = draws[:, :2] * shift
    offsets[:, 2] = np.exp(scale * draws[:, 2] + aspect * draws[:, 3])
    offsets[:, 3] = np.exp(scale * draws[:, 2] - aspect * draws[:, 3])
    return offsets


def mean_side(box: Box) -> Array:
    """As an offset along x and along y."""
    return np.asarray((box.w + box.h) / 2 / np.array([box.w, box.h]))


def reach(box: Box, region: Box) -> Array:
    """The largest offsets along x and y that leave most of a box inside the region."""
    return np.array([region.w / box.w / 2 - 0.25, region.h / box.h / 2 - 0.25])


def candidates(random: np.random.Generator, count: int, box: Box, region: Box, shift: float, scale: float) -> Array:
    """`shift` is in mean sides, so that a thin target may move as far sideways as lengthways."""
    return gaussian(random, count, np.minimum(shift * mean_side(box), reach(box, region) / 2), scale)


def positives(random: np.random.Generator, count: int) -> Array:
    return selected(lambda: gaussian(random, 2 * count, 0.1, 0.09), count, 0.7, 1)


def regression_examples(random: np.random.Generator, count: int) -> Array:
    return selected(lambda: gaussian(random, 2 * count, 0.15, 0.17, aspect=0.1), count, 0.6, 1)


def negatives(random: np.random.Generator, count: int, most_overlap: float, reach: Array) -> Array:
    """Boxes from all over the search region."""

    def draw() -> Array:
        offsets = gaussian(random, 2 * count, 0, 0.25)
        offsets[:, :2] = random.uniform(-1, 1, (2 * count, 2)) * reach
        return offsets

    return selected(draw, count, 0, most_overlap)


def selected(draw: Callable[[], Array], count: int, least_overlap: float, most_overlap: float) -> Array:
    kept = np.empty((0, 4), np.float32)
    while len(kept) < count:
        offsets = draw()
        overlap = overlaps(offsets)
        kept = np.concatenate([kept, offsets[(least_overlap <= overlap) & (overlap <= most_overlap)]])
    return kept[:count]
