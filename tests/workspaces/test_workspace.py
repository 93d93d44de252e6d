import configparser
import shutil
from pathlib import Path

import pytest
import yaml
from vot.stack import resolve_stack
from vot.tracker import Registry

import trackers
from vot_wrappers import entries
from vot_wrappers.datasets.catalogue import CATALOGUE
from vot_wrappers.datasets.folders import read_dataset
from vot_wrappers.errors import CommandError
from vot_wrappers.workspaces.loading import open_workspace
from vot_wrappers.workspaces.record import dataset_kind
from vot_wrappers.workspaces.stacks import official_stack

ROOT = Path(__file__).parents[2]
OTHER_ROWS = ["21,10,30,20"] * 20


def add_result(directory, text):
    (directory / "results").mkdir(exist_ok=True)
    (directory / "results/run.txt").write_text(text)


def results(directory):
    return sorted(path.read_text() for path in directory.glob("results/*.txt"))


def test_the_repository_registers_every_tracker():
    assert (ROOT / "trackers.ini").read_text() == entries.HEADER + "".join(map(entries.section, trackers.NAMES))
    found = {tracker.identifier: entries.entry_of(tracker) for tracker in Registry([str(ROOT)])}
    assert found == {name: entries.Entry(name, {}, "auto") for name in trackers.NAMES}


def test_settings_and_device_of_an_entry():
    variables = {"TRACKER_SETTINGS": 'rate=0.5\n weights="/my files/a.pt"', "TRACKER_DEVICE": "cuda:1"}
    entry = entries.Entry.from_environment(variables, "TCNN")
    assert entry == entries.Entry("TCNN", {"rate": 0.5, "weights": "/my files/a.pt"}, "cuda:1")


@pytest.mark.parametrize("challenge", ["vot2015", "vot2016"])
def test_a_challenge_s_stack_only_adds_an_analysis_to_the_toolkit_s(challenge):
    stack = official_stack(CATALOGUE[challenge])
    assert stack["experiments"]["baseline"]["analyses"].pop()["type"].endswith("DefinitionEAO")
    assert stack == yaml.safe_load(Path(resolve_stack(f"{challenge}/rgb")).read_text())


def test_the_repository_s_workspace_is_vot2016():
    if (ROOT / "workspace/dataset.txt").exists():
        pytest.skip("workspace/ has been given a dataset")
    assert yaml.safe_load((ROOT / "workspace/vot2016/rgb.yaml").read_text()) == official_stack(CATALOGUE["vot2016"])
    assert yaml.safe_load((ROOT / "workspace/config.yaml").read_text())["stack"] == "vot2016/rgb.yaml"


def test_the_demo_is_long_enough_for_eao_and_stays_synthetic_when_copied(directory, prepare):
    assert prepare("--demo") == 0
    sequences = read_dataset(directory / "sequences")
    assert all(len(sequence.frames) > 371 for sequence in sequences)
    tags = {tag for sequence in sequences for tag, flags in sequence.tags.items() if any(flags)}
    assert tags == {"size_change", "occlusion", "distractor"}
    assert prepare("--from", directory / "sequences/toycar") == 0
    assert dataset_kind(directory) == "synthetic"
    assert "Synthetic" in open_workspace(directory).stack.title


def test_repetitions_shorten_only_the_run_that_asks(directory, make_videos, prepare):
    videos = make_videos()
    for options, expected in [(["--repetitions", 2], [2, 1]), ([], [15, 1])]:
        prepare("--from", videos, *options)
        assert [experiment.repetitions for experiment in open_workspace(directory).stack] == expected
    assert dataset_kind(directory) == "folder"
    assert not (directory / "shelf").exists()


def test_only_a_stack_as_we_wrote_it_is_replaced(directory, make_videos, prepare):
    videos, stack = make_videos(), directory / "vot2016/rgb.yaml"
    shutil.copytree(ROOT / "workspace/vot2016", stack.parent)
    assert prepare("--from", videos) == prepare("--from", videos, "--repetitions", 2) == 0
    stack.write_text(edited := stack.read_text().replace("initialize: 5", "initialize: 1"))
    assert prepare("--from", videos) == 0
    assert [file.read_text() for file in stack.parent.glob("*.yours*.yaml")] == [edited]


@pytest.mark.parametrize("text", ["", "- a", "experiments: {a: {type: misspelt}}", "{"])
def test_a_broken_stack_is_named(directory, make_videos, prepare, text):
    assert prepare("--from", make_videos(), "--stack", "otb") == 0
    (directory / "otb.yaml").write_text(text)
    with pytest.raises(CommandError, match=r"otb\.yaml"):
        open_workspace(directory)


