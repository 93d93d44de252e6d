import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile
from argparse import Namespace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import yaml
from got10k.experiments import ExperimentGOT10k
from got10k.trackers import Tracker
from vot.utilities.cli import do_pack

from vot_wrappers.datasets.challenges import VOT_LENGTHS
from vot_wrappers.submission import pack

FIRST_CORNERS = {"vot2015": (291.8, 203.6), "vot2016": (334.0, 128.4), "neither": (5, 5)}
TOY = """\
from toy_parts import keep

class Toy:
    def __init__(self, **settings): pass
    def init(self, frame, box): self.box = box
    def update(self, frame): return keep(self.box)
"""


@pytest.fixture(autouse=True)
def short_challenge():
    with patch.dict(VOT_LENGTHS, {"bag": 8, "ball1": 6}, clear=True):
        yield


def prepare(desk, year="vot2016", *options):
    desk.add_video("bag", [(*FIRST_CORNERS[year], 30, 10, 30, 30, 10, 30)] * 8)
    return desk.prepare(*options, ball1=6)


def evaluate(desk, tracker="JSSC"):
    """Three identical runs stand for all 15, by the toolkit's rule."""
    runs = {name: desk.tracked(length) for name, length in VOT_LENGTHS.items()}
    desk.store(tracker, runs, repetitions=(1, 2, 3))
    desk.store(tracker, runs, "unsupervised")


def add_toy(desk, settings="", more=""):
    (desk.directory / "toy.py").write_text(TOY)
    (desk.directory / "toy_parts.py").write_text("def keep(box): return box\n")
    desk.add_entry("Toy", "toy:Toy", settings, more)
    evaluate(desk, "Toy")


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(desk, tracker="JSSC"):
    assert desk.run("pack", tracker) == 0
    return map(contents, sorted((desk.directory / "submissions").iterdir()))


def refusal(desk, capsys, tracker="JSSC"):
    assert desk.run("pack", tracker) == 1
    assert list(desk.directory.rglob("*.zip")) == []
    return capsys.readouterr().err


def test_the_archive_is_the_one_that_vot_pack_writes(desk):
    evaluate(prepare(desk))
    ours, _ = packed(desk)
    do_pack(Namespace(workspace=str(desk.directory), tracker="JSSC"))
    theirs = contents(next(desk.directory.glob("JSSC_*.zip")))
    manifests = [yaml.safe_load(files.pop("manifest.yml")) for files in (ours, theirs)]
    assert ours == theirs
    assert manifests[0].keys() == manifests[1].keys()
    assert {key for key in manifests[0] if manifests[0][key] != manifests[1][key]} == {"timestamp", "configuration"}
    assert manifests[0]["stack"] == "vot2016/rgb"


def test_the_annotations_decide_the_year(desk):
    evaluate(prepare(desk, "vot2015"))
    results, _ = packed(desk)
    assert yaml.safe_load(results["manifest.yml"])["stack"] == "vot2015/rgb"
    assert {Path(name).parts[0] for name in results} == {"baseline", "manifest.yml"}


