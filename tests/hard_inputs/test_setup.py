"""Missing weights, bad weights and a missing GPU: one line that says what to do, and no tracker."""

import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
import safetensors.torch
import torch
from trax import TraxException

import trackers

from .scenes import START, assert_on_target, scene

WITH_WEIGHTS = [name for name in trackers.NAMES if name != "JSSC"]
FROM_THE_HUB = ["WSJSSC", "TCNN", "WSJSSC_Plus"]


class Payload:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def refusal(name, **options):
    with pytest.raises(trackers.SetupError) as raised:
        trackers.create(name, **options)
    (line,) = str(raised.value).splitlines()
    return line


@pytest.fixture
def offline(tmp_path):
    """The environment of a machine with an empty cache, whose hub is a closed port on loopback."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(tmp_path / "cache"), "no_proxy": "127.0.0.1"}


@pytest.mark.parametrize("name", FROM_THE_HUB, indirect=True)
def test_no_network_and_no_cached_weights_over_trax(connect, offline):
    with pytest.raises(TraxException, match=r"connect to the network.*weights=FILE"):
        connect(**offline).init(scene(START), START)


def test_no_network_is_one_line_from_the_command(offline, tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), scene(START))
    command = [sys.executable, "-m", "vot_wrappers.cli", "track", tmp_path, "--box", "60,50,32,32"]
    finished = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True, timeout=120)
    assert finished.returncode == 1
    assert "connect to the network" in finished.stderr
    assert len(finished.stderr.splitlines()) == 1, finished.stderr


@pytest.mark.parametrize("name", FROM_THE_HUB, indirect=True)
def test_cached_weights_need_no_network(create, connect, offline):
    del offline["HF_HUB_CACHE"]
    tracker = connect(**offline)
    tracker.init(scene(START), START)
    assert_on_target(tracker.update(scene(START)).box, START)


@pytest.mark.parametrize("name", WITH_WEIGHTS, indirect=True)
@pytest.mark.parametrize("suffix", [".safetensors", ".pth"])
@pytest.mark.parametrize("damage", ["empty", "truncated", "another network", "absent"])
def test_a_bad_weights_file(name, suffix, damage, device, tmp_path):
    path = tmp_path / f"weights{suffix}"
    save = torch.save if suffix == ".pth" else safetensors.torch.save_file
    if damage != "absent":
        save({"layer.weight": torch.ones(100)}, path)
    if damage in ("empty", "truncated"):
        os.truncate(path, 0 if damage == "empty" else path.stat().st_size - 50)
    line = refusal(name, device=device, weights=str(path))
    assert str(path) in line
    assert ("name a" if damage == "absent" else "replace it") in line


@pytest.mark.parametrize("name", FROM_THE_HUB, indirect=True)
def test_a_damaged_weights_file_over_trax(connect, tmp_path):
    (path := tmp_path / "weights.safetensors").write_bytes(b"half a download")
    with pytest.raises(TraxException, match=r"weights\.safetensors is damaged.*replace it"):
        connect(TRACKER_SETTINGS=shlex.quote(f"weights={path}")).init(scene(START), START)


@pytest.mark.parametrize("name", WITH_WEIGHTS, indirect=True)
def test_a_weights_file_cannot_run_code(name, device, tmp_path):
    path, proof = tmp_path / "weights.pth", tmp_path / "proof"
    torch.save({"conv1.weight": Payload(proof)}, path)
    assert str(path) in refusal(name, device=device, weights=str(path))
    assert not proof.exists()
    torch.load(path, weights_only=False)  # a careless reader does run it
    assert proof.exists()


@pytest.mark.parametrize("name", trackers.NAMES, indirect=True)
def test_cuda_without_a_gpu(name, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "use the device cpu" in refusal(name, device="cuda")


def test_cuda_without_a_gpu_over_trax(connect):
    with pytest.raises(TraxException, match="use the device cpu"):
        connect(TRACKER_DEVICE="cuda", CUDA_VISIBLE_DEVICES="").init(scene(START), START)
