"""SAM 2 without its memory: a mask from a box or a point."""

from dataclasses import replace

from trackers.geometry import Box, Point
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.runtime import Runtime
from trackers.sam.boxing import region_round
from trackers.sam.decoder import Decoder, Role
from trackers.sam.encoder import Encoder
from trackers.sam.network import SAM2
from trackers.sam.segment import Segment

PADDING = 0.5
GENEROSITY = 1.0  # added to the logits in a box, for SAM leaves out thin parts that reach its sides
CONTEXT = 48
LEAST_FIT = 0.4  # of the mask's box with the user's
ZOOMS = (2.5, 6)
READING_WEIGHTS = (1.0, 0.3, 0.3)  # SAM's first reading of a point is the whole object, and the others are parts


class Prompter:
    def __init__(self, runtime: Runtime, network: SAM2, size: int) -> None:
        self._runtime, self._size, self._no_memory = runtime, size, network.no_memory.view(1, -1, 1, 1)
        self._encoder, self._decoder = Encoder(network, size), Decoder(network, size)

    def from_box(self, frame: Frame, bounds: Box, box: Box) -> Segment:
        """The object that fills the box or, if there is none, all of the box."""
        box = box.intersection(bounds)
        corners = {Role.TOP_LEFT: box.at(0, 0), Role.BOTTOM_RIGHT: box.at(1, 1)}
        [segment] = self._ask(frame, region_round(box, PADDING, CONTEXT, bounds), corners)
        segment = replace(segment, logits=segment.logits + GENEROSITY)
        return segment if segment.box and segment.box.overlap(box) >= LEAST_FIT else Segment.filling(box)

    def from_point(self, frame: Frame, bounds: Box, point: Point) -> Segment:
        """The object at the point. Its size is unknown, so SAM sees the whole frame and then ever closer views."""
        scored = []
        for region in bounds, *(Box.around(point, bounds.side / zoom, bounds.side / zoom) for zoom in ZOOMS):
            readings = self._ask(frame, region.intersection(bounds), {Role.INSIDE: point})
            for reading, weight in zip(readings, READING_WEIGHTS, strict=True):
                segment = reading.without_strays(Box.around(point, 1, 1))
                if segment.box and segment.box.contains(point) and not segment.is_cut(bounds):
                    scored.append((weight * segment.quality, segment.box))
        if not scored:
            raise ValueError(f"no object was found at the point {point}: choose another, or give a box")
        return self.from_box(frame, bounds, max(scored)[1])  # a closer look

    def _ask(self, frame: Frame, region: Box, points: dict[Role, Point]) -> list[Segment]:
        features = self._encoder(self._runtime.tensor(crop(frame, region, self._size)))
        features.cells.add_(self._no_memory)
        prompt = self._decoder.prompt([Box(*point, 0, 0).within(region)[:2] for point in points.values()], list(points))
        return self._decoder(features, prompt, ambiguous=len(points) == 1).segments(region)
