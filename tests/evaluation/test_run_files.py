import shutil
from itertools import count
from pathlib import Path

from vot.region import Rectangle
from vot.tracker import Trajectory

from vot_wrappers.results.fingerprint import fingerprint, identity
from vot_wrappers.results.names import run_names
from vot_wrappers.results.run_files import StagedResults, move_run
from vot_wrappers.workers import shares

FILES = {"a[1]_001.bin": b"boxes", "a[1]_001_time.value": b"times", "a[1]_001_settings.value": b"abc"}


class Killed(Exception):
    pass


def test_a_move_cut_short_at_any_step_leaves_one_whole_run(tmp_path, monkeypatch):
    def dying(function):
        def step(*arguments):
            if next(steps) == fatal:
                raise Killed
            return function(*arguments)

        return step

    for owner, name in [(shutil, "copyfile"), (Path, "replace"), (Path, "unlink")]:
        monkeypatch.setattr(owner, name, dying(getattr(owner, name)))
    for fatal in count():
        steps, source, target = count(), tmp_path / f"from{fatal}", tmp_path / f"to{fatal}"
        source.mkdir()
        for name, content in FILES.items():
            (source / name).write_bytes(content)
        try:
            move_run("a[1]_001", source, target)
        except Killed:
            (holder,) = (folder for folder in (source, target) if run_names(folder))
            assert {file.name: file.read_bytes() for file in holder.iterdir()} == FILES
        else:
            break
    assert fatal == 5


def test_a_run_that_was_being_written_is_not_counted(tmp_path):
    trajectory = Trajectory(1)
    trajectory.set(0, Rectangle(1, 2, 3, 4), {"time": 0.1})
    trajectory.write(StagedResults(tmp_path), "a_001")
    assert run_names(tmp_path) == []
    assert not Trajectory.exists(StagedResults(tmp_path), "a_001")


def test_the_fingerprint_follows_the_settings_and_the_content_of_the_weights(tmp_path):
    def of(**settings):
        return fingerprint(identity("WSJSSC", settings))

    for name, content in {"a": b"1", "moved": b"1", "retrained": b"2"}.items():
        (tmp_path / name).write_bytes(content)
    assert of() == of(weights=None) != of(weights=str(tmp_path / "a"))
    assert of(weights=str(tmp_path / "a")) == of(weights=str(tmp_path / "moved"))
    assert of(weights=str(tmp_path / "a")) != of(weights=str(tmp_path / "retrained"))


def test_workers_share_the_cores_and_take_the_gpus_in_turn():
    environments = shares(3, cores=8, gpus=["0", "1"])
    assert [share["CUDA_VISIBLE_DEVICES"] for share in environments] == ["0", "1", "0"]
    assert {share["OMP_NUM_THREADS"] for share in environments} == {"2"}
    assert shares(1, cores=8, gpus=[]) == [{}]
