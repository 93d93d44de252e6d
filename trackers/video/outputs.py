"""The files that tracking writes: the table of boxes, and the rendered video or picture."""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
from tqdm import tqdm

from trackers import Estimate
from trackers.interface import Frame
from trackers.video.sources import ImageFolder, Source, VideoFile

COLUMNS = ("frame", "target", "x", "y", "w", "h", "confidence", "lost")
CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".avi": "MJPG", ".webm": "VP80"}  # all in OpenCV's own wheels
PICTURES = (".png", ".jpg", ".jpeg")


def check_outputs(source: Source, table: Path | None, render: Path | None) -> None:
    """Refuse, before any work is done, an output that would destroy the input or the other output."""
    if render and render.suffix.lower() not in (*CODECS, *PICTURES):
        raise ValueError(f"cannot render to {render}: the name must end in one of {', '.join((*CODECS, *PICTURES))}")
    if table and render and _same_file(table, render):
        raise ValueError(f"--output and --render both name {table}")
    for output in filter(None, (table, render)):
        if output.is_dir():
            raise ValueError(f"{output} is a folder: name a file")
        if any(_same_file(output, path) for path in _input_files(source)):
            raise ValueError(f"{output} is part of the input and would be overwritten: choose another name")
        among_frames = isinstance(source, ImageFolder) and _same_file(output.parent, source.paths[0].parent)
        if among_frames and output.suffix.lower() in PICTURES:
            raise ValueError(f"{output} would become one of the input's frames: choose another folder")


def _input_files(source: Source) -> list[Path]:
    if isinstance(source, VideoFile):
        return [source.path]
    if isinstance(source, ImageFolder):
        # The annotations beside the frames are input too, unlike an earlier run's table and video.
        beside = (path for path in source.folder.iterdir() if path.suffix.lower() not in (".csv", *CODECS))
        return [*source.paths, *beside]
    return []


def _same_file(one: Path, other: Path) -> bool:
    one, other = one.resolve(), other.resolve()
    return one.samefile(other) if one.exists() and other.exists() else one == other


class BoxTable:
    """The CSV, in a file or on standard output. Each frame is flushed, so even a killed run keeps its rows."""

    def __init__(self, path: Path | None) -> None:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("w", newline="") if path else sys.stdout
        self._rows = csv.writer(self._file, lineterminator="\n")
        self._write([COLUMNS])

    def add(self, number: int, estimates: Sequence[Estimate]) -> None:
        self._write(
            [
                (number, target, *(f"{value:.2f}" for value in found.box), f"{found.confidence:.3f}", int(found.lost))
                for target, found in enumerate(estimates)
            ]
        )

    def close(self) -> None:
        if self._file is not sys.stdout:
            self._file.close()

    def _write(self, rows: Sequence[Sequence[object]]) -> None:
        if self._file.isatty():
            with tqdm.external_write_mode():  # the progress bar steps aside
                self._rows.writerows(rows)
        else:
            self._rows.writerows(rows)
        self._file.flush()


class RenderedVideo:
    def __init__(self, path: Path, rate: float) -> None:
        self._path = path
        self._rate = rate
        self._writer = cv2.VideoWriter()
        self._count = 0

    def add(self, picture: Frame) -> None:
        height, width = picture.shape[:2]
        # Codecs need even sides, and OpenCV would crop to get them.
        even = cv2.copyMakeBorder(picture, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if not self._writer.isOpened():
            codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
            size = even.shape[1], even.shape[0]
            if not self._writer.open(str(self._path.absolute()), cv2.CAP_FFMPEG, codec, self._rate, size):
                raise OSError(f"cannot write the video {self._path}")
        self._writer.write(even)
        self._count += 1

    def close(self) -> None:
        self._writer.release()
        # OpenCV reports no failed write, so read the file's length back.
        written = cv2.VideoCapture(str(self._path.absolute()), cv2.CAP_FFMPEG).get(cv2.CAP_PROP_FRAME_COUNT)
        if self._count and written < self._count:
            raise OSError(f"{self._path} could not be written in full: is the disk full?")


class RenderedPicture:
    """The last frame alone, for a figure."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._latest: Frame | None = None

    def add(self, picture: Frame) -> None:
        self._latest = picture

    def close(self) -> None:
        if self._latest is not None:
            self._path.write_bytes(cv2.imencode(self._path.suffix, self._latest)[1].tobytes())


def open_render(path: Path, rate: float) -> RenderedVideo | RenderedPicture:
    path.parent.mkdir(parents=True, exist_ok=True)
    return RenderedPicture(path) if path.suffix.lower() in PICTURES else RenderedVideo(path, rate)
