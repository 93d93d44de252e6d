import os
import sys
from argparse import Namespace
from pathlib import Path

import cv2
import numpy as np
import pytest
from vot.utilities.cli import do_evaluate

from vot_wrappers.cli import main
from vot_wrappers.results.stored import read_experiment
from vot_wrappers.scoring import OnePassScores, ResetScores
from vot_wrappers.workspaces.loading import open_workspace

TOY = "followers:Lagging"


def test_one_run_has_the_scores_of_vot_evaluate(benchmark, hard_sequences, tmp_path):
    directory, name = tmp_path / "workspace", "followers:Chaotic"
    assert main(["workspace", "--workspace", str(directory), "--from", str(hard_sequences), "--repetitions", "1"]) == 0
    entry = (
        f"protocol = traxpython\ncommand = vot_wrappers.server\npaths = {Path(__file__).parent}\nenv_TRACKER = {name}"
    )
    (directory / "trackers.ini").write_text(f"[Toy]\n{entry}\n")
    do_evaluate(Namespace(workspace=str(directory), trackers=["Toy"], experiments=None, force=False, persist=False))
    workspace = open_workspace(directory)
    stored = {
        each.identifier: read_experiment(each, workspace.registry["Toy"], workspace.dataset) for each in workspace.stack
    }
    expected = ResetScores(stored["baseline"])

    resets = benchmark(hard_sequences, name, "--runs", 1)["trackers"][name]
    one_pass = benchmark(hard_sequences, name, "--runs", 1, "--one-pass")["trackers"][name]

    for key in ("accuracy", "failures", "eao"):
        assert resets[key]["value"] == getattr(expected, key).value
    for sequence, (run,) in stored["baseline"].items():
        assert resets["sequences"][sequence]["failure_frames"] == [[frame + 1 for frame in run.failures]] != [[]]
    assert one_pass["auc"]["value"] == OnePassScores(stored["unsupervised"]).auc.value


def test_one_pass_scores_what_the_tracker_says_of_a_loss(benchmark, draw_sequence, capsys):
    folder = draw_sequence([5] * 5 + [None] * 4 + [50] * 2)
    scores = benchmark(folder, TOY, "--one-pass", "--runs", 1, "--per-sequence")["trackers"][TOY]
    keys = ("quality", "mean_overlap", "lost_when_wrong", "lost_when_right", "roc_area")
    assert [scores[key]["value"] for key in keys] == pytest.approx([8 / 10, 4 / 6, 4 / 6, 0, 5 / 6])
    assert "Lost when wrong" in capsys.readouterr().out


def test_a_benchmark_is_scored_by_its_own_rules(benchmark, draw_sequence):
    """LaSOT counts the frames that lack the target as misses, where OTB leaves them out."""
    folder = draw_sequence([5] * 3 + [None])
    as_otb = benchmark(folder, TOY, "--one-pass", "--runs", 1)
    (folder / "sequence").write_text("origin=lasot\n")
    as_lasot = benchmark(folder, TOY, "--one-pass", "--runs", 1)
    assert [scores["trackers"][TOY]["op"]["value"] for scores in (as_otb, as_lasot)] == [1, 0.75]
    assert as_lasot["conditions"]["scored_as"] == "LaSOT"
    (folder / "sequence").write_text("origin=vot2017\n")
    assert "one of 356 frames" in benchmark(folder, TOY, "--runs", 1)["why_no_eao"]


def test_masks_are_scored_from_the_first_mask_or_from_its_box(benchmark, draw_sequence, capsys):
    folder, name = draw_sequence([5] * 5), "followers:Echo"
    (folder / "masks").mkdir()
    mask = np.zeros((40, 80), np.uint8)
    mask[14:26, 5:17] = np.tri(12) * 255
    for number, picture in enumerate([mask, mask, mask, 0 * mask, 0 * mask]):  # the last frame does not count
        cv2.imwrite(str(folder / f"masks/{number}.png"), picture)

    from_mask = benchmark(folder, name, "--one-pass", "--per-sequence")["trackers"][name]
    from_box = benchmark(folder, name, "--one-pass", "--from-box", "--runs", 1)["trackers"][name]

    assert [from_mask[key]["value"] for key in ("j", "f", "mean_overlap")] == pytest.approx([2 / 3, 2 / 3, 1])
    assert from_box["j"]["value"] == pytest.approx(2 / 3 * 78 / 144)
    assert "On the sequences that have masks" in capsys.readouterr().out


def test_a_prompt_follows_every_ten_wrong_frames(benchmark, draw_sequence):
    still = f"{TOY} speed=0"
    # A target that is rightly called lost needs no prompt, and wrong frames count though they are apart.
    folder = draw_sequence([5] * 3 + [None] * 12 + [40] * 6 + [5] * 4 + [40] * 10 + [5] * 15)
    scores = benchmark(folder, still, "--prompted", "--runs", 1, "--per-sequence")["trackers"][still]
    assert scores["sequences"]["drawn"]["prompt_frames"] == [[29, 45]]
    assert scores["prompts"]["value"] == 40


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
    assert "each of 2 jobs" in printed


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


def test_the_json_file_replaces_only_its_own_kind(benchmark, easy_sequences, tmp_path, capsys):
    mine, arguments = tmp_path / "scores.json", (easy_sequences, TOY, "--runs", 1, "--sequences", "short")
    mine.write_text('{"conditions": "mine"}')
    assert main(["benchmark", *map(str, arguments), "--json", str(mine)]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert mine.read_text() == '{"conditions": "mine"}'
    assert benchmark(*arguments, "--overwrite")["conditions"]["seeds"] == [0]
    assert benchmark(*arguments, "--seed", 1)["conditions"]["seeds"] == [1]


def test_an_environment_without_the_peers_says_what_to_install(easy_sequences, capfd):
    if hasattr(cv2, "TrackerKCF"):
        pytest.skip("this environment's OpenCV has the peers")
    assert main(["benchmark", str(easy_sequences), "KCF", "--peers", sys.prefix]) == 1
    assert "opencv-contrib-python-headless" in capfd.readouterr().err


@pytest.mark.skipif("VOT_TRACKERS_PEERS" not in os.environ, reason="needs an environment with opencv-contrib")
def test_opencv_s_trackers_follow_the_square(benchmark, easy_sequences, draw_sequence):
    peers = Path(os.environ["VOT_TRACKERS_PEERS"])
    scores = benchmark(easy_sequences, "CSRT", "KCF", "--peers", peers, "--runs", 1, "--sequences", "long")["trackers"]
    assert scores["CSRT"]["accuracy"]["value"] > 0.6
    assert scores["KCF"]["fps"] > 0
    hidden = benchmark(draw_sequence([5] * 3 + [None] * 3), "KCF", "--peers", peers, "--runs", 1, "--one-pass")
    assert hidden["trackers"]["KCF"]["lost_when_wrong"]["value"] == 1
