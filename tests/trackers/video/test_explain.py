from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers import Box, Estimate, TrackedFrame
from trackers.explanations import Heatmap, TopDownExplanation, TreeExplanation, TreeNode
from trackers.registry import DEFAULT_TRACKER
from trackers.video.drawing import BLUE, GREEN, ORANGE, cut_out
from trackers.video.explain.layout import HEIGHT, WIDTH
from trackers.video.explain.maps import MapView
from trackers.video.explain.tree import assign_lanes
from trackers.video.painter import Painter

BOX = Box(40, 30, 20, 20)
YELLOW, PINK = (1, 250, 250), (200, 100, 250)


def paint(*steps):
    """The last picture of a run in which each step is a frame's colour and the tracker's explanation."""
    painter = Painter("Tracker")
    for number, (colour, explanation) in enumerate(steps):
        image = np.full((120, 160, 3), colour, np.uint8)
        picture = painter.paint(
            TrackedFrame(number, 0.0, image, {"0": Estimate(BOX)}, explanations={"0": explanation}), {"0": 1}
        )
    return picture[:, :-WIDTH], picture[:, -WIDTH:]


def area_of(colour, image):
    return (image == colour).all(axis=2).sum()


def node(id, parent, weight=0.5):
    return TreeNode(id, parent, frame=id, box=BOX, reliability=0.9, weight=weight)


@st.composite
def forests(draw):
    """The newest nodes of a random tree."""
    nodes = [node(id, draw(st.integers(0, id - 1)) if id else None) for id in range(draw(st.integers(1, 40)))]
    return tuple(nodes[-draw(st.integers(1, 30)) :])


def test_a_cut_out_at_the_same_scale_is_a_slice():
    image = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)
    assert np.array_equal(cut_out(image, Box(7, 5, 30, 20), (30, 20)), image[5:25, 7:37])
    halved = cv2.resize(image, (30, 20), interpolation=cv2.INTER_AREA)
    assert np.abs(cut_out(image, Box(0, 0, 60, 40), (30, 20)) - halved.astype(int)).max() <= 1


def test_a_map_and_its_marks_lie_on_the_same_place():
    values = np.zeros((8, 8), np.float32)
    values[4, 6] = 1  # the cell round (110, 50) in the frame
    view = MapView(np.zeros((120, 160, 3), np.uint8), Heatmap(Box(-20, -40, 160, 160), values), side=320)
    hot = np.argwhere(view.picture[..., 2] > 100).mean(0)  # redder than the grey beyond the frame
    view.mark_point((110, 50), PINK)
    assert np.argwhere((view.picture == PINK).all(axis=2)).mean(0) == pytest.approx((180, 260), abs=0.5)
    assert hot == pytest.approx((180, 260), abs=1)


@pytest.mark.parametrize(("won", "colour"), [(True, GREEN), (False, ORANGE)])
def test_a_redetection_is_on_the_video_for_its_frame_and_stays_on_the_panel(won, colour):
    heatmap = Heatmap(Box(0, 0, 120, 120), np.eye(8, dtype=np.float32))
    busy = TopDownExplanation((("ball", 5), ("orange", 2)), heatmap, (90, 80), Box(80, 70, 20, 20), won)
    resting = TopDownExplanation(busy.votes, None, None, None, False)
    video, panel = paint((0, busy))
    assert tuple(video[5 * 70, 5 * 90]) == colour
    assert tuple(video[5 * 80, 5 * 90]) == BLUE

    later_video, later_panel = paint((0, busy), (0, resting))
    assert area_of(colour, later_video) == 0
    assert np.array_equal(later_panel[40:], panel[40:])
    assert area_of(colour, panel) > area_of(colour, paint((0, replace(busy, redetection=None)))[1])


def test_a_node_keeps_the_picture_of_its_birth_until_it_retires():
    root, child = node(0, None), node(1, 0)
    steps = [(YELLOW, TreeExplanation((root,))), (PINK, TreeExplanation((root, child)))]
    _, panel = paint(*steps, (0, None), (0, TreeExplanation((root, child))))
    assert area_of(YELLOW, panel) == area_of(PINK, panel) > 1000
    _, panel = paint(*steps, (0, TreeExplanation((child,))))
    assert area_of(YELLOW, panel) == 0


def test_a_weight_s_bar_grows_with_it():
    light, heavy = (paint((0, TreeExplanation((node(0, None, weight),))))[1] for weight in (0.1, 0.9))
    assert area_of(BLUE, heavy) > area_of(BLUE, light) + 200


@given(forests())
def test_no_edge_runs_through_another_branch(nodes):
    """An edge runs along its parent's row, then down its child's lane. Rows are in the order of the ids."""
    lanes = assign_lanes(nodes)
    rows = {key: max(key, nodes[0].id - 1) for key in lanes}  # retired parents share the top row
    owners = {(rows[key], lanes[key]): key for key in lanes}
    assert len(owners) == len(lanes)
    for child in (node for node in nodes if node.parent is not None):
        across = [(rows[child.parent], lane) for lane in range(lanes[child.parent], lanes[child.id] + 1)]
        down = [(row, lanes[child.id]) for row in range(rows[child.parent], child.id)]
        assert all(owners.setdefault(cell, child.parent) == child.parent for cell in across + down)


@given(forests())
def test_any_tree_fits_its_panel(nodes):
    _, panel = paint((PINK, TreeExplanation(nodes)))
    assert cv2.connectedComponents((panel == PINK).all(axis=2).astype(np.uint8))[0] - 1 == len(nodes)


@pytest.mark.parametrize("name", ["WSJSSC", "TCNN", DEFAULT_TRACKER])
def test_the_real_trackers_are_explained(name, device, track, folder, tmp_path):
    boxes = "--box", "8,18,24,24", "--box", "118,78,24,24"
    picture = tmp_path / "explained.png"
    assert track(folder, *boxes, "--tracker", name, "--device", device, "--explain", "--render", picture) == 0
    image = cv2.imread(str(picture))
    assert image.shape == (HEIGHT, 800 + 2 * WIDTH, 3)
    for panel in np.hsplit(image[100:, 800:], 2):  # below the line that a panel without evidence has
        assert area_of((255, 255, 255), panel) < 0.97 * panel[..., 0].size
