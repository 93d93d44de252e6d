from pathlib import Path

import pytest

from vot_wrappers.reports.publishing import publish


def held(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


def test_only_our_own_unchanged_files_are_replaced_or_deleted(tmp_path):
    folder = tmp_path / "latest"
    publish(dict.fromkeys(["kept.csv", "gone.csv", "edited.tex", "edited_and_gone.tex"], b"old"), folder)
    for name in ("edited.tex", "edited_and_gone.tex", "notes.txt", "new.pdf"):
        (folder / name).write_bytes(b"mine")
    (folder / "copy.csv").write_bytes(b"old")
    renamed = publish(dict.fromkeys(["kept.csv", "edited.tex", "new.pdf"], b"new"), folder)
    assert [path.name for path in renamed] == ["edited.yours.tex", "new.yours.pdf"]
    assert held(folder) == (
        dict.fromkeys(["kept.csv", "edited.tex", "new.pdf"], b"new")
        | dict.fromkeys(["edited.yours.tex", "new.yours.pdf", "edited_and_gone.tex", "notes.txt"], b"mine")
        | {"copy.csv": b"old"}
    )


def test_a_full_disk_leaves_the_earlier_report(tmp_path, monkeypatch):
    def full(path, content):
        raise OSError("No space left on device")

    publish({"a.csv": b"old", "b.csv": b"old"}, tmp_path / "latest")
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        publish({"a.csv": b"new"}, tmp_path / "latest")
    assert held(tmp_path / "latest") == {"a.csv": b"old", "b.csv": b"old"}


def test_with_nothing_to_score_the_last_report_is_set_aside(desk):
    desk.prepare("--stack", "otb", a=5).store("JSSC", {"a": desk.tracked(5)}, "unsupervised")
    publish(last := {"report.html": b"1", "summary.json": b"2", "one_pass.csv": b"3"}, desk.latest)
    (desk.directory / "results/JSSC/unsupervised/a/a_001.bin").write_bytes(b"")
    assert [desk.run("report"), desk.run("report")] == [1, 1]
    assert held(desk.latest.with_name("earlier")) == last
    assert held(desk.latest).keys() == {"report.html", "summary.json"}
