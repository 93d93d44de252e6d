"""A stored run counts only for what made it, under our commands and the toolkit's."""

import json
import shutil
import zipfile
from argparse import Namespace

import pytest
import yaml
from vot.tracker import Tracker
from vot.utilities import cli
from vot.workspace import Workspace

from vot_wrappers.cli import main
from vot_wrappers.errors import CommandError
from vot_wrappers.results.provenance import maker_of
from vot_wrappers.results.status import result_status
from vot_wrappers.workspaces.loading import open_workspace

REMOVED = "[Old]\nprotocol = traxpython\ncommand = vot_wrappers.tcnn\nenv_TRACKER_SETTINGS = optimiser=adam\n"


def vot(lab, command, *trackers, force=False):
    """The toolkit's own command, in this process."""
    options = {"force": force, "persist": False, "experiments": None, "name": "now", "format": "json", "debug": False}
    arguments = Namespace(workspace=str(lab.directory), trackers=trackers, tracker=trackers and trackers[0], **options)
    getattr(cli, f"do_{command}")(arguments)


def analysed(lab, *trackers):
    (lab.directory / "analysis/now.json").unlink(missing_ok=True)
    vot(lab, "analysis", *trackers)
    files = list(lab.directory.glob("analysis/now.json"))
    return [each["label"] for file in files for each in json.loads(file.read_text())["trackers"].values()]


def status(lab, name="Toy"):
    workspace = open_workspace(lab.directory)
    return result_status(workspace, workspace.registry[name])


def summary(lab):
    assert main(["report", "--workspace", str(lab.directory)]) == 0
    return json.loads((lab.directory / "reports/latest/summary.json").read_text())


def restamp(folder, change):
    for file in folder.rglob("*_settings.value"):
        lines = file.read_text().splitlines()
        file.write_text("\n".join([change(lines[0]), *lines[1:], ""]))


@pytest.fixture
def lab(make_lab, easy_sequences):
    lab = make_lab(easy_sequences / "short", 1, "--stack", "otb")
    lab.register(Toy="speed=2")
    vot(lab, "evaluate", "Toy")
    return lab


def test_plain_vot_neither_shows_nor_packs_nor_keeps_stale_runs(lab):
    first = lab.files("Toy")
    assert analysed(lab) == ["Toy"]
    lab.register(Toy="speed=0.5")

    assert analysed(lab) == []
    for command in ("analysis", "pack"):
        with pytest.raises(CommandError, match="Toy are stale"):
            vot(lab, command, "Toy")
    assert not list(lab.directory.glob("*.zip"))

    vot(lab, "evaluate", "Toy")
    assert analysed(lab, "Toy") == ["Toy"]
    assert lab.files("Toy", "*.bin").items().isdisjoint(first.items())
    lab.register(Toy="speed=2")
    vot(lab, "evaluate", "Toy")
    assert lab.files("Toy") == first


@pytest.mark.parametrize(
    ("pattern", "edit"),
    [
        ("sequences/short/groundtruth.txt", lambda old: old.replace(b"9", b"8")),
        ("sequences/short/*/*5.png", lambda old: old + b"\0"),
        ("otb.yaml", lambda old: old.replace(b"repetitions: 1", b"realtime: {grace: 3}")),
    ],
)
def test_runs_are_stale_while_their_conditions_differ(lab, pattern, edit):
    (file,) = lab.directory.glob(pattern)
    old = file.read_bytes()
    file.unlink()  # it may be a link to the dataset
    file.write_bytes(edit(old))
    assert "of short changed" in status(lab).why_stale
    file.write_bytes(old)
    assert not status(lab).stale


def test_runs_of_two_precisions_do_not_mix(make_lab, easy_sequences):
    lab = make_lab(easy_sequences, 1, "--stack", "otb")
    lab.register(Toy="")
    assert lab.evaluate("Toy", "--jobs", "1") == 0
    restamp(lab.results / "Toy/unsupervised/long", lambda stamp: stamp.replace("own", "int8"))
    assert "several kinds" in status(lab).why_stale


def test_the_precision_is_the_one_that_the_entry_gets_on_this_machine(tmp_path):
    variables = {"env_tracker_device": "cpu", "env_aten_cpu_capability": "default"}
    entry = Tracker("T", str(tmp_path / "trackers.ini"), "vot_wrappers.wsjssc", **variables)
    assert maker_of(entry).precision == "float32"  # low_precision is on, but this CPU has no int8