def test_results_leave_and_return_with_their_dataset(directory, make_videos, prepare):
    first, second = make_videos("first"), make_videos("second", OTHER_ROWS)  # their sequences have one name
    prepare("--from", first)
    add_result(directory, "first")
    prepare("--from", second)
    assert results(directory) == []
    add_result(directory, "second")
    for videos in [first, first, second]:
        prepare("--from", videos)
        assert results(directory) == [videos.name]
    assert len(list(directory.glob("shelf/*"))) == 1


def test_other_pictures_make_another_dataset(directory, make_videos, prepare):
    videos = make_videos()
    prepare("--from", videos)
    add_result(directory, "old")
    shutil.copy(videos / "cat/1.png", videos / "cat/9.png")
    prepare("--from", videos)
    assert results(directory) == []


def test_results_of_sequences_edited_in_place_are_kept_apart(directory, make_videos, prepare):
    prepare("--from", make_videos())
    add_result(directory, "old")
    (directory / "sequences/cat/groundtruth.txt").write_text("\n".join(OTHER_ROWS))
    prepare("--from", directory / "sequences")
    assert results(directory) == []
    assert results(next(directory.glob("shelf/*"))) == ["old"]


def test_a_workspace_made_by_hand_loses_nothing(directory, make_videos, prepare):
    shutil.copytree(make_videos(), directory / "sequences")
    (directory / "sequences/notes.txt").write_text("mine")
    (directory / "config.yaml").write_text("stack: vot2016/rgb\nregistry: [./trackers.ini]\nreport: {index: []}\n")
    (directory / "trackers.ini").write_text("[TCNN]\ncommand = mine")
    add_result(directory, "mine")
    prepare("--from", directory / "sequences")
    assert results(directory) == ["mine"]
    assert [path.read_text() for path in directory.glob("shelf/*/sequences/notes.txt")] == ["mine"]
    assert "report" in yaml.safe_load((directory / "config.yaml").read_text())
    registry = configparser.ConfigParser()
    registry.read(directory / "trackers.ini")
    assert set(registry.sections()) == set(trackers.NAMES)
    assert registry["TCNN"]["command"] == "mine"


def test_bad_input_changes_nothing(directory, make_videos, prepare, capsys):
    prepare("--from", make_videos())
    add_result(directory, "kept")
    before = sorted(directory.rglob("*"))
    short, damaged = make_videos("short", OTHER_ROWS), make_videos("damaged", OTHER_ROWS)
    (short / "cat/20.png").unlink()
    (damaged / "cat/1.png").write_bytes(b"")
    for videos, cause in [(short, "19 frames but 20 annotations"), (damaged, "1.png is damaged")]:
        assert prepare("--from", videos) == 1
        assert cause in capsys.readouterr().err
        assert sorted(directory.rglob("*")) == before


def test_a_folder_with_results_of_its_own_is_not_taken_over(directory, make_videos, prepare):
    directory.mkdir()
    add_result(directory, "thesis")
    assert prepare("--from", make_videos()) == 1
    assert results(directory) == ["thesis"]
    with pytest.raises(CommandError, match="not a workspace"):
        open_workspace(directory)


def test_a_sequence_that_was_spoilt_in_place_is_named(directory, make_videos, prepare):
    prepare("--from", make_videos())
    (directory / "sequences/cat/groundtruth.txt").write_text("20;10;30;20\n" * 20)
    with pytest.raises(ValueError, match=r"cannot read .*cat"):
        open_workspace(directory).dataset["cat"].groundtruth()


def test_frames_are_linked_and_outlive_their_folder(directory, make_videos, prepare):
    videos = make_videos()
    prepare("--from", videos)
    assert (directory / "sequences/cat/color/00000003.png").samefile(videos / "cat/3.png")
    shutil.rmtree(videos)
    assert open_workspace(directory).dataset["cat"].frame(2).image()[0, 0, 0] == 2


def test_without_hard_links_no_link_points_into_the_workspace(directory, make_videos, prepare, monkeypatch):
    def refuse(*paths):
        raise OSError("Invalid cross-device link")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    prepare("--from", videos := make_videos())
    assert (directory / "sequences/cat/color/00000001.png").readlink() == videos / "cat/1.png"
    prepare("--from", shutil.copytree(videos, directory / "mine"))
    shutil.rmtree(directory / "mine")
    assert open_workspace(directory).dataset["cat"].frame(2).image()[0, 0, 0] == 2


def test_results_and_shelves_of_0_2_stay_with_their_sequences(directory, make_videos, prepare):
    first, second = make_videos("first"), make_videos("second", OTHER_ROWS)
    for videos in (first, second):
        prepare("--from", videos)
        add_result(directory, videos.name)
    next(directory.glob("shelf/*")).rename(directory / "shelf/folder-0123456789abcdef")
    (directory / "dataset.txt").write_text("fedcba9876543210\n")
    (directory / ".incoming-killed/sequences").mkdir(parents=True)
    for videos in (second, first):
        prepare("--from", videos)
        assert results(directory) == [videos.name]
    assert not (directory / ".incoming-killed").exists()
