"""A frame with its estimates drawn on it and, for `--explain`, a panel for each target beside it."""

from collections.abc import Mapping

import numpy as np

from trackers.explanations import TopDownExplanation
from trackers.geometry import Box
from trackers.interface import Frame
from trackers.video.drawing import draw_estimate, draw_mask, resized, target_colour
from trackers.video.explain import layout
from trackers.video.explain.maps import draw_redetection
from trackers.video.explain.panel import Panel
from trackers.video.following import TrackedFrame


class Painter:
    def __init__(self, explained: str | None = None) -> None:
        """`explained` is the tracker's name, for a picture with panels."""
        self._explained = explained
        self._panels: dict[str, Panel] = {}

    def zoom(self, image: Frame) -> float:
        """A small video grows to the panels' height, so that their text stays legible."""
        return max(1.0, layout.HEIGHT / len(image)) if self._explained else 1.0

    def paint(self, frame: TrackedFrame, ids: Mapping[str, int]) -> Frame:
        picture, zoom = frame.image.copy(), self.zoom(frame.image)
        for name, estimate in frame.estimates.items():
            if estimate.mask is not None:
                draw_mask(picture, estimate.mask, target_colour(ids[name]))
        if zoom > 1:
            picture = resized(picture, zoom)
        for explanation in frame.explanations.values():
            if isinstance(explanation, TopDownExplanation):
                draw_redetection(picture, explanation, zoom)
        for name, estimate in frame.estimates.items():
            draw_estimate(picture, estimate, name, target_colour(ids[name]), zoom)
        if not self._explained:
            return picture
        if not self._panels:  # only once, for a video's size cannot change
            self._panels = {name: Panel(f"{self._explained}, target {name}", target_colour(ids[name])) for name in ids}
        return np.hstack([picture, *(self._panel(name, frame, len(picture)) for name in self._panels)])

    def _panel(self, name: str, frame: TrackedFrame, height: int) -> Frame:
        box = frame.estimates[name].box if name in frame.estimates else Box(0, 0, 0, 0)
        panel = self._panels[name].draw(frame, box, frame.explanations.get(name), frame.prompted_at.get(name, 0))
        return resized(panel, height / layout.HEIGHT)
