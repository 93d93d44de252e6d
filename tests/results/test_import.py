import os
import shutil
import tarfile
import zipfile

import pytest

from vot_wrappers.datasets.challenges import VOT_LENGTHS
from vot_wrappers.scoring.tables import to_text

BOX, WIDER, ELSEWHERE = (10, 10, 20, 20), (10, 10, 25, 20), (40, 30, 10, 10)


@pytest.fixture
def raw(desk):
    """An unpacked archive, in which Rival follows the box of sequence a and fails once."""
    desk.prepare("--repetitions", 1, a=30, b=30)
    folder = desk.root / "raw"
    desk.write_rows(folder / "results/Rival/baseline/a/a_001.txt", desk.tracked(30, failures=[20]))
    desk.write_rows(folder / "results/Rival/baseline/c/c_001.txt", desk.tracked(9))
    return folder


@pytest.mark.parametrize("form", [None, "zip", "gztar", "xztar"])
def test_any_archive_joins_the_report_on_the_common_sequences(desk, raw, form):
    desk.store("JSSC", {"a": desk.tracked(30), "b": desk.tracked(30, failures=[12])})
    assert desk.run("import-results", shutil.make_archive(raw, form, raw) if form else raw) == 0
    scores = desk.summary()
    assert [(scores[name]["failures"], scores[name]["sequences"]) for name in scores] == [(0, ["a"]), (1, ["a"])]
    assert (scores["Rival"]["imported"], scores["Rival"]["fps"]) == (True, None)


def test_all_are_scored_against_the_annotations_of_the_archive(desk, raw):
    desk.write_rows(raw / "annotations/a/groundtruth.txt", [WIDER] * 30)
    desk.store("JSSC", {"a": desk.tracked(30), "b": desk.tracked(30)})
    assert desk.run("import-results", raw) == 0
    scores = desk.summary()
    assert [scores[name]["accuracy"] for name in ("JSSC", "Rival")] == pytest.approx([0.8, 0.8])
    assert scores["JSSC"]["all_sequences"]["accuracy"] == 1
    assert "scored against the imported annotations" in to_text(desk.tables()["resets"])


@pytest.mark.parametrize("annotated", [True, False])
@pytest.mark.parametrize(("length", "box"), [(25, BOX), (30, ELSEWHERE)])
def test_another_video_of_the_same_name_is_left_out(desk, raw, capsys, annotated, length, box):
    desk.write_rows(raw / "results/Rival/baseline/b/b_001.txt", desk.tracked(length, box))
    if annotated:
        desk.write_rows(raw / "annotations/b/groundtruth.txt", [box] * length)
    assert desk.run("import-results", raw) == 0
    assert "another video by that name: b" in capsys.readouterr().out
    assert desk.summary()["Rival"]["sequences"] == ["a"]


