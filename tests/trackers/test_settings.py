import dataclasses
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trackers
from trackers.jssc.settings import JSSCSettings


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("JSCC", {}, "unknown tracker 'JSCC'"),
        ("JSSC", {"learning_rat": 0.1}, "did you mean 'learning_rate'"),
        ("JSSC", {"learning_rate": 2}, "'learning_rate' must be a number from 0 to 1, not 2"),
        ("JSSC", {"learning_rate": math.nan}, "not nan"),
        ("JSSC", {"learning_rate": "0.1"}, "not '0.1'"),
        ("JSSC", {"levels": True}, "whole number"),
        ("JSSC", {"cells": 31}, "multiple of 2"),
        ("JSSC", {"reuse_pyramid": 1}, "true or false"),
        ("JSSC", {"device": "gpu"}, "unknown device 'gpu'"),
        ("JSSC", {"seed": -1}, "seed"),
        ("TCNN", {"topology": "ring"}, "one of tree, chain"),
        ("TCNN", {"weights": 3}, "path"),
        ("nowhere:Nothing", {}, "cannot load"),
    ],
)
def test_a_bad_name_or_value_is_named(name, settings, message):
    with pytest.raises(ValueError, match=message):
        trackers.create(name, **settings)


def test_settings_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        JSSCSettings().levels = 3


def test_numpy_numbers_and_paths_become_plain_values():
    settings = trackers.describe("WSJSSC", levels=np.int64(3), weights=Path("a.pth")).settings
    assert json.loads(json.dumps(settings)).items() >= {"levels": 3, "weights": "a.pth"}.items()


@given(st.one_of(st.integers(), st.floats(allow_nan=False), st.booleans(), st.none(), st.just("a=b c.pth")))
def test_a_printed_value_is_read_back(value):
    parsed = trackers.parse_settings([f" name = {value} "])["name"]
    assert (parsed, type(parsed)) == (value, type(value))


def test_an_assignment_needs_its_equals_sign():
    with pytest.raises(ValueError, match="NAME=VALUE"):
        trackers.parse_settings(["levels"])
