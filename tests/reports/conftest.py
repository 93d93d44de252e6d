import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from vot.region import Rectangle, Special
from vot.tracker import Results, Trajectory
from vot.workspace import LocalStorage

from vot_wrappers.cli import main
from vot_wrappers.reports.report import read_report, summary
from vot_wrappers.reports.score_tables import score_table
from vot_wrappers.results.parts import parts_of
from vot_wrappers.results.provenance import Maker, Stamp, fingerprint_of
from vot_wrappers.workspaces.loading import open_workspace

BOX = (10, 10, 20, 20)


class Desk:
    """A workspace, under an awkward path, whose results are written directly so that their scores are known."""

    def __init__(self, root):
        self.root = root
        self.videos = root / "videos"
        self.directory = root / "work space 100% é"
        self.latest = self.directory / "reports/latest"
        self.frame = root / "frame.jpg"
        cv2.imwrite(str(self.frame), np.full((48, 64, 3), 128, np.uint8))

    def add_video(self, name, boxes, annotations="groundtruth.txt", **tags):
        folder = self.videos / name
        (folder / "img").mkdir(parents=True, exist_ok=True)
        for number in range(1, len(boxes) + 1):
            if not (frame := folder / "img" / f"{number}.jpg").exists():
                os.link(self.frame, frame)
        self.write_rows(folder / annotations, boxes)
        for tag, frames in tags.items():
            self.write_rows(folder / f"{tag}.tag", [[int(frame in frames)] for frame in range(len(boxes))])

    def prepare(self, *options, **lengths):
        for name, length in lengths.items():
            self.add_video(name, [BOX] * length)
        assert self.run("workspace", "--from", self.videos, *options) == 0
        return self

    def run(self, command, *arguments):
        return main([command, "--workspace", str(self.directory), *map(str, arguments)])

    def add_entry(self, name, tracker, settings="", more=""):
        with (self.directory / "trackers.ini").open("a") as file:
            file.write(f"\n[{name}]\nprotocol = traxpython\ncommand = vot_wrappers.server\npaths = .\n")
            file.write(f"env_TRACKER = {tracker}\nenv_TRACKER_SETTINGS = {settings}\n{more}\n")

    def store(self, tracker, runs, experiment="baseline", repetitions=(1,)):
        """`runs` gives each sequence's boxes and codes. Every frame takes 20 ms."""
        workspace = open_workspace(self.directory)
        maker = Maker(fingerprint_of(workspace.registry[tracker]), "float32")
        parts = {part.relative: part for part in parts_of(workspace, workspace.registry[tracker])}
        for sequence, rows in runs.items():
            trajectory = Trajectory(len(rows))
            for frame, row in enumerate(rows):
                trajectory.set(frame, Special(row) if isinstance(row, int) else Rectangle(*row), {"time": 0.02})
            results = Results(LocalStorage(str(self.directory / "results" / tracker / experiment / sequence)))
            for number in repetitions:
                trajectory.write(results, f"{sequence}_{number:03d}")
                if part := parts.get(Path(experiment, sequence)):
                    Stamp(maker, part.conditions).write(part.folder, f"{sequence}_{number:03d}")

    def summary(self, *names):
        return summary(read_report(open_workspace(self.directory), names))

    def tables(self, *names):
        report = read_report(open_workspace(self.directory), names)
        tables = [score_table(report, each) for found in report.comparisons.values() for each in found]
        return {table.name: table for table in tables}

    @staticmethod
    def tracked(length, box=BOX, failures=()):
        rows = [1] + [box] * (length - 1)
        for frame in failures:
            rows[frame : frame + 6] = [2, 0, 0, 0, 0, 1]
        return rows[:length]

    @staticmethod
    def write_rows(path: Path, rows):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{row if isinstance(row, int) else ','.join(map(str, row))}\n" for row in rows))


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
