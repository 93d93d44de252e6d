import shutil
from itertools import count
from pathlib import Path

import pytest
from vot.region import Rectangle
from vot.tracker import Trajectory

from vot_wrappers import workers
from vot_wrappers.results.names import run_names
from vot_wrappers.results.provenance import Maker, Stamp
from vot_wrappers.results.run_files import StagedResults, move_run
from vot_wrappers.scratch import scratch_folder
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
    trajectory.write(StagedResults(tmp_path, Stamp(Maker("abc"))), "a_001")
    assert run_names(tmp_path) == []
    assert not Trajectory.exists(StagedResults(tmp_path, Stamp(Maker("abc"))), "a_001")


def test_workers_share_the_cores_and_take_the_gpus_in_turn():
    environments = shares(3, cores=8, gpus=["0", "1"])
    assert [share["CUDA_VISIBLE_DEVICES"] for share in environments] == ["0", "1", "0"]
    assert {share["OMP_NUM_THREADS"] for share in environments} == {"2"}
    assert shares(1, cores=8, gpus=[]) == [{}]


@pytest.mark.parametrize(
    ("device", "dealt", "jobs"), [("auto", ["3", "5"], 2), ("cuda", ["3", "5"], 2), ("cuda:1", [], 1), ("cpu", [], 3)]
)
def test_only_a_device_that_names_no_card_is_dealt_the_gpus(device, dealt, jobs, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    monkeypatch.setattr(workers, "core_count", lambda: 3)
    monkeypatch.setattr(workers, "BYTES_PER_JOB", 1)
    assert (workers.gpus_for(device), workers.default_jobs(device)) == (dealt, jobs)


def test_a_scratch_folder_is_cleared_only_once_its_command_is_dead(tmp_path):
    with scratch_folder(tmp_path) as living:
        (living / "half").touch()
        dead = shutil.copytree(living.parent, f"{living.parent}x")
        with scratch_folder(tmp_path):
            assert (living / "half").exists()
            assert not Path(dead).exists()
    assert list(tmp_path.iterdir()) == []
