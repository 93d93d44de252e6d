"""Maps over the search region: WSJSSC's class activation (its paper's Fig. 2 and 3), and WSJSSC_Plus's foreground."""

from typing import cast

import cv2
import numpy as np

from trackers import Box, Point
from trackers.explanations import Heatmap, ObjectMapExplanation, TopDownExplanation
from trackers.interface import Frame
from trackers.video.drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    Colour,
    corners_of,
    cut_out,
    draw_bar,
    draw_box,
    draw_dot,
    draw_outline,
    paste,
    write,
)
from trackers.video.explain.layout import MARGIN, TOP, WIDTH
from trackers.video.frames import NumberedFrame

MAP_SIDE = 270
MAP_OPACITY = 0.5
VOTES_TOP = TOP + MAP_SIDE + 38
VOTE_ROW = 22
LONGEST_NAME = 22


class MapView:
    """A heat map over its part of the frame, which takes marks in the frame's coordinates."""

    def __init__(self, image: Frame, heatmap: Heatmap, side: int) -> None:
        self._region = region = heatmap.region
        self._zoom = side / max(region.w, region.h)
        size = max(1, round(region.w * self._zoom)), max(1, round(region.h * self._zoom))
        levels = np.clip(cv2.resize(heatmap.values, size, interpolation=cv2.INTER_CUBIC), 0, 1)
        heat = cv2.applyColorMap((255 * levels).astype(np.uint8), cv2.COLORMAP_JET)
        self.picture = cast(Frame, cv2.addWeighted(heat, MAP_OPACITY, cut_out(image, region, size), 1 - MAP_OPACITY, 0))

    def mark_box(self, box: Box, colour: Colour) -> None:
        draw_outline(self.picture, [self._place(corner) for corner in corners_of(box)], colour, 2)

    def mark_point(self, point: Point, colour: Colour) -> None:
        draw_dot(self.picture, self._place(point), colour)

    def _place(self, point: Point) -> Point:
        return (point[0] - self._region.x) * self._zoom, (point[1] - self._region.y) * self._zoom


class TopDownFigure:
    """The latest activation map stays up, under its frame's number, while the network rests."""

    def __init__(self) -> None:
        self._map: tuple[str, Frame] | None = None
        self._tried = self._won = 0

    def draw(
        self, canvas: Frame, frame: NumberedFrame, box: Box, explanation: TopDownExplanation, colour: Colour
    ) -> None:
        self._tried += explanation.redetection is not None
        self._won += explanation.redetection_won
        if explanation.activation:
            view = MapView(frame.image, explanation.activation, MAP_SIDE)
            view.mark_box(box, colour)
            if explanation.redetection:
                view.mark_box(explanation.redetection, _redetection_colour(explanation))
            if explanation.salient_point:
                view.mark_point(explanation.salient_point, BLUE)
            self._map = f"Activation map of '{_short(explanation.votes[0][0])}', frame {frame.number}", view.picture
        if self._map:
            caption, picture = self._map
            write(canvas, caption, (MARGIN, TOP))
            paste(canvas, picture, (MARGIN, TOP + 10))
        self._draw_key(canvas, colour)
        _draw_votes(canvas, explanation.votes)

    def _draw_key(self, canvas: Frame, colour: Colour) -> None:
        left = 2 * MARGIN + MAP_SIDE
        draw_dot(canvas, (left + 7, TOP + 25), BLUE)
        write(canvas, "salient point", (left + 24, TOP + 30))
        write(canvas, "Re-detections", (left, TOP + 110))
        for top, mark, text in (
            (TOP + 48, colour, "estimate"),
            (TOP + 126, GREEN, f"{self._won} accepted"),
            (TOP + 156, ORANGE, f"{self._tried - self._won} rejected"),
        ):
            draw_box(canvas, Box(left, top, 14, 14), mark)
            write(canvas, text, (left + 24, top + 12))


def draw_redetection(image: Frame, explanation: TopDownExplanation, zoom: float) -> None:
    """Mark this frame's re-detection on the video itself, which is the frame enlarged by `zoom`."""
    if explanation.redetection:
        box = Box(*(value * zoom for value in explanation.redetection))
        colour = _redetection_colour(explanation)
        draw_box(image, box, colour, 6 if explanation.redetection_won else 2)
        if point := explanation.salient_point:
            draw_dot(image, (point[0] * zoom, point[1] * zoom), BLUE)


def draw_object_map(
    canvas: Frame, frame: NumberedFrame, box: Box, explanation: ObjectMapExplanation, colour: Colour
) -> None:
    view = MapView(frame.image, explanation.foreground, WIDTH - 2 * MARGIN)
    view.mark_box(box, colour)
    write(canvas, "Map of this object: red is target, blue is background", (MARGIN, TOP), size=0.48)
    paste(canvas, view.picture, (MARGIN, TOP + 10))


def _draw_votes(canvas: Frame, votes: tuple[tuple[str, int], ...]) -> None:
    write(canvas, "Votes for the first frame's top classes", (MARGIN, VOTES_TOP))
    most = max((count for _, count in votes), default=0) or 1
    for rank, (name, count) in enumerate(votes):
        baseline = VOTES_TOP + (rank + 1) * VOTE_ROW
        write(canvas, _short(name), (MARGIN, baseline), GREY if rank else INK, 0.45)
        draw_bar(canvas, Box(200, baseline - 11, 210, 12), count / most, GREY if rank else BLUE)
        write(canvas, str(count), (418, baseline), GREY if rank else INK, 0.45)


def _redetection_colour(explanation: TopDownExplanation) -> Colour:
    return GREEN if explanation.redetection_won else ORANGE


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 3] + "..."