def test_runs_from_a_toolkit_without_our_plugin_still_name_their_tracker(lab, tmp_path, capsys):
    shutil.rmtree(lab.results)
    lab.directory = lab.directory.rename(tmp_path / "plain")
    (lab.directory / "otb.yaml").write_text("experiments: {unsupervised: {type: unsupervised}}")
    lab.vot("evaluate", "Toy")
    assert (status(lab).stale, status(lab).unverified, status(lab).earlier) == (False, True, False)
    assert summary(lab)["Toy"]["auc"] and "Toy is unverified" in "".join(capsys.readouterr())
    lab.register(Toy="speed=0.5")
    assert status(lab).stale


def test_force_makes_each_run_again_and_loses_none(lab):
    first = lab.files("Toy", "*_time.value")
    assert lab.evaluate("Toy", "--force") == 0
    second = lab.files("Toy", "*_time.value")
    vot(lab, "evaluate", "Toy", force=True)
    assert first != second != lab.files("Toy", "*_time.value")
    assert [lab.files(f"Toy.superseded/{name}", "*_time.value") for name in ("forced", "forced.2")] == [first, second]


def test_runs_of_0_2_0_keep_their_scores_under_a_mark_and_never_mix_with_new_ones(lab, capsys):
    restamp(lab.results / "Toy", lambda stamp: "0123456789ab")  # all that it stored
    old = lab.files("Toy")
    for name, content in old.items():
        (lab.results / "Old" / name).parent.mkdir(parents=True, exist_ok=True)
        (lab.results / "Old" / name).write_bytes(content)
    lab.register(Toy="speed=0.5")
    with (lab.directory / "trackers.ini").open("a") as file:
        file.write(REMOVED)
    assert sorted(analysed(lab)) == ["Old (earlier)", "Toy (earlier)"]
    assert (status(lab).earlier, status(lab).stale, status(lab).complete) == (True, False, True)

    assert lab.evaluate("Old") == 1
    assert "the entry Old" in (message := capsys.readouterr().err) and "unknown setting 'optimiser'" in message
    assert lab.evaluate("Toy") == 0

    assert lab.files("Toy@earlier") == lab.files("Old") == old
    assert sorted(analysed(lab)) == ["Old (earlier)", "Toy", "Toy (earlier)"]
    scores = summary(lab)
    assert "earlier version" in capsys.readouterr().out
    assert {name: each["earlier_version"] for name, each in scores.items()} == {
        "Old": True,
        "Toy": False,
        "Toy@earlier": True,
    }
    assert scores["Old"]["auc"] == scores["Toy@earlier"]["auc"] > scores["Toy"]["auc"]
    assert lab.evaluate("Toy@earlier") == 1
    assert main(["export-results", "--workspace", str(lab.directory), str(lab.directory / "out")]) == 0
    assert sorted(each.name for each in lab.directory.glob("out/*")) == ["Old@earlier", "Toy", "Toy@earlier"]


def test_vot_pack_writes_no_value_of_a_variable(lab, monkeypatch):
    monkeypatch.setenv("MY_KEY", "made-up-value")
    with (lab.directory / "trackers.ini").open("a") as file:
        file.write("env_API_KEY = ${MY_KEY}\n")
    vot(lab, "evaluate", "Toy")
    vot(lab, "pack", "Toy")
    with zipfile.ZipFile(next(lab.directory.glob("Toy_*.zip"))) as archive:
        assert not [name for name in archive.namelist() if b"made-up" in archive.read(name)]
        assert "API_KEY" in yaml.safe_load(archive.read("manifest.yml"))["configuration"]["env"]
    assert not [file for file in lab.directory.glob("logs/*") if "made-up" in file.read_text()]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("", "", "vot2016/rgb"),
        ("repetitions: 15", "repetitions: 3", "custom"),
        ("initialize: 5", "initialize: 1", "custom"),
    ],
)
def test_only_an_unchanged_stack_has_the_official_name(make_lab, easy_sequences, old, new, name):
    stack = make_lab(easy_sequences, 15).directory / "vot2016/rgb.yaml"
    stack.write_text(stack.read_text().replace(old, new))
    assert Workspace.load(str(stack.parents[1])).dump()["stack"] == name


def test_a_registry_may_have_a_bom_and_files_that_cannot_be_read_are_named(lab, capsys):
    registry = lab.directory / "trackers.ini"
    text = registry.read_text()
    registry.write_text(text, "utf-8-sig", newline="\r\n")
    assert status(lab).complete and not status(lab).stale
    for encoding, content, cause in [("utf-16", text, "save it as UTF-8"), ("utf-8", "[Toy]\n", "has no command")]:
        registry.write_text(content, encoding)
        assert lab.evaluate("Toy") == 1
        assert "trackers.ini" in (message := capsys.readouterr().err) and cause in message
    (lab.directory / "config.yaml").write_text("")
    assert lab.evaluate("Toy") == 1
    assert "config.yaml names no stack" in capsys.readouterr().err
