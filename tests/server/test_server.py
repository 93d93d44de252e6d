"""The wrapper under the toolkit's own experiments, in a workspace whose path has a space, a % and non-ASCII letters."""

import json
import os
import sys
import zipfile

import pytest
import yaml
from vot.region import Polygon, Rectangle, Special
from vot.tracker import TrackerException

from vot_wrappers.workspaces.loading import open_workspace

START, FAILURE, SKIPPED, TRACKED = 1, 2, 0, None


def stored_runs(directory, name, experiment="baseline"):
    workspace = open_workspace(directory)
    return workspace.stack[experiment].gather(workspace.registry[name], workspace.dataset["cat"])


def execute(directory, name, experiment="baseline"):
    workspace = open_workspace(directory)
    workspace.stack[experiment].execute(workspace.registry[name], workspace.dataset["cat"])
    return stored_runs(directory, name, experiment)


def events(run):
    return [region.code if isinstance(region, Special) else TRACKED for region in run]


def test_a_forced_failure_from_evaluate_to_report_and_pack(directory, make_videos, prepare, register, vot):
    prepare("--from", make_videos(), "--repetitions", 1)
    register("Deserter", "brightness=6")
    vot("evaluate", "Deserter")
    [run] = stored_runs(directory, "Deserter")
    assert events(run) == [START, *[TRACKED] * 5, FAILURE, *[SKIPPED] * 4, START, *[TRACKED] * 8]

    vot("report", "--name", "plain")
    assert "EAO by the VOT2015 definition" in (directory / "reports/plain/report.html").read_text()

    vot("pack", "Deserter")
    with zipfile.ZipFile(next(directory.glob("Deserter_*.zip"))) as archive:
        assert "unsupervised/cat/cat_001.bin" in archive.namelist()
        manifest = archive.read("manifest.yml").decode()
    assert yaml.load(manifest, yaml.BaseLoader)["stack"] == "custom"  # it has one repetition
    assert str(directory.parent) not in manifest
    assert "TRACKER_SETTINGS" in manifest and "brightness" not in manifest


def test_plain_analysis_follows_the_results(directory, make_videos, prepare, register, vot):
    prepare("--from", make_videos(), "--stack", "otb")
    register("Still")
    execute(directory, "Still", "unsupervised")

    def average_overlap():
        vot("analysis", "--name", "now")
        return json.loads((directory / "analysis/now.json").read_text())["results"]["unsupervised"]["results"][0][0][0]

    assert average_overlap() == pytest.approx(1)
    (directory / "sequences/cat/groundtruth.txt").write_text("20,10,30,20\n" + "20,10,15,20\n" * 19)
    execute(directory, "Still", "unsupervised")
    assert average_overlap() == pytest.approx(0.5, abs=0.03)


def test_repetitions_are_different_draws_also_after_a_resume(directory, make_videos, prepare, register):
    videos = make_videos()
    prepare("--from", videos, "--repetitions", 2)
    register("Shaky")
    before = [tuple(map(str, run)) for run in execute(directory, "Shaky")]
    prepare("--from", videos, "--repetitions", 5)
    after = [tuple(map(str, run)) for run in execute(directory, "Shaky")]
    assert after[:2] == before
    assert len(set(after)) == 5


def test_rotated_boxes_confidence_and_device_pass_a_tracker_that_prints(directory, make_videos, prepare, register):
    prepare("--from", make_videos(rows=["30,10,40,20,30,30,20,20"] * 4), "--repetitions", 1)
    register("Chatty")
    [run] = execute(directory, "Chatty")
    reach = 200**0.5 / 2  # of the upright square with the rotated one's area
    assert isinstance(run.region(3), Polygon)
    assert run.region(3).points()[1] == pytest.approx((30 + reach, 20), abs=1e-3)
    assert run.properties(3)["confidence"] == 0.25


def test_an_upright_start_is_answered_with_upright_boxes(directory, make_videos, prepare, register):
    prepare("--from", make_videos(rows=["20,10,30,20"] * 4), "--repetitions", 1)
    register("Chatty")
    [run] = execute(directory, "Chatty")
    assert str(run.region(3)) == str(Rectangle(20, 10, 30, 20))


def test_a_restart_waits_for_an_absent_target(directory, make_videos, prepare, register):
    prepare("--from", make_videos(rows=["20,10,30,20"] * 2 + ["NaN"] * 7 + ["20,10,30,20"] * 2), "--repetitions", 1)
    register("Still")
    [run] = execute(directory, "Still")
    assert events(run) == [START, TRACKED, FAILURE, *[SKIPPED] * 6, START, TRACKED]


@pytest.mark.parametrize(
    ("tracker", "settings", "reason"),
    [
        ("toy_trackers:Broken", "", r"KeyError: '\\u017c"),
        ("toy_trackers:Nowhere", "", "box is not finite"),
        ("toy_trackers:Missing", "", "cannot load the tracker"),
        ("toy_trackers:Still", "learning_rat=1", "learning_rat"),
    ],
)
def test_a_failure_reaches_the_user(directory, make_videos, prepare, register, tracker, settings, reason):
    prepare("--from", make_videos())
    register("Faulty", settings, tracker)
    with pytest.raises(TrackerException, match=reason) as caught:
        execute(directory, "Faulty")
    assert "Traceback" in caught.value.log


def test_a_space_in_the_path_of_python(directory, make_videos, prepare, register, tmp_path, monkeypatch):
    prepare("--from", make_videos(), "--repetitions", 1)
    register("Still")
    (tmp_path / "my env").symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "my env" / os.path.relpath(sys.executable, sys.prefix)))
    assert len(execute(directory, "Still")) == 1


def test_the_library_path_is_inherited(directory, make_videos, prepare, register, monkeypatch):
    prepare("--from", make_videos())
    register("Linked")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/opt/cuda:" + os.environ.get("LD_LIBRARY_PATH", ""))
    with pytest.raises(TrackerException, match=r"libraries are in .*/opt/cuda"):
        execute(directory, "Linked")
