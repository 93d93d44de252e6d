import csv
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest

from vot_wrappers.reports import subsets
from vot_wrappers.scoring.tables import to_text

HALF = (10, 10, 10, 20)  # half of the annotated box
AWKWARD = "=<b>&$x_{$"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.pictures, self.text = set(), [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.pictures += [value for name, value in attributes if name == "alt"]

    def handle_data(self, data):
        self.text += data


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def finish(desk, tracker, runs):
    desk.store(tracker, runs)
    desk.store(tracker, {name: desk.tracked(len(rows), rows[1]) for name, rows in runs.items()}, "unsupervised")


def test_a_report_has_every_table_plot_and_strip(desk, capsys):
    desk.add_video(AWKWARD, [(10, 10, 20, 20)] * 30, occlusion=range(10, 20))
    desk.prepare("--repetitions", 1, long=380)
    finish(desk, "JSSC", {"long": desk.tracked(380), AWKWARD: desk.tracked(30)})
    finish(desk, "TCNN", {"long": desk.tracked(380, HALF, [200]), AWKWARD: desk.tracked(30, HALF, [15])})
    desk.latest.mkdir(parents=True)
    for name in ("report.html", "summary.json", "strips_Gone.pdf"):  # as 0.2.0 left them
        (desk.latest / name).touch()

    assert desk.run("report") == 0

    assert re.search(r"JSSC +HOG +1\.000 .* 1\.000 +0\.0 +0\.00 +50\.0", capsys.readouterr().out)
    scores = json.loads((desk.latest / "summary.json").read_text())
    assert [scores["JSSC"][key] for key in ("eao", "accuracy", "failures", "dp")] == [1, 1, 0, 1]
    assert [scores["TCNN"][key] for key in ("accuracy", "failures", "fps")] == pytest.approx([0.5, 2, 50])
    assert scores["TCNN"]["backbone"] == "ResNet-18"
    assert {file.stem for file in desk.latest.glob("*.pdf") if file.read_bytes().startswith(b"%PDF")} == {
        *("accuracy_robustness", "eao_curves", "eao_ranking", "failures_per_sequence", "failures_per_tag"),
        *("speed", "success", "precision", "strips_TCNN"),
    }
    assert not (desk.latest / "strips_Gone.pdf").exists()
    by_tag = {row["tag name"]: float(row["TCNN"]) for row in read_csv(desk.latest / "failures_per_tag.csv")}
    assert by_tag == {"occlusion": 1, "untagged": 1}
    assert read_csv(desk.latest / "failures_per_sequence.csv")[0]["sequence name"] == f"'{AWKWARD}"
    page = Page(desk.latest / "report.html")
    tcnn = f"TCNN ({scores['TCNN']['backbone']})"
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert AWKWARD in page.text
    assert not page.tags & {"b", "script"}
    assert {f"{tcnn} on {AWKWARD}: failure at frame 16", f"{tcnn} on long: failure at frame 201"} <= set(page.pictures)


def test_otb_figures_agree_with_got10k_overall_and_by_attribute(desk):
    from got10k.experiments.otb import ExperimentOTB

    random = np.random.default_rng(0)
    truth = {name: random.integers(12, 24, (40, 4)) for name in ("Boy", "Coke", "Man")}
    for name, boxes in truth.items():
        desk.add_video(name, boxes, "groundtruth_rect.txt")
    found = {name: boxes + random.integers(-80, 160, boxes.shape) / 8 + 1 / 64 for name, boxes in truth.items()}
    zero_based = {name: [1, *(boxes[1:] - [1, 1, 0, 0])] for name, boxes in found.items()}
    desk.prepare().store("JSSC", zero_based, "unsupervised")
    reference = ExperimentOTB.__new__(ExperimentOTB)
    reference.nbins_iou, reference.nbins_ce = 21, 51

    def expected(*names):
        metrics = [reference._calc_metrics(np.vstack([truth[n][0], found[n][1:]]), truth[n]) for n in names]
        success, precision = (
            np.mean(curves, axis=0) for curves in zip(*(reference._calc_curves(*pair) for pair in metrics), strict=True)
        )
        return pytest.approx([success.mean(), precision[20], success[10]], abs=1e-6)

    assert desk.run("report") == 0
    scores = json.loads((desk.latest / "summary.json").read_text())["JSSC"]
    assert [scores[key] for key in ("auc", "dp", "op")] == expected(*truth)
    assert scores["eao"] is None
    lit = [read_csv(desk.latest / f"{key}_per_attribute.csv")[0] for key in ("auc", "dp", "op")]
    assert lit[0]["attribute name"] == "Illumination variation (2)"
    assert [float(row["JSSC"]) for row in lit] == expected("Coke", "Man")
    assert (desk.latest / "success_per_attribute.pdf").exists()


def test_trackers_are_compared_on_the_sequences_that_all_have(desk):
    desk.prepare("--repetitions", 1, a=30, b=30)
    finish(desk, "JSSC", {"a": desk.tracked(30), "b": desk.tracked(30, failures=[12])})
    finish(desk, "TCNN", {"a": desk.tracked(30, HALF)})
    scores, tables = desk.summary(), desk.tables()
    assert (scores["JSSC"]["failures"], scores["JSSC"]["all_sequences"]["failures"]) == (0, 1)
    assert (scores["JSSC"]["complete"], scores["TCNN"]["complete"]) == (True, False)
    assert re.search(r"TCNN .* incomplete", to_text(tables["resets"]))
    assert "sequences too short" in to_text(tables["resets"])
    assert desk.summary("JSSC")["JSSC"]["failures"] == 1


def test_a_missing_repetition_or_a_damaged_run_is_incomplete(desk):
    desk.prepare("--repetitions", 2, a=30, b=30)
    finish(desk, "JSSC", {"a": desk.tracked(30), "b": desk.tracked(30)})
    assert not desk.summary()["JSSC"]["complete"]
    desk.store("JSSC", {"a": desk.tracked(30), "b": desk.tracked(30)}, repetitions=[2])
    assert desk.summary()["JSSC"]["complete"]
    (desk.directory / "results/JSSC/baseline/b/b_002.bin").write_bytes(b"")
    scores = desk.summary()["JSSC"]
    assert (scores["complete"], scores["sequences"]) == (False, ["a"])


def test_scores_follow_the_results_and_the_annotations(desk):
    desk.prepare("--repetitions", 1, a=30)
    desk.store("JSSC", {"a": desk.tracked(30)})
    assert desk.summary()["JSSC"]["accuracy"] == 1
    desk.store("JSSC", {"a": desk.tracked(30, HALF)})
    assert desk.summary()["JSSC"]["accuracy"] == pytest.approx(0.5)
    desk.write_rows(desk.directory / "sequences/a/groundtruth.txt", [HALF] * 30)
    assert (desk.summary()["JSSC"]["stale"], desk.summary()["JSSC"]["accuracy"]) == (True, None)


def test_results_of_other_settings_are_never_shown(desk, capsys):
    desk.prepare("--repetitions", 1, a=30)
    desk.add_entry("Mine", "toy:Toy", "rate=1", "meta_backbone = ViT")
    finish(desk, "Mine", {"a": desk.tracked(30)})
    assert desk.summary()["Mine"]["backbone"] == "ViT"
    registry = desk.directory / "trackers.ini"
    registry.write_text(registry.read_text().replace("rate=1", "rate=2"))
    assert desk.run("report") == 1
    assert "Mine is stale: its results were made with other settings" in capsys.readouterr().err
    scores = json.loads((desk.latest / "summary.json").read_text())["Mine"]
    assert (scores["stale"], scores["accuracy"]) == (True, None)
    finish(desk, "JSSC", {"a": desk.tracked(30)})
    assert re.search(r"Mine +ViT[ -]+stale", to_text(desk.tables()["resets"]))


def test_synthetic_results_are_marked(desk):
    desk.add_video("a", [HALF] * 30)
    (desk.videos / "a/sequence").write_text("origin=synthetic\n")
    finish(desk.prepare(), "JSSC", {"a": desk.tracked(30)})
    assert desk.summary()["JSSC"]["synthetic"]
    assert [table.rows[0].cells["status"] for table in desk.tables().values()] == ["synthetic"] * 2


def test_a_full_benchmark_gets_cited_rows_and_a_score_without_the_tuning_sequences(desk):
    names = subsets._OTB2013.split()
    for name in names:
        desk.add_video(name, [(11, 11, 20, 20)] * 4, "groundtruth_rect.txt")
    tuned = {"basketball", "carscale", "couple", "crossing", "freeman1", "jogging1", "jogging2", "motorrolling"}
    tuned |= {"matrix", "skating1", "soccer", "tiger2"}
    runs = {name: desk.tracked(4) if name in tuned else desk.tracked(4, (50, 40, 5, 5)) for name in names}
    desk.prepare().store("JSSC", runs, "unsupervised")
    assert re.search(r"TCNN +VGG-M +0\.682 +0\.937 .* cited", to_text(desk.tables()["one_pass"]))
    scores = desk.summary()["JSSC"]
    assert (scores["dp"], scores["without_tuning"]["dp"]) == pytest.approx(((12 + 39 / 4) / 51, 1 / 4))
    shutil.rmtree(desk.directory / "results/JSSC/unsupervised/boy")
    assert not any("cited" in to_text(table) for table in desk.tables().values())


@pytest.mark.parametrize(("names", "message"), [(["Nobody"], "no results of Nobody"), ([], "no sequence in common")])
def test_a_report_that_cannot_be_made_says_why(desk, capsys, names, message):
    desk.prepare(a=30, b=30)
    assert desk.run("report") == 1
    assert "no results yet" in capsys.readouterr().err
    desk.store("JSSC", {"a": desk.tracked(30)})
    desk.store("TCNN", {"b": desk.tracked(30)})
    assert desk.run("report", *names) == 1
    assert message in capsys.readouterr().err


def test_paired_differences_and_the_stack_s_parameters(desk):
    desk.prepare("--repetitions", 1, **dict.fromkeys("abcdef", 30))
    stack = desk.directory / "vot2016/rgb.yaml"
    stack.write_text(stack.read_text().replace("108", "5").replace("371", "20").replace("sensitivity: 30", "burnin: 1"))
    desk.store("JSSC", {name: [1, HALF, *desk.tracked(30)[2:]] for name in "abcdef"})
    desk.store("TCNN", {name: desk.tracked(30, HALF) for name in "abcdef"})
    scores = desk.summary()
    assert (scores["JSSC"]["accuracy"], scores["TCNN"]["eao"]) == pytest.approx((28.5 / 29, 0.5))
    ahead = scores["JSSC"]["differences"]["TCNN"]
    assert (ahead["accuracy"]["value"], ahead["accuracy"]["clear"]) == (pytest.approx(28.5 / 29 - 0.5), True)
    assert not ahead["failures"]["clear"]
