"""From a mask's extent to the target's box and to the next crop."""

from trackers.geometry import Box

MOST_PADDING = 4.0  # more would leave a tiny target too few cells
UNIT = Box(0, 0, 1, 1)


class Boxing:
    """Users draw boxes loosely or tightly, so the first box's proportion to the first mask is kept."""

    def __init__(self, box: Box, extent: Box, bounds: Box) -> None:
        self._proportion, self._bounds = box.intersection(bounds).within(extent), bounds

    def box(self, extent: Box, known: Box) -> Box:
        """The box for a mask. Where the frame's border cuts the mask, the box goes on to its known size."""
        x, y, w, h = extent.part(self._proportion)
        if extent.x < 1 or extent.x + extent.w > self._bounds.w - 1:
            x, w = x - max(known.w - w, 0) * (extent.x < 1), max(known.w, w)
        if extent.y < 1 or extent.y + extent.h > self._bounds.h - 1:
            y, h = y - max(known.h - h, 0) * (extent.y < 1), max(known.h, h)
        return Box(x, y, w, h)

    def extent(self, box: Box) -> Box:
        return box.part(UNIT.within(self._proportion))


def region_round(box: Box, padding: float, context: float, bounds: Box) -> Box:
    """The crop for a target. It stops at the frame's border, as the pictures that SAM was trained on do."""
    inside = box.moved_to(bounds.nearest(box.centre))
    return inside.padded(max(padding, min(context / box.side, MOST_PADDING))).intersection(bounds)


def enclosing(one: Box, other: Box) -> Box:
    x, y = min(one.x, other.x), min(one.y, other.y)
    return Box(x, y, max(one.x + one.w, other.x + other.w) - x, max(one.y + one.h, other.y + other.h) - y)
