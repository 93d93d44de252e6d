"""Each row of the catalogue, from a folder as it is distributed to scores that an independent reference gives too."""

import json
import os

import cv2
import numpy as np
import pytest
from PIL import Image
from vot.analysis import multistart, supervised
from vot.region import Mask, Rectangle, Special
from vot.tracker import Results, Trajectory
from vot.workspace import LocalStorage

from vot_wrappers.workspaces.loading import open_workspace
from vot_wrappers.workspaces.record import benchmark_of

WIDTH, HEIGHT = 64, 48  # of the desk's frame


def add_frames(desk, folder, count, pattern="%08d.jpg", first=1):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(first, first + count):
        os.link(desk.frame, folder / (pattern % number))


def boxes_and_guesses(seed, length):
    """Some of both reach past the image, and some guesses miss."""
    random = np.random.default_rng(seed)
    truth = random.integers([1, 1, 8, 8], [45, 35, 25, 20], (length, 4)).astype(float)
    found = truth + np.round(random.normal(0, 1, (length, 4)) * [9, 9, 1, 1] * 8) / 8 + 1 / 64
    found[0] = truth[0]
    return truth, found


def disc(x, y, radius=7):
    return cv2.circle(np.zeros((HEIGHT, WIDTH), np.uint8), (int(x), int(y)), radius, 1, -1)


def store(desk, experiment, sequence, regions, run="001", confidences=None, tracker="JSSC"):
    trajectory = Trajectory(len(regions))
    trajectory.set(0, Special(1))
    for frame, region in list(enumerate(regions))[1:]:
        shape = Special(region) if isinstance(region, int) else Mask(region) if np.ndim(region) == 2 else None
        said = {} if confidences is None else {"confidence": confidences[frame]}
        trajectory.set(frame, shape or Rectangle(*region), said)
    folder = desk.directory / "results" / tracker / experiment / sequence
    trajectory.write(Results(LocalStorage(str(folder))), f"{sequence}_{run}")


def by_the_toolkit(desk, experiment, kind):
    """What `vot analysis` gives for the stack's analysis of this class."""
    workspace = open_workspace(desk.directory)
    experiment = workspace.stack[experiment]
    analysis = next(each for each in experiment.analyses if kind in (type(each), type(each).__name__))
    return analysis.run(experiment, [workspace.registry["JSSC"]], experiment.transform(workspace.dataset))[0, 0]


def scores(desk, *keys):
    entry = desk.summary()["JSSC"]
    return pytest.approx([entry[key] for key in keys], abs=1e-6)


def overlap(a, b):
    shared = np.prod(np.maximum(np.minimum(a[:2] + a[2:], b[:2] + b[2:]) - np.maximum(a[:2], b[:2]), 0))
    return shared / (np.prod(a[2:]) + np.prod(b[2:]) - shared)


def offset(a, b):
    return a[:2] + a[2:] / 2 - b[:2] - b[2:] / 2


def counted_over_all_frames(truth, found, absent=()):
    """AUC, precision and normalised precision by the rules of OTB's MATLAB code, which UAV123 and LaSOT took over."""
    success = precise = near = 0
    for frame in set(range(len(truth))) - set(absent):
        a, b = found[frame], truth[frame]
        valid = all(b > 0)
        success += valid and sum(overlap(a, b) > step / 20 for step in range(21)) / 21
        precise += not valid or np.hypot(*offset(a, b)) <= 20
        near += not valid or np.hypot(*offset(a, b) / b[2:]) <= 0.2
    return np.array([success, precise, near]) / len(truth)


