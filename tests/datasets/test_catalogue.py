import json
from pathlib import Path

import pytest
from vot.stack import list_integrated_stacks

from vot_wrappers.datasets.catalogue import CATALOGUE, benchmark_for, benchmark_named
from vot_wrappers.datasets.challenges import VOT_LENGTHS
from vot_wrappers.datasets.layouts import _UAV123_CUTS
from vot_wrappers.datasets.masks import MaskRegion
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.scoring.protocols import SINGLE_PASS
from vot_wrappers.workspaces.stacks import local_stack

NEW_IN_2017 = "ants1 ants3 conduction1 crabs1 drone1 drone_across drone_flip flamingo1 frisbee zebrafish1"
NEW_IN_2019 = "agility ball3 dribble hand2 lamb marathon monkey polo rabbit2 rowing surfing wheel"


def sequences(names, region=(292, 204, 5, 5), **more):
    lengths = {name: VOT_LENGTHS.get(name, 2) for name in names.split()}
    return [Sequence(name, [Path()] * length, [region] * length, **more) for name, length in lengths.items()]


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (sequences("mine bag ants1"), "vot2016"),
        (sequences(" ".join(VOT_LENGTHS)), "vot2015"),
        (sequences(f"bag {NEW_IN_2017}"), "vot2017"),
        (sequences(f"ants1 drone1 {NEW_IN_2019}"), "vot2019"),
        (sequences("bag", values={"anchor": [1]}), "vot2020"),
        (sequences("ants1 drone1"), None),
        (sequences("skating", properties={"uid": "1"}), None),
        (sequences("mine", MaskRegion.from_cells(["m0", "0", "2", "2", "0", "4"])), None),
    ],
)
def test_the_year_is_told_or_left_to_the_user(found, expected):
    assert benchmark_for(found) == CATALOGUE.get(expected)


def test_uav123_is_cut_where_got10k_cuts_it():
    from got10k import datasets

    parts = json.loads(Path(datasets.__file__).with_name("uav123.json").read_text())["UAV123"]
    ours = {f"{video}_{n}": start for video, starts in _UAV123_CUTS.items() for n, start in enumerate(starts, start=2)}
    assert ours == {name: part["start_frame"] for name, part in parts.items() if part["start_frame"] > 1}


@pytest.mark.parametrize("name", [*CATALOGUE, *list_integrated_stacks()])
def test_every_stack_loads_the_plugin_and_has_scores(name):
    benchmark = benchmark_named(name)
    assert "vot_wrappers.workspaces.plugin" in str(local_stack(benchmark))
    assert benchmark.scoring in SINGLE_PASS
