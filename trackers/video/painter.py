"""A frame with its estimates drawn on it and, for `--explain`, a panel for each target beside it."""

from collections.abc import Sequence

import numpy as np

from trackers import Estimate, Tracker
from trackers.explanations import TopDownExplanation
from trackers.interface import Frame
from trackers.video.drawing import draw_estimate, resized, target_colour
from trackers.video.explain import layout
from trackers.video.explain.maps import draw_redetection
from trackers.video.explain.panel import Panel
from trackers.video.sources import NumberedFrame


class Painter:
    def __init__(self, name: str, explained: Sequence[Tracker]) -> None:
        """`explained` holds each target's tracker, or none for a picture without panels."""
        self._panels = [
            (tracker, Panel(f"{name}, target {target}", target_colour(target)))
            for target, tracker in enumerate(explained)
        ]

    def paint(self, frame: NumberedFrame, estimates: Sequence[Estimate]) -> Frame:
        # A small video grows to the panels' height, so that their text stays legible.
        zoom = max(1.0, layout.HEIGHT / frame.image.shape[0]) if self._panels else 1.0
        picture = resized(frame.image, zoom)
        panels = []
        for (tracker, panel), estimate in zip(self._panels, estimates, strict=False):
            explanation = tracker.explain()
            if isinstance(explanation, TopDownExplanation):
                draw_redetection(picture, explanation, zoom)
            panels.append(resized(panel.draw(frame, estimate.box, explanation), picture.shape[0] / layout.HEIGHT))
        for target, estimate in enumerate(estimates):
            draw_estimate(picture, estimate, target, zoom)
        return np.hstack([picture, *panels])
