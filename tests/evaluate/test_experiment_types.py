"""`vot-trackers evaluate` under the toolkit's later stacks, on sequences in the toolkit's own layout."""

import cv2
import numpy as np
import pytest
import yaml
from vot.region import Mask, Rectangle
from vot.stack import resolve_stack

from vot_wrappers.cli import main
from vot_wrappers.results.status import result_status
from vot_wrappers.results.stored import read_trajectory
from vot_wrappers.workspaces.loading import open_workspace

FRAMES, DARK = 8, 5
MASKS = {"1": "m3,4,4,3,0,3,2,7", "2": "m23,14,4,3,1,3,1,7"}


class Bench:
    def __init__(self, directory, stack, targets, paths):
        self.directory, folder = directory, directory / "sequences/cat"
        (folder / "color").mkdir(parents=True)
        for frame in range(FRAMES):
            cv2.imwrite(str(folder / f"color/{frame + 1:08d}.jpg"), np.full((40, 50, 3), 99 * (frame != DARK), "u1"))
        files = {
            "sequences/list.txt": "cat\n",
            "sequences/cat/sequence": "channels.color=color/%08d.jpg\nfps=0.01\n",
            "sequences/cat/anchor.value": "1\n0\n1\n0\n0\n0\n-1\n0\n",
            "config.yaml": "stack: stack.yaml\nregistry: [./trackers.ini]\n",
            "trackers.ini": f"[T]\nprotocol = traxpython\ncommand = vot_wrappers.server\npaths = {paths}\n"
            "env_TRACKER = toys:Stencil\n",
        } | {f"sequences/cat/groundtruth{name}.txt": f"{row}\n" * FRAMES for name, row in targets.items()}
        for name, text in files.items():
            (directory / name).write_text(text)
        with open(resolve_stack(stack)) as official:  # noqa: PTH123
            (directory / "stack.yaml").write_text(yaml.dump({"experiments": yaml.safe_load(official)["experiments"]}))
        self.evaluate()

    def evaluate(self):
        assert main(["evaluate", "--workspace", str(self.directory), "--jobs", "1", "T"]) == 0
        assert self.status().complete and not self.status().unverified and not self.status().stale

    def status(self):
        workspace = open_workspace(self.directory)
        return result_status(workspace, workspace.registry["T"])

    def run(self, experiment, name):
        workspace = open_workspace(self.directory)
        results = workspace.stack[experiment].results(workspace.registry["T"], workspace.dataset["cat"])
        return read_trajectory(results, name)


@pytest.fixture
def bench(tmp_path, request):
    return lambda stack, targets: Bench(tmp_path, stack, targets, request.path.parent)


def test_anchors_with_masks_also_in_real_time(bench):
    made = bench("vot2020/shortterm", {"": MASKS["1"]})
    for experiment in ("baseline", "realtime"):
        assert [len(made.run(experiment, f"cat_{anchor:08d}")) for anchor in (0, 2, 6)] == [8, 6, 7]
        run = made.run(experiment, "cat_00000000")
        assert isinstance(run.region(1), Mask) and str(run.region(1)) == MASKS["1"]
        assert not run.region(DARK).is_empty()  # a guess, where an empty region could only fail

    (made.directory / "results/T/baseline/cat/cat_00000002.bin").write_bytes(b"\1\0")
    assert made.status().missing == {"baseline": ["cat"], "realtime": [], "unsupervised": []}
    (made.directory / "sequences/cat/anchor.value").write_text("1\n" + "0\n" * 7)
    assert made.status().stale


def test_several_targets_are_empty_while_lost_and_resume_together(bench):
    made = bench("vots2023", {f"_{name}": row for name, row in MASKS.items()})
    (made.directory / "results/T/baseline/cat/cat_2_001.bin").unlink()
    assert not made.status().complete
    made.evaluate()
    for name, row in MASKS.items():
        run = made.run("baseline", f"cat_{name}_001")
        assert [str(region) for region in run.regions()[1:]] == [row] * 4 + ["m0,0,0,0,0"] + [row] * 2


def test_long_term_runs_have_boxes_and_confidence(bench):
    made = bench("vot2020/longterm", {"": "3,4,14,12"})
    run = made.run("longterm", "cat_001")
    assert all(isinstance(region, Rectangle) and not region.is_empty() for region in run.regions()[1:])
    assert [run.properties(frame)["confidence"] for frame in (DARK - 1, DARK)] == [1, 0]
    (times,) = made.directory.glob("results/T/redetection/*/*_time.value")
    assert len(times.read_text().split()) == 200