def test_the_source_archive_reproduces_the_runs_and_leaks_nothing(desk, monkeypatch):
    model = desk.root / "private-folder/model.bin"
    model.parent.mkdir()
    model.write_bytes(b"weights")
    monkeypatch.setenv("SERVICE_KEY", "private-key-value")
    monkeypatch.setenv("LIBRARIES", "/opt/private-libraries")
    add_toy(prepare(desk), f"model={model} key=${{SERVICE_KEY}} rate=0.5", "env_LD_LIBRARY_PATH = ${LIBRARIES}")

    results, source = packed(desk, "Toy")

    for secret in ("private-", str(desk.root), sys.prefix):
        assert [name for name, content in (results | source).items() if secret.encode() in content] == []
    record = json.loads(source["settings.json"])
    assert record["settings"] == {"model": "${TRACKER_FILES}/model.bin", "key": "${SERVICE_KEY}", "rate": 0.5}
    assert record["other_variables_of_the_entry"] == ["LD_LIBRARY_PATH"]
    assert record["sha256"] == {"model": hashlib.sha256(b"weights").hexdigest()}
    assert b"vot-toolkit==0.7.4\n" in source["requirements.txt"].replace(b"_", b"-")

    elsewhere = desk.root / "elsewhere"
    zipfile.ZipFile(next(desk.directory.glob("submissions/*_source.zip"))).extractall(elsewhere)
    for command in (["workspace", "--from", desk.videos / "ball1"], ["evaluate", "--jobs", "1", "Toy"]):
        environment = os.environ | {"TRACKER_FILES": str(model.parent)}
        subprocess.run([sys.executable, "-m", "vot_wrappers.cli", *command], cwd=elsewhere, env=environment, check=True)
    run = "baseline/ball1/ball1_001.bin"
    assert (elsewhere / "workspace/results/Toy" / run).read_bytes() == results[run]


def test_a_private_path_in_a_trackers_own_source_is_refused(desk, capsys):
    add_toy(prepare(desk))
    (desk.directory / "toy_parts.py").write_text(f"keep = open('{Path.home()}/model.bin')\n")
    evaluate(desk, "Toy")
    assert "toy_parts.py contains your home folder" in refusal(desk, capsys, "Toy")


@pytest.mark.parametrize("run", ["baseline/bag/bag_003.bin", "unsupervised/ball1/ball1_001.bin"])
@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: file.write_bytes(b"")])
def test_incomplete_results_are_refused(desk, capsys, run, spoil):
    evaluate(prepare(desk))
    spoil(desk.directory / "results/JSSC" / run)
    assert f"incomplete: in the {Path(run).parts[0]} experiment" in refusal(desk, capsys)


def test_an_archive_that_lost_a_run_is_caught_by_reading_it_back(desk, capsys, monkeypatch):
    evaluate(prepare(desk))
    write = pack._write_zip
    monkeypatch.setattr(pack, "_write_zip", lambda path, files: write(path, files | {"baseline/bag/bag_002.bin": b""}))
    assert "the archive, read back, is incomplete" in refusal(desk, capsys)


def test_fewer_repetitions_are_refused(desk, capsys):
    evaluate(prepare(desk, "vot2016", "--repetitions", 1))
    assert "repetitions = 1, where vot2016 has 15" in refusal(desk, capsys)


def test_other_sequences_are_refused(desk, capsys):
    desk.add_video("mine", [(1, 1, 5, 5)] * 4)
    evaluate(prepare(desk))
    assert "has 2 of its 2 and 1 others" in refusal(desk, capsys)


def test_other_annotations_are_refused(desk, capsys):
    evaluate(prepare(desk, "neither"))
    assert "neither VOT2015's nor VOT2016's" in refusal(desk, capsys)


def test_synthetic_results_are_refused(desk, capsys):
    evaluate(prepare(desk))
    (desk.directory / "sequences/bag/sequence").write_text("origin=synthetic\n")
    assert "synthetic" in refusal(desk, capsys)


def test_results_of_other_settings_are_refused(desk, capsys):
    add_toy(prepare(desk), "rate=1")
    registry = desk.directory / "trackers.ini"
    registry.write_text(registry.read_text().replace("rate=1", "rate=2"))
    assert "other settings" in refusal(desk, capsys, "Toy")


def test_new_source_is_not_packed_with_old_runs(desk, capsys):
    add_toy(prepare(desk))
    (desk.directory / "toy_parts.py").write_text("def keep(box): return box[::-1]\n")
    assert "other settings, code or files" in refusal(desk, capsys, "Toy")


@pytest.mark.parametrize(
    ("stamp", "cause"), [("", "do not say what made them"), ("0123456789ab", "an earlier version")]
)
def test_runs_that_cannot_prove_their_source_are_refused(desk, capsys, stamp, cause):
    evaluate(prepare(desk))
    for file in desk.directory.glob("results/JSSC/*/*/*_settings.value"):
        file.write_text(f"{stamp}\n" * 8)
    assert cause in refusal(desk, capsys)