@pytest.mark.parametrize(("stack", "window"), [("vot2017", (100, 356)), ("vot2019/shortterm", (46, 291))])
def test_later_years_of_resets_have_their_own_window_and_real_time(desk, stack, window):
    desk.prepare("--stack", stack, "--repetitions", 1, a=360)
    store(desk, "baseline", "a", desk.tracked(360, (10, 10, 10, 20), failures=[201]))
    store(desk, "realtime", "a", desk.tracked(360, failures=[30, 60]))
    # Overlaps of 0.5: one segment fails after 200 of them, and one is unfinished after 153.
    curve = [0.5 if frames <= 200 else 100 / frames for frames in range(window[0] - 1, window[1])]
    accuracy, failures, *_ = by_the_toolkit(desk, "baseline", supervised.AverageAccuracyRobustness)
    assert [np.mean(curve), accuracy, failures] == scores(desk, "eao", "accuracy", "failures")
    assert desk.summary()["JSSC"]["realtime"]["failures"] == 2


def test_vot2020_with_masks_and_anchors(desk):
    lengths = {"long": 760, "short": 90}
    for name, length in lengths.items():
        add_frames(desk, desk.videos / name / "color", length)
        truth = [disc(20 + frame % 20, 24) * (not 40 < frame < 55) for frame in range(length)]
        desk.write_rows(desk.videos / name / "groundtruth.txt", [[Mask(mask)] for mask in truth])
        desk.write_rows(desk.videos / name / "anchor.value", [{0: 1, 70: -1}.get(n, 0) for n in range(length)])
    desk.prepare()
    for name, length in lengths.items():
        drifts_at = {"long": 700, "short": 99}[name]
        found = [disc(22 + n % 17 if n < drifts_at and n % 9 else 60, 24) for n in range(length)]
        store(desk, "baseline", name, found, "00000000")
        store(desk, "baseline", name, [(20, 17, 20, 15)] * 45 + [(0, 0, 5, 5)] * 26, "00000070")
        store(desk, "unsupervised", name, found)
    accuracy, robustness, *_ = by_the_toolkit(desk, "baseline", multistart.AverageAccuracyRobustness)
    (eao,) = by_the_toolkit(desk, "baseline", multistart.EAOScore)
    (average_overlap,) = by_the_toolkit(desk, "unsupervised", "AverageAccuracy")
    assert 0.2 < robustness < 1
    assert [eao, accuracy, robustness, average_overlap] == scores(
        desk, "eao", "accuracy", "robustness", "average_overlap"
    )


def test_long_term_and_the_experiment_that_is_left_out(desk, capsys):
    made = {name: boxes_and_guesses(seed, 80) for seed, name in enumerate("ab")}
    for name, (truth, _) in made.items():
        truth[30:45] = np.nan
        desk.add_video(name, truth)
    desk.prepare("--stack", "vot2020-lt")
    for name, (truth, found) in made.items():
        sure = np.nan_to_num([overlap(*pair) for pair in zip(truth, found, strict=True)]) + np.arange(80) % 7 / 20
        store(desk, "longterm", name, found, confidences=sure)
    expected = by_the_toolkit(desk, "longterm", "PrecisionRecall")
    assert desk.run("report") == 0
    assert "experiment redetection has no score here" in capsys.readouterr().out
    written = json.loads((desk.latest / "summary.json").read_text())["JSSC"]
    assert [written[key] for key in ("precision", "recall", "f_score")] == pytest.approx(expected)


def test_vots_with_several_targets(desk):
    objects = {"two": ["obj1", "obj2"], "one": ["obj1"]}
    for name, targets in objects.items():
        add_frames(desk, desk.videos / name / "color", 30)
        (desk.videos / name / "sequence").write_text("channels.color=color/%08d.jpg\n")
        for row, target in enumerate(targets):
            truth = [Mask(disc(15 + n, 12 + 20 * row) * (row == 0 or not 5 < n < 20)) for n in range(29)]
            desk.write_rows(desk.videos / name / f"groundtruth_{target}.txt", [*([mask] for mask in truth), 0])
    desk.prepare()
    for name, targets in objects.items():
        for row, target in enumerate(targets):
            found = [disc(17 + n if n < 24 else 2, 12 + 20 * row) * (n % 4 != 3) for n in range(30)]
            store(desk, "baseline", name, found, f"{target}_001" if len(targets) > 1 else "001")
    expected = [
        *by_the_toolkit(desk, "baseline", "AverageAccuracy"),
        *by_the_toolkit(desk, "baseline", "AccuracyRobustness")[:2],
        *by_the_toolkit(desk, "baseline", "AverageQualityAuxiliary"),
    ]
    assert expected == scores(desk, "quality", "accuracy", "robustness", "not_reported", "drifted", "absence_detected")


