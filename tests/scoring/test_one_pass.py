import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from vot.region import Rectangle, Special

from vot_wrappers.scoring import OnePassScores, Run
from vot_wrappers.scoring.overlap import box_overlaps, pixel_overlap, pixel_overlaps_of_boxes

coordinates = st.integers(-60, 120).map(lambda halves: halves / 2)
boxes = st.tuples(coordinates, coordinates, *[st.integers(0, 80).map(lambda halves: halves / 2)] * 2)


@given(st.lists(st.tuples(boxes, boxes), min_size=20, max_size=20))
def test_boxes_have_the_overlap_that_the_toolkit_counts_in_pixels(pairs):
    theirs = [pixel_overlap(Rectangle(*a), Rectangle(*b), (50, 40)) for a, b in pairs]
    assert pixel_overlaps_of_boxes(*np.swapaxes(pairs, 0, 1), (50, 40)) == pytest.approx(theirs)


def test_pixels_outside_the_image_do_not_count_for_vot_but_do_for_otb():
    inside, across = (0, 0, 10, 10), (-10, 0, 20, 10)
    assert pixel_overlap(Rectangle(*across), Rectangle(*inside), None) == 1
    assert box_overlaps(np.array([across], float), np.array([inside], float)) == 0.5


def test_thresholds_are_strict_for_overlap_and_inclusive_for_distance():
    truth = [Rectangle(0, 0, 60, 10)] * 3 + [Special(0)]
    regions = [Special(1), Rectangle(20, 0, 60, 10), Rectangle(21, 0, 60, 10), Rectangle(500, 0, 60, 10)]
    scores = OnePassScores({"a": [Run(regions, truth)]})
    assert scores.op.value == pytest.approx(1 / 3)  # the second frame's overlap is exactly 0.5
    assert scores.dp.value == pytest.approx(2 / 3)  # and its centre exactly 20 px off


def test_it_agrees_with_got10k():
    otb = pytest.importorskip("got10k.experiments.otb")
    reference = otb.ExperimentOTB.__new__(otb.ExperimentOTB)  # its constructor downloads the dataset
    reference.nbins_iou, reference.nbins_ce = 21, 51
    random, runs, curves = np.random.default_rng(0), {}, []
    for length in (30, 200, 75):
        truth = random.integers(20, 120, (length, 4)).astype(float)
        boxes = (truth + random.normal(0, 1, (length, 4)) * [20, 20, 4, 4]).astype(np.float32).astype(float)
        boxes[0] = truth[0]
        curves.append(reference._calc_curves(*reference._calc_metrics(boxes, truth)))
        regions = [Special(1), *(Rectangle(*box) for box in boxes[1:])]
        runs[str(length)] = [Run(regions, [Rectangle(*box) for box in truth], (100, 100))]
    success, precision = (np.mean(kind, axis=0) for kind in zip(*curves, strict=True))

    scores = OnePassScores(runs)

    assert scores.success_curve == pytest.approx(success)
    assert scores.precision_curve == pytest.approx(precision)
    assert [scores.auc.value, scores.dp.value, scores.op.value] == pytest.approx(
        [success.mean(), precision[20], success[10]]
    )
