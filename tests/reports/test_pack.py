import hashlib
import json
import os
import subprocess
import sys
import zipfile
from argparse import Namespace
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml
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