def test_got10k(desk, tmp_path):
    from got10k.experiments import ExperimentGOT10k

    lengths = {"GOT-10k_Val_000001": 40, "GOT-10k_Val_000002": 15}
    desk.write_rows(desk.videos / "val/list.txt", [[name] for name in lengths])
    for seed, (name, length) in enumerate(lengths.items()):
        add_frames(desk, folder := desk.videos / "val" / name, length)
        desk.write_rows(folder / "groundtruth.txt", boxes_and_guesses(seed, length)[0])
        (folder / "meta_info.ini").write_text(f"[METAINFO]\nanno_fps: 10Hz\nresolution: ({WIDTH}, {HEIGHT})\n")
        for label in ("cover", "absence", "cut_by_image"):
            desk.write_rows(folder / f"{label}.label", [(8 - n) % 9 if label == "cover" else 0 for n in range(length)])
    desk.prepare("--repetitions", 2)
    reference = ExperimentGOT10k(str(desk.videos), "val", str(tmp_path / "theirs"), str(tmp_path / "report"))
    reference.plot_curves = lambda *arguments: None
    for seed, (name, length) in enumerate(lengths.items()):
        for run in (1, 2):
            found = np.round(boxes_and_guesses(seed, length)[1] * 8) / 8 + run
            store(desk, "unsupervised", name, found, f"00{run}")
            reference._record(f"{reference.result_dir}/JSSC/{name}/{name}_00{run}.txt", found, np.ones(length))
    overall = reference.report(["JSSC"])["JSSC"]["overall"]
    assert [overall["ao"], overall["sr"], overall["succ_curve"][75]] == scores(desk, "average_overlap", "sr50", "sr75")


def test_lasot(desk):
    made = {name: boxes_and_guesses(seed, 40) for seed, name in enumerate(["cat-1", "cat-2", "dog-7"])}
    for name, (truth, _) in made.items():
        truth[5, 0], truth[20] = 0, (1, 1, -1, -1)
        add_frames(desk, (folder := desk.videos / name[:3] / name) / "img", 40)
        desk.write_rows(folder / "groundtruth.txt", truth.astype(int))
        desk.write_rows(folder / "full_occlusion.txt", [[int(n in (10, 11)) for n in range(40)]])
        desk.write_rows(folder / "out_of_view.txt", [[int(n == 20) for n in range(40)]])
    (desk.videos / "testing_set.txt").write_text("cat-1\ndog-7\n")
    del made["cat-2"]
    desk.prepare()
    for name, (_, found) in made.items():
        store(desk, "unsupervised", name, [*found[:30], 0, *found[31:]])
        found[30] = found[29]  # where there is no result, the last one stands
    expected = np.mean([counted_over_all_frames(*pair, absent=(10, 11, 20)) for pair in made.values()], axis=0)
    assert list(expected) == scores(desk, "auc", "dp", "normalised_precision")
    assert desk.summary()["JSSC"]["complete"]


def test_uav123(desk):
    made = {name: boxes_and_guesses(seed, 30) for seed, name in enumerate(["car16_2", "bike1"])}
    add_frames(desk, desk.videos / "data_seq/UAV123/car16", 60, "%06d.jpg", first=400)
    add_frames(desk, desk.videos / "data_seq/UAV123/bike1", 30, "%06d.jpg")
    (first := desk.videos / "data_seq/UAV123/car16/000415.jpg").unlink()
    first.write_bytes(desk.frame.read_bytes())
    for name, (truth, _) in made.items():
        truth[10:14] = np.nan
        desk.write_rows(desk.videos / f"anno/UAV123/{name}.txt", truth)
    desk.prepare()
    assert (desk.directory / "sequences/car16_2/color/00000001.jpg").samefile(first)
    for name, (_, found) in made.items():
        store(desk, "unsupervised", name, found)
    expected = np.mean([counted_over_all_frames(*pair) for pair in made.values()], axis=0)
    assert list(expected) == scores(desk, "auc", "dp", "normalised_precision")


