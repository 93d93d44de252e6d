"""Floors on real video, well under today's scores and well over those of a box that stays where it is."""

from functools import cache
from itertools import islice

import cv2
import numpy as np
import pytest

import trackers
from trackers import Box

FRAMES = 60
VIDEOS = ("otb/Crossing", "otb/Surfer", "vot2014/sphere")


@cache
def video(folder):
    capture = cv2.VideoCapture(str(folder / "video.mp4"))
    rows = islice(np.loadtxt(folder / "groundtruth.txt", delimiter=","), FRAMES)
    return [(capture.read()[1], Box(*row) if len(row) == 4 else Box.from_polygon(row.reshape(-1, 2))) for row in rows]


def mean_overlap(tracker, frames):
    tracker.init(*frames[0])
    return np.mean([tracker.update(frame).box.overlap(truth) for frame, truth in frames[1:]])


@pytest.mark.parametrize("name", ["JSSC", "WSJSSC", "TCNN", "TCNN_DINO", "WSJSSC_Plus"])
def test_overlap_has_not_collapsed(name, shared, device):
    tracker = trackers.create(name, device=device)
    assert min(mean_overlap(tracker, video(shared / "videos" / folder)) for folder in VIDEOS) > 0.55
