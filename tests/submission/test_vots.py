"""VOTS archives: from our workspace, and from the newest toolkit by the recipe of docs/submitting.md."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from vot.region import Mask, calculate_overlap
from vot.region.io import read_trajectory

from vot_wrappers.cli import main

FRAMES = 4
CORNERS = {"1": (20, 20), "2": (90, 50)}


def target(name, frame):
    x, y = CORNERS[name]
    return Mask(np.ones((24, 24)), (x + 2 * frame, y))


@pytest.fixture
def workspace(tmp_path):
    """One sequence with two moving targets, of which only the first masks are given, as in VOTS."""
    (folder := tmp_path / "videos/pair/color").mkdir(parents=True)
    texture = np.random.default_rng(0).integers(80, 256, (6, 6, 3), np.uint8).repeat(4, 0).repeat(4, 1)
    for frame in range(FRAMES):
        picture = np.zeros((96, 144, 3), np.uint8)
        for x, y in (target(name, frame).offset for name in CORNERS):
            picture[y : y + 24, x : x + 24] = texture
        cv2.imwrite(str(folder / f"{frame + 1:08d}.jpg"), picture)
    for name in CORNERS:
        folder.with_name(f"groundtruth_{name}.txt").write_text(f"{target(name, 0)}\n")
    folder.with_name("sequence").write_text("channels.color=color/%08d.jpg\n")
    assert main(["workspace", "--workspace", str(tmp_path / "ours"), "--from", str(tmp_path / "videos")]) == 0
    return tmp_path / "ours"


def manifest_of_checked(archive):
    with zipfile.ZipFile(archive) as packed:
        for name in CORNERS:
            regions = read_trajectory(io.BytesIO(packed.read(f"baseline/pair/pair_{name}_001.bin")))
            assert len(regions) == FRAMES
            assert calculate_overlap(regions[-1], target(name, FRAMES - 1)) > 0.8
        assert sys.prefix.encode() not in packed.read("manifest.yml")
        return yaml.safe_load(packed.read("manifest.yml"))


def test_an_archive_and_an_export_hold_a_run_for_each_target(workspace):
    assert main(["evaluate", "--workspace", str(workspace), "--jobs", "1", "JSSC"]) == 0
    assert main(["pack", "--workspace", str(workspace), "JSSC"]) == 0
    assert manifest_of_checked(min(workspace.glob("submissions/*.zip")))["stack"] == "vots2025/main"
    assert main(["export-results", "--workspace", str(workspace), str(workspace / "out")]) == 0
    for name, corner in CORNERS.items():
        assert np.loadtxt(workspace / f"out/JSSC/pair_{name}.txt", delimiter=",")[0].tolist() == [*corner, 24, 24]


@pytest.mark.skipif("VOT_TRACKERS_VOTS" not in os.environ, reason="needs an environment with the newest toolkit")
def test_the_documented_recipe_ends_in_an_archive_of_the_newest_toolkit(workspace, tmp_path):
    def vot(*arguments):
        # `vot` looks for updates: the proxy is a closed port on loopback.
        variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "no_proxy": ""}
        variables |= dict.fromkeys(["https_proxy", "http_proxy"], "http://127.0.0.1:9")
        command = [Path(os.environ["VOT_TRACKERS_VOTS"], "bin/vot").absolute(), *arguments, "--workspace", theirs]
        subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)

    theirs = tmp_path / "theirs"
    entry = re.search(r"```ini\n(.+?)```", (Path(__file__).parents[2] / "docs/submitting.md").read_text(), re.DOTALL)[1]
    vot("initialize", "vots2026/main", "--nodownload")
    shutil.copytree(workspace / "sequences", theirs / "sequences", dirs_exist_ok=True)
    (theirs / "trackers.ini").write_text(entry.replace("WSJSSC_SAM", "JSSC"))
    vot("evaluate", "JSSC")
    vot("pack", "JSSC")
    manifest = manifest_of_checked(next(theirs.glob("JSSC_*.zip")))
    assert (manifest["stack"], manifest["toolkit"]) == ("vots2026/main", "0.9.0")