def test_trackingnet(desk):
    truth, found = boxes_and_guesses(0, 40)
    add_frames(desk, desk.videos / "TRAIN_0/frames/-3TIfnTSM6c_2", 40, "%d.jpg", first=0)
    desk.write_rows(desk.videos / "TRAIN_0/anno/-3TIfnTSM6c_2.txt", truth)
    store(desk.prepare(), "unsupervised", "-3TIfnTSM6c_2", found)
    pairs = list(zip(np.round(found), truth, strict=True))
    curves = [
        [np.mean([overlap(a, b) > limit for a, b in pairs]) for limit in np.linspace(0, 1, 21)],
        [np.mean([np.hypot(*offset(a, b)) <= limit for a, b in pairs]) for limit in np.linspace(0, 50, 21)],
        [np.mean([np.hypot(*offset(a, b) / b[2:]) <= limit for a, b in pairs]) for limit in np.linspace(0, 0.5, 21)],
    ]
    areas = [(sum(curve) - (curve[0] + curve[-1]) / 2) / 20 for curve in curves]
    assert areas == scores(desk, "auc", "precision", "normalised_precision")


def test_davis(desk):
    def square(x, side=10):
        return np.pad(np.ones((side, side), np.uint8), [(10, HEIGHT - 10 - side), (x, WIDTH - x - side)])

    for name, labels in {"pair": square(5) + 2 * square(30), "single": square(5), "trained-on": square(5)}.items():
        add_frames(desk, desk.videos / "JPEGImages/480p" / name, 4, "%05d.jpg", first=0)
        (folder := desk.videos / "Annotations/480p" / name).mkdir(parents=True)
        picture = Image.fromarray(labels + 255 * square(50))  # with some void pixels
        picture.putpalette(list(range(256)) * 3)
        for frame in range(4):
            picture.save(folder / f"{frame:05d}.png")
    desk.write_rows(desk.videos / "ImageSets/2017/val.txt", [["pair"], ["single"]])
    desk.prepare()
    nothing = 0 * square(5)
    store(desk, "unsupervised", "pair", [1, square(5), (5, 10, 10, 10), nothing], "1_001")  # the last does not count
    store(desk, "unsupervised", "pair", [1, square(31), nothing, nothing], "2_001")  # F forgives one pixel here
    store(desk, "unsupervised", "single", [1, nothing, square(30), square(5)])
    j, f = (1 + 90 / 110 / 2 + 0) / 3, (1 + 1 / 2 + 0) / 3
    assert [j, f, (j + f) / 2] == scores(desk, "j", "f", "j_and_f")
    assert desk.summary()["JSSC"]["complete"]


@pytest.mark.parametrize(
    ("frames", "annotations", "stack"),
    [
        ("test/GOT-10k_Test_000001", "test/GOT-10k_Test_000001/groundtruth.txt", "got10k"),
        ("TEST/frames/a_0", "TEST/anno/a_0.txt", "trackingnet"),
        ("a/color", "a/groundtruth_obj1.txt", "vots2025/main"),
    ],
)
def test_a_test_split_is_run_but_not_scored(desk, capsys, frames, annotations, stack):
    add_frames(desk, desk.videos / frames, 5)
    desk.write_rows(desk.videos / annotations, [(10, 10, 20, 20)])
    if stack.startswith("vots"):
        (desk.videos / "a/sequence").touch()
    workspace = open_workspace(desk.prepare().directory)
    assert (benchmark_of(desk.directory).stack, [len(sequence) for sequence in workspace.dataset]) == (stack, [5])
    assert desk.run("report") == 1
    assert "server gives the scores" in capsys.readouterr().err
    assert desk.run("workspace", "--from", desk.videos, "--stack", "vot2016") == 1
    assert "has only its first annotation" in capsys.readouterr().err
