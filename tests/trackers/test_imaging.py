import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers import Box
from trackers.imaging import crop, is_blank, is_empty

NOISE = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)


def test_a_crop_at_the_frames_own_scale_is_a_slice():
    assert np.array_equal(crop(NOISE, Box(10, 20, 16, 16), 16), NOISE[20:36, 10:26])


@given(st.integers(-100, 100), st.integers(-100, 100))
def test_the_border_repeats_as_numpy_pads_it(x, y):
    padded = np.pad(NOISE, ((120, 120), (120, 120), (0, 0)), mode="edge")
    assert np.array_equal(crop(NOISE, Box(x, y, 16, 16), 16), padded[y + 120 : y + 136, x + 120 : x + 136])


@given(st.floats(5, 100), st.floats(8, 140))
def test_each_pixel_is_sampled_at_its_centre(left, width):
    ramp = np.tile(np.arange(256, dtype=np.uint8), (200, 1))  # the value at x is x - 0.5
    centres = left + (np.arange(16) + 0.5) * width / 16
    assert crop(ramp, Box(left, 10, width, width), 16)[0, :, 0] == pytest.approx(centres - 0.5, abs=1.01)


def test_noise_is_blank_but_a_dim_object_or_fine_texture_is_not():
    dark = np.random.default_rng(0).normal(10, 3, (60, 60, 3)).clip(0).astype(np.uint8)
    region = Box(0, 0, 60, 60)
    assert is_blank(dark, region)
    dark[20:40, 20:40] += 6
    assert not is_blank(dark, region)
    assert not is_blank(NOISE, region)


@given(st.integers(0, 1270), st.integers(0, 710))
def test_a_plain_sky_with_one_small_bird_is_not_empty(x, y):
    sky = np.full((720, 1280, 3), (220, 180, 150), np.uint8)
    assert is_empty(sky)
    sky[y : y + 6, x : x + 6] = 60
    assert not is_empty(sky)
