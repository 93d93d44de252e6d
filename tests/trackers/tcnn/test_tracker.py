"""TCNN and its variants, through the public interface."""

import cv2
import numpy as np
import pytest
import torch

import trackers
from trackers import Box
from trackers.runtime import Runtime
from trackers.tcnn.crops import CONTEXT, Crops
from trackers.tcnn.settings import TCNN_REFERENCE

PATH = [Box(70 + 4 * n, 94 + n, 40, 32) for n in range(13)]


def follow(tracker, draw, path):
    tracker.init(draw(path[0]), path[0])
    return [tracker.update(draw(box)) for box in path[1:]]


def test_each_name_tells_its_real_features():
    assert {name: trackers.describe(name).backbone for name in ("TCNN", "TCNN_Linear", "TCNN_DINO")} == {
        "TCNN": "ResNet-18",
        "TCNN_Linear": "ResNet-18",
        "TCNN_DINO": "DINOv2-small + colours + HOG",
    }
    with pytest.raises(ValueError, match="use the tracker TCNN_DINO"):
        trackers.describe("TCNN", backbone="dinov2")


def test_one_seed_gives_one_run_and_a_second_init_a_new_draw(draw, device):
    first, twin, other = (trackers.create("TCNN", device=device, seed=seed) for seed in (1, 1, 2))
    run = follow(first, draw, PATH)
    assert follow(twin, draw, PATH) == run
    assert follow(other, draw, PATH[:3]) != run[:2]
    assert follow(first, draw, PATH[:3]) != run[:2]


def test_the_ablations_differ_in_their_trees(draw, device):
    """The target is hidden while node 2 learns. A chain builds on that node, and a tree goes round it."""

    def nodes(name):
        tracker = trackers.create(name, device=device, node_interval=2)
        follow(tracker, draw, [PATH[0]] * 3 + [Box(-500, 0, 40, 32)] * 2 + [PATH[0]] * 3)
        return tracker.explain().nodes

    assert [(node.id, node.weight) for node in nodes("TCNN_Single")] == [(3, 1)]
    assert [(node.parent, node.weight) for node in nodes("TCNN_Linear")] == [(p, 0.25) for p in (None, 0, 1, 2)]
    equal, weighted = nodes("TCNN_TreeMean"), nodes("TCNN")
    assert {equal[3].parent, weighted[3].parent} <= {0, 1}
    assert {node.weight for node in equal} == {0.25}
    assert sum(node.weight for node in weighted) == pytest.approx(1)
    assert weighted[2].weight < weighted[3].weight / 2


def test_confidence_falls_while_the_target_is_hidden(draw, device):
    path = [PATH[0]] * 3 + [Box(-500, 0, 40, 32)] * 12 + [PATH[0]]
    estimates = follow(trackers.create("TCNN", device=device), draw, path)
    assert [estimate.lost for estimate in estimates] == [False] * 2 + [True] * 12 + [False]


def test_confidence_doubts_what_only_later_nodes_know_and_does_not_steer(draw, device):
    def fading_to_a_disc(**settings):
        tracker = trackers.create("TCNN", device=device, node_interval=1, active_nodes=2, **settings)
        frame, disc = draw(PATH[0]), cv2.circle(draw(Box(-500, 0, 40, 32)), (90, 110), 17, (0, 0, 255), -1)
        tracker.init(frame, PATH[0])
        return [tracker.update(np.uint8(frame * (1 - t) + disc * t)) for t in (0.2, 0.4, 0.6, 0.8, 1, 1, 1)]

    mixed, tree_only = fading_to_a_disc(), fading_to_a_disc(root_share=0)
    assert [(e.box, e.lost) for e in mixed] == [(e.box, e.lost) for e in tree_only]
    assert mixed[-1].confidence < tree_only[-1].confidence - 0.05


def test_the_reference_follows_and_grows_a_node(draw, device):
    fewer = {"first_negatives": 300, "candidates": 96, "positives": 10, "negatives": 30, "node_interval": 2}
    tracker = trackers.create("TCNN_Reference", device=device, **fewer)
    assert follow(tracker, draw, PATH[:4])[-1].box == pytest.approx(PATH[3], abs=5)
    assert [node.parent for node in tracker.explain().nodes] == [None, 0]


def test_a_crop_has_the_frames_own_pixels_even_outside_the_search_region(random):
    frame, region = random.integers(0, 256, (240, 320, 3), np.uint8), Box(0, 0, 100, 100)
    crops = Crops(Runtime("cpu"), TCNN_REFERENCE)
    crops.look(frame, region)
    box = Box(200, 120, 75, 75).scaled(1 / CONTEXT).within(region)
    (cut,) = crops._chunks(torch.tensor([[*box.centre, box.w, box.h]], dtype=torch.float64))
    assert np.array_equal(cut[0], frame[120:195, 200:275])