def test_a_tracker_with_a_wrapper_of_its_own_gets_no_source_archive(desk):
    with (prepare(desk).directory / "trackers.ini").open("a") as registry:
        registry.write("[Own]\nprotocol = trax\ncommand = own-tracker\n")
    evaluate(desk, "Own")
    (results,) = packed(desk, "Own")
    assert "baseline/bag/bag_001.bin" in results


def test_a_later_year_needs_all_of_its_experiments(desk, capsys):
    evaluate(prepare(desk, "neither", "--stack", "vot2018"))
    assert "incomplete: in the realtime experiment" in refusal(desk, capsys)
    desk.store("JSSC", {name: desk.tracked(length) for name, length in VOT_LENGTHS.items()}, "realtime")
    results, source = packed(desk)
    assert yaml.safe_load(results["manifest.yml"])["stack"] == "vot2018/shortterm"
    assert {Path(name).parts[0] for name in results} == {"baseline", "realtime", "unsupervised", "manifest.yml"}
    assert b"--dataset vot2018" in source["README.md"]


BOXES = [(10, 10, 20, 20), (11.5, 10, 20, 21), (13, 9.25, 19, 22)]


def write_video(desk, frames, annotations, rows=1):
    frames.mkdir(parents=True)
    for number in range(1, len(BOXES) + 1):
        os.link(desk.frame, frames / f"{number:08d}.jpg")
    desk.write_rows(annotations, BOXES[:rows])


def numbers(content):
    return np.loadtxt(io.BytesIO(content), delimiter=",")


def test_got10ks_archive_is_the_one_that_its_own_toolkit_writes(desk, monkeypatch):
    class Replay(Tracker):
        def init(self, image, box):
            self.boxes = iter(BOXES[1:])

        def update(self, image):
            return next(self.boxes)

    names = ["GOT-10k_Test_000001", "GOT-10k_Test_000002"]
    for name in names:
        write_video(desk, desk.videos / "test" / name, desk.videos / "test" / name / "groundtruth.txt")
    (desk.videos / "test/list.txt").write_text("\n".join(names))
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    experiment = ExperimentGOT10k(str(desk.videos), "test", str(desk.root / "theirs"))
    experiment.run(Replay("Replay"))
    experiment.report(["Replay"])
    theirs = {name: text for name, text in contents(desk.root / "theirs/GOT-10k/Replay.zip").items() if text}

    desk.prepare().store("JSSC", dict.fromkeys(names, (1, *BOXES[1:])), "unsupervised", repetitions=(1, 2, 3))
    ours, _ = packed(desk)

    assert ours.keys() == theirs.keys()
    for name, content in theirs.items():
        assert numbers(ours[name]).shape == numbers(content).shape
        assert np.all(numbers(ours[name]) == (0.02 if name.endswith("_time.txt") else numbers(content)))


@pytest.mark.parametrize("rows", [1, 3])
def test_trackingnet_takes_a_file_for_each_sequence_of_its_test_split(desk, capsys, rows):
    write_video(desk, desk.videos / "frames/0-6LB4FqxoE_0", desk.videos / "anno/0-6LB4FqxoE_0.txt", rows)
    desk.prepare().store("JSSC", {"0-6LB4FqxoE_0": (1, *BOXES[1:])}, "unsupervised")
    if rows > 1:
        assert "takes only its test split" in refusal(desk, capsys)
        return
    results, _ = packed(desk)
    assert {name: list(map(tuple, numbers(text))) for name, text in results.items()} == {"0-6LB4FqxoE_0.txt": BOXES}
    assert "which has 511" in capsys.readouterr().out


def test_a_benchmark_without_a_server_is_refused(desk, capsys):
    prepare(desk, "neither", "--stack", "lasot")
    assert "LaSOT takes no submissions" in refusal(desk, capsys)