@pytest.mark.parametrize("separator", [", ", " ", "\t", ";"])
def test_runs_as_people_save_them_score_the_same(desk, raw, separator):
    desk.run("import-results", raw)
    clean = desk.summary()
    file = raw / "results/Rival/baseline/a/a_001.txt"
    file.write_text(file.read_text().replace(",", separator) + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert desk.run("import-results", raw) == 0
    assert desk.summary() == clean


@pytest.mark.parametrize(
    ("rows", "message"),
    [([1] + [BOX] * 9, "10 results for 30 frames"), ([1] + ["x"] * 29, "a_002"), ([BOX] * 30, "marks its start")],
)
def test_a_damaged_run_is_refused_and_the_earlier_import_stays(desk, raw, capsys, rows, message):
    desk.run("import-results", raw)
    before = desk.summary()
    desk.write_rows(raw / "results/Rival/baseline/a/a_002.txt", rows)
    assert desk.run("import-results", raw) == 1
    assert message in capsys.readouterr().err
    assert desk.summary() == before


def test_an_import_never_takes_the_place_of_our_own_tracker(desk, raw):
    (raw / "results/Rival").rename(raw / "results/TCNN")
    desk.store("TCNN", {"a": desk.tracked(30)})
    assert desk.run("import-results", raw) == 0
    assert {name: scores["failures"] for name, scores in desk.summary().items()} == {"TCNN": 0, "TCNN_published": 1}


def test_a_path_that_climbs_out_of_the_archive_is_ignored(desk, raw):
    with zipfile.ZipFile(archive := desk.root / "odd.zip", "w") as file:
        file.write(raw / "results/Rival/baseline/a/a_001.txt", "x/baseline/a/a_001.txt")
        file.writestr("../../baseline/a/a_001.txt", "1\n")
    assert desk.run("import-results", archive) == 0
    assert [path.parts[-5:-3] for path in desk.directory.rglob("a_001.txt")] == [("imported", "x")]


def test_a_source_without_usable_results_is_refused(desk, raw, capsys):
    for arguments, message in [
        ([raw, "Nobody"], "no results of Nobody on these videos: it has Rival"),
        ([desk.videos], "no results on the workspace's videos"),
        ([desk.frame], "not a folder, a zip or a tar archive"),
        ([desk.root / "absent.zip"], "No such file"),
    ]:
        assert desk.run("import-results", *arguments) == 1
        assert message in capsys.readouterr().err
    assert not (desk.directory / "imported").exists()


def test_an_import_as_version_0_2_0_stored_it_is_reported(desk):
    stored = desk.prepare(a=30).directory / "imported/Rival"
    desk.write_rows(stored / "baseline/a/a_001.txt", desk.tracked(30, failures=[20]))
    desk.write_rows(stored / "annotations/a.txt", [WIDER] * 30)
    scores = desk.summary()["Rival"]
    assert (scores["failures"], scores["accuracy"]) == (1, pytest.approx(0.8))


def test_a_second_import_replaces_only_what_it_brings(desk, raw, capsys):
    desk.write_rows(raw / "annotations/a/groundtruth.txt", [WIDER] * 30)
    desk.write_rows(desk.root / "second/Rival/unsupervised/a/a_001.txt", desk.tracked(30))
    desk.write_rows(desk.root / "third/Rival/baseline/b/b_001.txt", desk.tracked(30))
    for source in (raw, desk.root / "second", desk.root / "third"):
        assert desk.run("import-results", source) == 0
    assert "replaced" not in capsys.readouterr().out
    scores = desk.summary()["Rival"]
    assert (scores["sequences"], scores["failures"], scores["accuracy"]) == (["a", "b"], 1, pytest.approx(0.9))
    assert scores["one_pass_sequences"] == ["a"]

    desk.write_rows(raw / "results/Rival/baseline/a/a_001.txt", desk.tracked(30))
    assert desk.run("import-results", raw) == 0
    assert "On 1 of them, these runs have replaced" in capsys.readouterr().out
    assert desk.summary()["Rival"]["failures"] == 0

    desk.write_rows(raw / "annotations/a/groundtruth.txt", [BOX] * 30)
    assert desk.run("import-results", raw) == 1
    assert "earlier import of Rival has other annotations of a" in capsys.readouterr().err


@pytest.mark.parametrize("link", [os.link, lambda file, link: link.symlink_to(os.path.relpath(file, link.parent))])
def test_links_in_a_tar_are_runs_like_any_other(desk, raw, link):
    (raw / "results/Twin/baseline/a").mkdir(parents=True)
    for number in (1, 2):
        link(raw / "results/Rival/baseline/a/a_001.txt", raw / f"results/Twin/baseline/a/a_00{number}.txt")
    assert desk.run("import-results", shutil.make_archive(raw, "gztar", raw), "Twin") == 0
    assert len(list(desk.directory.glob("imported/Twin/baseline/a/*"))) == 2
    assert desk.summary()["Twin"]["failures"] == 1


def test_a_link_to_a_file_outside_the_tar_is_named(desk, raw, capsys):
    (raw / "results/Rival/baseline/a/a_002.txt").symlink_to(desk.frame)
    assert desk.run("import-results", shutil.make_archive(raw, "tar", raw)) == 1
    assert "a_002.txt is neither a file nor a link" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a_002.txt", b"0\n" * 300_000, "a_002.txt has too many results for 30 frames"),
        ("a_002.txt", b"0\n" * 1000, "a_002.txt has too many results for 30 frames"),
        ("a_002.bin", b"\1\0\0\0\0\1", "a_002.bin has 16777216 results for 30 frames"),
        ("a_002.txt", b"0," * 10_000, "a_002.txt has a row of over 16 kB"),
        ("a_002.txt", b"1\n\xff", "a/a_002.txt is not UTF-8"),
    ],
    ids=["bytes", "rows", "binary", "row", "encoding"],
)
def test_a_run_past_a_limit_is_refused_by_name(desk, raw, capsys, name, content, message):
    (raw / "results/Rival/baseline/a" / name).write_bytes(content)
    assert desk.run("import-results", raw) == 1
    assert message in capsys.readouterr().err


def test_the_total_size_is_limited_before_anything_is_read(desk, raw, capsys):
    with (raw / "results/Rival/baseline/a/a_002.txt").open("wb") as sparse:
        sparse.truncate(2**30)
    assert desk.run("import-results", raw) == 1
    assert "over 1 GB" in capsys.readouterr().err


def test_a_locked_zip_is_named(desk, raw, capsys):
    with zipfile.ZipFile(desk.root / "locked.zip", "w") as archive:
        archive.writestr("Rival/a.txt", "")
        archive.infolist()[0].flag_bits |= 1
    assert desk.run("import-results", desk.root / "locked.zip") == 1
    assert "locked.zip is locked with a password" in capsys.readouterr().err


@pytest.mark.parametrize(("stack", "message"), [("otb", "TRACKER/SEQUENCE.txt"), ("vot2019-lt", "has neither")])
def test_runs_that_no_report_of_the_workspace_would_show_are_refused(desk, raw, capsys, stack, message):
    assert desk.prepare("--stack", stack).run("import-results", raw) == 1
    assert message in capsys.readouterr().err


def test_the_lengths_of_the_challenge_are_those_of_its_annotations(shared):
    with tarfile.open(shared / "published/vot2015.tar.xz") as tar:
        annotations = (member for member in tar if member.name.endswith("groundtruth.txt"))
        lengths = {member.name.split("/")[-2]: len(tar.extractfile(member).read().split()) for member in annotations}
    assert lengths == VOT_LENGTHS
