"""One target's panel, whichever kind of evidence its tracker gives."""

import numpy as np

from trackers import Box
from trackers.explanations import Explanation, ObjectMapExplanation, TopDownExplanation, TreeExplanation
from trackers.interface import Frame
from trackers.video.drawing import GREY, WHITE, Colour, fill, write
from trackers.video.explain.layout import HEIGHT, MARGIN, TOP, WIDTH
from trackers.video.explain.maps import TopDownFigure, draw_object_map
from trackers.video.explain.tree import TreeFigure
from trackers.video.frames import NumberedFrame


class Panel:
    """Draw it on every frame: it remembers what a tracker shows only once, such as a new node's picture."""

    def __init__(self, title: str, colour: Colour) -> None:
        self._title = title
        self._colour = colour
        self._start: int | None = None

    def draw(self, frame: NumberedFrame, box: Box, explanation: Explanation | None, start: int) -> Frame:
        """`start` is the frame of the target's latest prompt, where its evidence begins anew."""
        if start != self._start:
            self._start, self._top_down, self._tree = start, TopDownFigure(), TreeFigure(start)
        canvas = np.full((HEIGHT, WIDTH, 3), WHITE, np.uint8)
        fill(canvas, Box(0, 0, WIDTH, 32), self._colour)
        write(canvas, f"{self._title}, frame {frame.number}", (MARGIN, 22), WHITE, 0.55)
        match explanation:
            case TopDownExplanation():
                self._top_down.draw(canvas, frame, box, explanation, self._colour)
            case TreeExplanation():
                self._tree.draw(canvas, frame, explanation)
            case ObjectMapExplanation():
                draw_object_map(canvas, frame, box, explanation, self._colour)
            case None:
                write(canvas, "The tracker shows no evidence for this frame.", (MARGIN, TOP), GREY)
        return canvas
