import os
import signal
import time

import psutil
import pytest

from vot_wrappers.results.status import result_status
from vot_wrappers.workspaces.loading import open_workspace


def status(lab, name):
    workspace = open_workspace(lab.directory)
    return result_status(workspace, workspace.registry[name])


def notes(journal, kind):
    lines = journal.read_text().splitlines() if journal.exists() else []
    return [line.split()[1:] for line in lines if line.startswith(kind)]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_leaves_the_files_of_vot_evaluate_and_loads_once_a_worker(make_lab, easy_sequences, tmp_path, monkeypatch):
    lab, journal = make_lab(easy_sequences, repetitions=5), tmp_path / "journal.log"
    lab.register(Toy=f"journal={journal}")
    lab.vot("evaluate", "Toy")
    theirs = lab.files("Toy")
    assert not status(lab, "Toy").unverified
    (lab.results / "Toy").rename(tmp_path / "theirs")
    journal.unlink()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")

    assert lab.evaluate("Toy") == 0

    ours = lab.files("Toy")
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name] and "_time" not in name] == []
    assert len(lab.files("Toy", "*.bin")) == 3 * (3 + 1)  # three identical repetitions are enough
    loads = notes(journal, "load")
    assert sorted(gpu for _, _, gpu in loads) in (["3"], ["5"], ["3", "5"])
    assert all(is_gone(pid) for pid, _, _ in loads)


@pytest.mark.parametrize(("number", "exit_status"), [(signal.SIGKILL, -9), (signal.SIGHUP, 130)])
def test_a_stopped_evaluation_keeps_each_finished_run_and_resumes(
    number, exit_status, make_lab, easy_sequences, tmp_path
):
    lab, journal, stall = make_lab(easy_sequences, repetitions=4), tmp_path / "journal.log", tmp_path / "stall.log"
    lab.register(Toy=f"jitter=3 journal={journal} stall={stall}")
    stall.touch()
    with lab.start_evaluate("Toy", "--jobs", "1") as process:
        ((tracker, worker),) = wait_for(lambda: notes(journal, "stall"))
        process.send_signal(number)
        process.communicate()
    assert process.returncode == exit_status
    wait_for(lambda: is_gone(tracker) and is_gone(worker))
    finished = lab.files("Toy")
    assert sorted(lab.files("Toy", "*.bin")) == ["baseline/long/long_001.bin", "baseline/long/long_002.bin"]
    assert status(lab, "Toy").missing["baseline"] == ["long", "middle", "short"]

    assert lab.evaluate("Toy", "--jobs", "1") == 0

    assert finished.items() <= lab.files("Toy").items()
    assert len(set(lab.files("Toy", "long_*.bin").values())) == 5  # the resumed runs are new draws
    assert status(lab, "Toy").complete


def test_runs_of_other_settings_and_damaged_runs_are_superseded_and_never_lost(make_lab, easy_sequences, capsys):
    lab = make_lab(easy_sequences)
    lab.register(Toy="speed=2")
    assert lab.evaluate("Toy", "--jobs", "1") == 0
    first = lab.files("Toy")

    lab.register(Toy="speed=0.5")
    assert status(lab, "Toy").stale
    assert lab.evaluate("Toy", "--jobs", "1") == 0
    assert "moved 6 runs that are stale or unverified" in capsys.readouterr().err
    assert not status(lab, "Toy").stale
    assert lab.files("Toy")["baseline/long/long_001.bin"] != first["baseline/long/long_001.bin"]

    lab.register(Toy="speed=2")
    assert lab.evaluate("Toy") == 0
    assert lab.files("Toy") == first  # down to the times, so they were brought back and not run again

    (lab.results / "Toy/baseline/long/long_001.bin").write_bytes(b"")
    (lab.results / "Toy/baseline/short/short_001_settings.value").unlink()
    found = status(lab, "Toy")
    assert (found.missing["baseline"], found.unverified, found.stale) == (["long"], True, True)
    assert lab.evaluate("Toy", "--jobs", "1") == 0
    assert lab.files("Toy", "*.bin").items() <= first.items()
    assert status(lab, "Toy").complete
    assert (lab.results / "Toy.superseded/unknown/baseline/short/short_001.bin").exists()


def test_a_crash_names_tracker_sequence_and_log_and_spares_the_other_sequences(make_lab, easy_sequences, capsys):
    lab = make_lab(easy_sequences)
    lab.register(Toy="crash_at_width=72")

    assert lab.evaluate("Toy", "--jobs", "1") == 1

    message = capsys.readouterr().err.splitlines()[-1]
    assert "Toy on middle" in message and "the toy broke" in message
    (log,) = (log for log in (lab.directory / "logs").glob("*.log") if str(log) in message)
    assert "toys.py" in log.read_text()
    assert status(lab, "Toy").missing == {"baseline": ["middle"], "unsupervised": ["middle"]}


def test_a_timeout_is_a_failure(make_lab, easy_sequences, tmp_path, capsys):
    lab, stall = make_lab(easy_sequences), tmp_path / "stall.log"
    lab.register(Toy=f"stall={stall}", timeout=2)
    stall.touch()

    assert lab.evaluate("Toy", "--jobs", "1") == 1

    message = capsys.readouterr().err.splitlines()[-1]
    assert "Toy on middle" in message and "did not reply in 2 seconds" in message


def test_an_unknown_tracker_or_setting_is_refused_before_anything_runs(make_lab, easy_sequences, capsys):
    lab = make_lab(easy_sequences)
    lab.register(Toy="speed")
    assert lab.evaluate("Tyo") == 1
    assert "unknown tracker 'Tyo'" in capsys.readouterr().err
    assert lab.evaluate("Toy") == 1
    assert "NAME=VALUE" in capsys.readouterr().err
    assert not (lab.results / "Toy").exists()


def test_a_cluster_finishes_although_a_worker_is_killed(make_lab, easy_sequences, tmp_path):
    distributed = pytest.importorskip("distributed")
    lab, journal, stall = make_lab(easy_sequences, repetitions=4), tmp_path / "journal.log", tmp_path / "stall.log"
    lab.register(Toy=f"jitter=3 journal={journal} stall={stall}")
    stall.touch()
    workers = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "local_directory": tmp_path / "dask"}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # it serves HTTP even with no dashboard
    with (
        distributed.LocalCluster(**workers, scheduler_kwargs=scheduler) as cluster,
        lab.start_evaluate("Toy", "--cluster", cluster.scheduler_address) as process,
    ):
        wait_for(lambda: notes(journal, "stall"))
        finished = lab.files("Toy", "*_001.bin")
        while process.poll() is None:
            for _, worker in notes(journal, "stall"):
                if not is_gone(worker):
                    os.kill(int(worker), signal.SIGKILL)
            time.sleep(0.05)
        assert process.returncode == 0, process.stderr.read()
        wait_for(lambda: all(is_gone(pid) for pid, _, _ in notes(journal, "load")))

    assert status(lab, "Toy").complete
    assert len(lab.files("Toy", "*.bin")) == 3 * (4 + 1)
    assert finished
    assert all(lab.files("Toy")[name] == content for name, content in finished.items() if ".partial" not in name)
