"""The toolkit's download, from a server on loopback that is laid out like the challenge's."""

import json
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from vot_wrappers.datasets.catalogue import CATALOGUE
from vot_wrappers.workspaces import stacks
from vot_wrappers.workspaces.loading import open_workspace
from vot_wrappers.workspaces.record import dataset_kind


def publish(site, name):
    with zipfile.ZipFile(site / f"{name}.zip", "w") as archive:
        archive.writestr("groundtruth.txt", "10,10,30,10,30,30,10,30\n" * 3)
    with zipfile.ZipFile(site / f"{name}-color.zip", "w") as archive:
        for number in (1, 2, 3):
            archive.writestr(f"{number:08d}.jpg", cv2.imencode(".jpg", np.zeros((48, 64), np.uint8))[1].tobytes())
    annotations = {"url": f"{name}.zip", "uid": name, "uncompressed": 1}
    color = {"url": f"{name}-color.zip", "pattern": "%08d.jpg", "uncompressed": 1}
    return {"name": name, "fps": 30, "annotations": annotations, "channels": {"color": color}}


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The folder that the server shows. Both challenges' stacks point at it."""
    site = tmp_path / "site"
    site.mkdir()
    (site / "description.json").write_text(json.dumps({"name": "t", "sequences": [publish(site, n) for n in "ab"]}))
    official_stack = stacks.official_stack
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/description.json"
        monkeypatch.setattr(stacks, "official_stack", lambda challenge: official_stack(challenge) | {"dataset": url})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        server.shutdown()


@pytest.mark.parametrize(
    ("challenge", "experiments"), [("vot2016", ["baseline", "unsupervised"]), ("vot2015", ["baseline"])]
)
def test_a_challenge_is_downloaded_once(directory, site, prepare, make_videos, challenge, experiments):
    assert prepare("--dataset", challenge) == 0
    shutil.rmtree(site)
    assert prepare("--dataset", challenge, "--repetitions", 1) == 0
    assert prepare("--from", make_videos()) == 0
    assert prepare("--dataset", challenge) == 0
    workspace = open_workspace(directory)
    assert workspace.dataset.list() == ["a", "b"]
    assert (workspace.stack.name, list(workspace.stack.experiments)) == (f"{challenge}/rgb", experiments)
    assert dataset_kind(directory) == challenge


def test_a_broken_download_leaves_the_workspace_alone_and_resumes(directory, site, prepare, make_videos, capsys):
    prepare("--from", make_videos())
    (site / "b-color.zip").unlink()
    assert prepare("--dataset", "vot2016") == 1
    assert "did not arrive" in capsys.readouterr().err
    assert open_workspace(directory).dataset.list() == ["cat"]

    publish(site, "b")
    (site / "a-color.zip").unlink()
    assert prepare("--dataset", "vot2016") == 0
    assert [len(sequence) for sequence in open_workspace(directory).dataset] == [3, 3]


def test_plain_evaluate_downloads_into_a_fresh_workspace(directory, site, register, vot):
    directory.mkdir()
    stack = stacks.write_stack(directory, CATALOGUE["vot2016"], stacks.official_stack(CATALOGUE["vot2016"]), None)
    (directory / "config.yaml").write_text(f"stack: {stack}\nregistry: [./trackers.ini]\n")
    register("Still")
    vot("evaluate", "Still", "--experiments", "unsupervised")
    assert (directory / "results/Still/unsupervised/b/b_001.bin").is_file()
    assert dataset_kind(directory) == "vot2016"
