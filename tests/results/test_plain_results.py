"""The result files of pytracking, pysot and got10k, in and out."""

from pathlib import PurePosixPath

import numpy as np
import pytest
from got10k.experiments import ExperimentOTB
from vot.region import Mask, Polygon, Rectangle, Special

from vot_wrappers.results.layouts import Layouts
from vot_wrappers.results.plain import boxes_text
from vot_wrappers.scoring import Run
from vot_wrappers.workspaces.loading import open_workspace

BOX = (10, 10, 20, 20)
DRIFT = [(10 + n, 10, 20, 20 + n % 3) for n in range(30)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("results/OTB2015/SiamFC/Jogging.1.txt", ("SiamFC", "Jogging-1", "001")),
        ("results/OTB100/SiamRPN_255/jogging_1.txt", ("SiamRPN_255", "Jogging-1", "001")),
        ("results/OTB100/SiamRPN/Human4-2.txt", ("SiamRPN", "Human4", "001")),
        ("results/dimp/dimp50_002/uav_car1_1.txt", ("dimp_dimp50", "car1_1", "003")),
        ("results/atom/default/car11.txt", ("atom_default", "car11", "001")),
        ("results/stark/baseline/got10k/Val_000001.txt", ("stark_baseline", "Val_000001", "001")),
        ("results/ECO_tracking_result/car11.txt", ("ECO", "car11", "001")),
        ("GOT-10k/SiamFC/Val_000001/Val_000001_002.txt", ("SiamFC", "Val_000001", "002")),
        ("GOT-10k/SiamFC/Val_000001/Val_000001_time.txt", None),
        ("results/SiamFC/times/car11_time.txt", None),
        ("results/SiamFC/car-11.txt", None),
        ("results/.hidden/car11.txt", None),
    ],
)
def test_each_toolkits_layout_is_known(path, expected):
    place = Layouts(["Jogging-1", "Human4", "car1_1", "car11", "Val_000001"]).place_of(PurePosixPath(path))
    assert (place and (place.tracker, place.sequence, place.file[-7:-4])) == expected


@pytest.fixture
def otb(desk):
    """A workspace of one OTB sequence, and got10k's experiment on it, whose constructor would download the rest."""
    desk.add_video("Car1", [BOX] * 30, "groundtruth_rect.txt")
    desk.prepare()
    experiment = ExperimentOTB.__new__(ExperimentOTB)
    experiment.nbins_iou, experiment.nbins_ce = 21, 51
    return experiment


def auc_by(experiment, boxes):
    return experiment._calc_curves(*experiment._calc_metrics(np.array(boxes, float), np.array([BOX] * 30)))[0].mean()


def test_what_got10k_writes_has_the_score_that_got10k_gives_it(desk, otb):
    otb._record(str(desk.root / "results/OTB2015/Rival/Car1.txt"), np.array(DRIFT), np.ones(30))
    assert desk.run("import-results", desk.root / "results") == 0
    assert desk.summary()["Rival"]["auc"] == pytest.approx(auc_by(otb, DRIFT))


def test_pytrackings_repetitions_are_told_from_other_benchmarks_videos(desk, otb, capsys):
    for run, boxes in enumerate([DRIFT, [BOX] * 5 + [(0, 0, 0, 0)] * 25]):
        (folder := desk.root / f"dimp/dimp50_00{run}").mkdir(parents=True)
        np.savetxt(folder / "Car1.txt", boxes, delimiter="\t", fmt="%d")
        np.savetxt(folder / "car-1.txt", [BOX] * 2000, delimiter="\t", fmt="%d")
    assert desk.run("import-results", desk.root / "dimp", "--as", "DiMP-50") == 0
    assert "Left out" not in capsys.readouterr().out
    assert desk.summary()["DiMP-50"]["auc"] == pytest.approx((auc_by(otb, DRIFT) + auc_by(otb, [BOX] * 30)) / 2)


def test_a_tracker_that_fails_at_once_is_kept_and_another_target_is_not(desk, capsys):
    desk.prepare(a=30, b=30)
    desk.write_rows(desk.root / "Rival/a.txt", [BOX] + [(40, 30, 10, 10)] * 29)
    desk.write_rows(desk.root / "Rival/b.txt", [(40, 30, 10, 10)] + [BOX] * 29)
    assert desk.run("import-results", desk.root / "Rival") == 0
    assert "another video by that name: b" in capsys.readouterr().out
    assert desk.summary()["Rival"]["one_pass_sequences"] == ["a"]


def test_an_export_has_our_score_in_got10k_and_when_it_is_imported_again(desk, otb):
    desk.store("JSSC", {"Car1": [1, *DRIFT[1:]]}, "unsupervised")
    assert desk.run("export-results", desk.root / "out") == 0
    assert desk.run("import-results", desk.root / "out") == 0
    boxes = np.loadtxt(desk.root / "out/JSSC/Car1.txt", delimiter=",")
    scores = desk.summary()
    assert tuple(boxes[0]) == BOX
    assert scores["JSSC"]["auc"] == scores["JSSC_published"]["auc"] == pytest.approx(auc_by(otb, boxes))
    assert np.loadtxt(desk.root / "out/JSSC/times/Car1_time.txt").tolist() == [0.02] * 30


def test_runs_with_resets_go_out_and_come_back(desk):
    desk.prepare("--repetitions", 2, a=30).store("JSSC", {"a": desk.tracked(30, failures=[9])}, repetitions=(1, 2))
    assert desk.run("export-results", desk.root / "out", "JSSC") == 0
    assert desk.run("import-results", desk.root / "out") == 0
    assert desk.summary()["JSSC_published"]["failures"] == 1
    assert len(list(desk.root.glob("out/JSSC/baseline/a/a_00[12].txt"))) == 2


def test_any_region_goes_out_as_its_enclosing_box(desk):
    sequence = open_workspace(desk.prepare(a=5).directory).dataset["a"]
    diamond, mask = Polygon([(5, 0), (9, 4), (5, 8), (1, 4)]), Mask(np.ones((3, 2)), (7, 6))
    run = Run([Special(1), diamond, Special(0), mask, Rectangle(0, 0, 0, 0)], sequence.groundtruth())
    rows = [tuple(map(float, row.split(","))) for row in boxes_text(run, sequence).splitlines()]
    assert rows == [BOX, (1, 0, 8, 8), (1, 0, 8, 8), (7, 6, 2, 3), (7, 6, 2, 3)]


def test_an_export_spares_other_files_and_refuses_stale_runs(desk, capsys):
    desk.prepare(a=5).add_entry("Mine", "JSSC", "learning_rate=0.1")
    desk.store("Mine", {"a": desk.tracked(5)}, "unsupervised")
    desk.write_rows(file := desk.root / "out/Mine/a.txt", [7])
    assert desk.run("export-results", desk.root / "out") == 1
    assert file.read_text() == "7\n"
    assert desk.run("export-results", desk.root / "out", "--overwrite") == 0
    assert desk.run("export-results", desk.root / "out") == 0
    assert desk.run("export-results", desk.root / "out", "Nobody") == 1
    registry = desk.directory / "trackers.ini"
    registry.write_text(registry.read_text().replace("rate=0.1", "rate=0.2"))
    assert desk.run("export-results", desk.root / "out") == 1
    errors = capsys.readouterr().err
    assert all(words in errors for words in ("--overwrite", "choose from Mine", "Mine are stale"))
