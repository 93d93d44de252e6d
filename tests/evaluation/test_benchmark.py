import json
import os
import sys
from pathlib import Path

import pytest

from vot_wrappers.cli import main
from vot_wrappers.results.stored import read_experiment
from vot_wrappers.scoring import OnePassScores
from vot_wrappers.workspaces.loading import open_workspace

TOY = "toys:Lagging"


@pytest.fixture
def benchmark(tmp_path):
    def run(*arguments):
        assert main(["benchmark", *map(str, arguments), "--json", str(tmp_path / "scores.json")]) == 0
        return json.loads((tmp_path / "scores.json").read_text())

    return run


def test_it_agrees_with_vot_evaluate_and_vot_analysis(benchmark, make_lab, hard_sequences):
    lab = make_lab(hard_sequences)
    lab.register(Toy="speed=2")
    lab.vot("evaluate", "Toy")
    lab.vot("analysis", "Toy", "--format", "json", "--name", "scores")
    analysis = json.loads((lab.directory / "analysis" / "scores.json").read_text())["results"]
    accuracy, failures, _, _, eao = (result[0] for result in analysis["baseline"]["results"])
    workspace = open_workspace(lab.directory)
    stored = read_experiment(workspace.stack["unsupervised"], workspace.registry["Toy"], workspace.dataset)

    resets = benchmark(hard_sequences, TOY, "--runs", 1)["trackers"][TOY]
    one_pass = benchmark(hard_sequences, TOY, "--runs", 1, "--one-pass")["trackers"][TOY]

    assert resets["accuracy"]["value"] == pytest.approx(accuracy[0], abs=1e-6)
    assert resets["failures"]["value"] == failures[0]
    assert resets["eao"]["value"] == pytest.approx(eao[0], abs=1e-6)
    assert resets["sequences"]["hides"]["failure_frames"] == [[21]]
    assert 131 in resets["sequences"]["jumps"]["failure_frames"][0]
    assert one_pass["auc"]["value"] == pytest.approx(OnePassScores(stored).auc.value, abs=1e-3)


def test_variants_are_compared_in_pairs_and_jobs_do_not_change_the_scores(benchmark, easy_sequences, capsys):
    arguments = (easy_sequences, TOY, f"{TOY} speed=0.2", "--set", "jitter=1", "--set", "speed=3", "--runs", 2)
    serial, parallel = benchmark(*arguments), benchmark(*arguments, "--jobs", 2)

    assert serial["settings"] == {TOY: {"jitter": 1, "speed": 3}, f"{TOY} speed=0.2": {"jitter": 1, "speed": 0.2}}
    assert serial["differences"] == parallel["differences"]
    (difference,) = serial["differences"]
    assert difference["accuracy"]["interval"][1] < 0
    assert not difference["accuracy"]["clear"]  # three sequences cannot show it
    printed = capsys.readouterr().out
    assert "sequences too short" in printed and "nan" not in printed
    assert serial["conditions"]["cpu"] in printed


def test_only_later_seeds_shift_the_start_box(benchmark, easy_sequences):
    def auc(*options):
        still = f"{TOY} speed=0"
        scores = benchmark(easy_sequences, still, "--one-pass", "--runs", 1, "--sequences", "long", *options)
        return scores["trackers"][still]["auc"]["value"]

    assert auc("--shift", 0.2) == auc("--shift", 0, "--seed", 1) != auc("--shift", 0.2, "--seed", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["JSCS"], "unknown tracker 'JSCS'"),
        (["JSSC", "--set", "nonsense=1"], "unknown setting 'nonsense'"),
        (["CSRT"], "environment of their own"),
        ([TOY, "--sequences", "long,lost"], "no sequence 'lost'"),
        ([TOY, "--shift", "nan"], "--shift"),
        ([f"{TOY} crash_at_width=72"], "failed on middle: the toy broke"),
    ],
)
def test_bad_input_is_named(arguments, message, easy_sequences, capsys):
    assert main(["benchmark", str(easy_sequences), *arguments]) == 1
    assert message in capsys.readouterr().err


def test_an_environment_without_the_peers_says_what_to_install(easy_sequences, capfd):
    import cv2

    if hasattr(cv2, "TrackerKCF"):
        pytest.skip("this environment's OpenCV has the peers")
    assert main(["benchmark", str(easy_sequences), "KCF", "--peers", sys.prefix]) == 1
    assert "opencv-contrib-python-headless" in capfd.readouterr().err


@pytest.mark.skipif("VOT_TRACKERS_PEERS" not in os.environ, reason="needs an environment with opencv-contrib")
def test_opencv_s_trackers_follow_the_square(benchmark, easy_sequences):
    peers = Path(os.environ["VOT_TRACKERS_PEERS"])
    scores = benchmark(easy_sequences, "CSRT", "KCF", "--peers", peers, "--runs", 1, "--sequences", "long")["trackers"]
    assert scores["CSRT"]["accuracy"]["value"] > 0.6
    assert scores["KCF"]["fps"] > 0
