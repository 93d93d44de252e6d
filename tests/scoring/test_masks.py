import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vot_wrappers.scoring.masks import contour_accuracy, region_similarity


def outline_points(mask):
    """By the definition, pixel by pixel: a neighbour to the right, below or both, inside the frame, differs."""
    return np.array([p for p in np.ndindex(mask.shape) if (mask[p[0] : p[0] + 2, p[1] : p[1] + 2] != mask[p]).any()])


def blobs(seed, shape=(30, 260)):
    random, mask = np.random.default_rng(seed), np.zeros(shape, bool)
    for y, x, h, w in random.integers([0, 0, 1, 1], [30, 40, 25, 25], (3, 4)):
        mask[y : y + h, x : x + w] = True
    return mask


@pytest.mark.parametrize("seed", range(5))
def test_f_matches_outline_pixels_within_0_8_percent_of_the_diagonal(seed):
    found, truth = blobs(seed), blobs(seed + 100)
    near = np.linalg.norm(outline_points(found)[:, None] - outline_points(truth), axis=2) <= 3  # 2.09, rounded up
    precision, recall = near.any(axis=1).mean(), near.any(axis=0).mean()
    assert contour_accuracy(found, truth) == pytest.approx(2 * precision * recall / (precision + recall))


@given(st.integers(0, 1000))
def test_a_mask_matches_itself_and_not_an_empty_one(seed):
    mask, empty = blobs(seed), np.zeros((30, 260), bool)
    for score in (region_similarity, contour_accuracy):
        assert [score(mask, mask), score(empty, empty), score(mask, empty), score(empty, mask)] == [1, 1, 0, 0]


def test_j_is_intersection_over_union():
    assert region_similarity(np.array([[1, 1, 0, 0]], bool), np.array([[0, 1, 1, 0]], bool)) == pytest.approx(1 / 3)
