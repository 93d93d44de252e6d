"""TCNN's tree, as on its slides. Time runs down, a row for each active node, and each branch has its own lane."""

import itertools
from collections.abc import Sequence

from trackers import Box
from trackers.explanations import TreeExplanation, TreeNode
from trackers.interface import Frame
from trackers.video.drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    WHITE,
    cut_out,
    draw_bar,
    draw_box,
    draw_dot,
    draw_outline,
    fill,
    paste,
    text_width,
    write,
)
from trackers.video.explain.layout import HEIGHT, MARGIN, TOP, WIDTH
from trackers.video.frames import NumberedFrame

THUMBNAIL = 40
CONTEXT = 1.15  # a thumbnail's side, over the box's longer one
ROW = 50
LANE = 56
RETIRED_ROW = TOP - 6  # a retired parent is a dot up here
TREE_TOP = TOP + 18
TREE_WIDTH = 230
NAME_COLUMN, RELIABILITY_COLUMN, WEIGHT_COLUMN = 256, 330, 408
BAR = 58
STRIPE = (248, 246, 244)


class TreeFigure:
    def __init__(self, start: int) -> None:
        self._thumbnails: dict[int, Frame] = {}
        self._start = start  # the tracker counts frames from its start, the video from its own

    def draw(self, canvas: Frame, frame: NumberedFrame, explanation: TreeExplanation) -> None:
        nodes = explanation.nodes
        self._thumbnails = {node.id: self._thumbnail(node, frame.image) for node in nodes}

        lanes = assign_lanes(nodes)
        row = min(ROW, (HEIGHT - TREE_TOP - MARGIN) / len(nodes))
        side = max(1, int(row * THUMBNAIL / ROW))
        lane = min(LANE, (TREE_WIDTH - side) / max(1, *lanes.values()))
        heights = {node.id: TREE_TOP + (rank + 0.5) * row for rank, node in enumerate(nodes)}
        left = MARGIN + (TREE_WIDTH - lane * max(lanes.values())) / 2
        centres = {key: (left + lanes[key] * lane, heights.get(key, RETIRED_ROW)) for key in lanes}

        for height in list(heights.values())[::2]:
            fill(canvas, Box(0, height - row / 2, WIDTH, row), STRIPE)
        for node in nodes:
            if node.parent is not None:
                parent, child = centres[node.parent], centres[node.id]
                draw_outline(canvas, [parent, (child[0], parent[1]), child], GREY, 2, closed=False)
        for retired in lanes.keys() - heights.keys():
            x, y = centres[retired]
            draw_dot(canvas, (x, y), GREY, 11)
            write(canvas, str(retired), (x - text_width(str(retired), 0.38) / 2, y + 4), WHITE, 0.38)

        write(canvas, "node", (NAME_COLUMN, TOP), size=0.45)
        write(canvas, "reliability", (RELIABILITY_COLUMN, TOP), GREEN, 0.45)
        write(canvas, "weight", (WEIGHT_COLUMN, TOP), BLUE, 0.45)
        for node in nodes:
            slot = Box.around(centres[node.id], side, side)
            paste(
                canvas, cut_out(self._thumbnails[node.id], Box(0, 0, THUMBNAIL, THUMBNAIL), (side, side)), slot.at(0, 0)
            )
            draw_box(canvas, slot, INK, 1)
            _draw_figures(canvas, node, self._start + node.frame, heights[node.id])

    def _thumbnail(self, node: TreeNode, image: Frame) -> Frame:
        """A node is first seen in the frame of its birth, which is when its picture is taken."""
        if node.id in self._thumbnails:
            return self._thumbnails[node.id]
        side = CONTEXT * max(node.box.w, node.box.h)
        return cut_out(image, node.box.resized(side, side), (THUMBNAIL, THUMBNAIL))


def assign_lanes(nodes: Sequence[TreeNode]) -> dict[int, int]:
    """A lane for each node and retired parent, by id. The eldest child goes on in its parent's, and no edges cross."""
    children: dict[int, list[int]] = {node.id: [] for node in nodes}
    for node in nodes:
        if node.parent is not None:
            children.setdefault(node.parent, []).append(node.id)
    roots = children.keys() - {node.id for node in nodes if node.parent is not None}

    lanes: dict[int, int] = {}
    free = itertools.count()
    waiting = sorted(roots, reverse=True)
    while waiting:
        key = waiting.pop()
        if key not in lanes:
            lanes[key] = next(free)
        if children[key]:
            lanes[children[key][0]] = lanes[key]
            waiting.extend(reversed(children[key]))
    return lanes


def _draw_figures(canvas: Frame, node: TreeNode, born: int, middle: float) -> None:
    write(canvas, f"CNN {node.id}", (NAME_COLUMN, middle), size=0.45)
    write(canvas, f"frame {born}", (NAME_COLUMN, middle + 14), GREY, 0.36)
    for left, value, colour in ((RELIABILITY_COLUMN, node.reliability, GREEN), (WEIGHT_COLUMN, node.weight, BLUE)):
        write(canvas, f"{value:.2f}", (left, middle), size=0.45)
        draw_bar(canvas, Box(left, middle + 6, BAR, 6), value, colour)
