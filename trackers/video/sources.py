"""Frames, one at a time, from a video file, a folder of images or a camera."""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol, cast

import cv2

from trackers.interface import Frame
from trackers.video.containers import is_truncated
from trackers.video.images import IMAGE_SUFFIXES, list_frames, read_image

USUAL_RATE = 30.0  # frames a second, where a source names none that is believable
HIGHEST_RATE = 600.0  # above it, the figure is the container's clock
RETRIES = 300  # reads past a failure; enough to reach the next key frame


class NumberedFrame(NamedTuple):
    number: int  # the source's first frame is 0
    image: Frame


class Source(Protocol):
    rate: float
    length: int | None  # a video's is only its header's estimate

    def frames(self, start: int) -> Iterator[NumberedFrame]:
        """The frames from number `start` on. Raises ValueError or OSError where the source breaks off."""


def open_source(name: str) -> Source:
    path = Path(name)
    if path.is_dir():
        return ImageFolder(path)
    if path.is_file():
        return VideoFile(path)
    if camera := re.fullmatch(r"(?:/dev/video)?(\d{1,2})", name):
        return Camera(int(camera[1]))
    raise ValueError(f"{name} is not a video file, a folder of images or a camera's number")


class ImageFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        inner = (path for path in sorted(folder.iterdir()) if path.name.lower() in ("color", "img"))
        # A VOT or OTB sequence keeps its frames one level down.
        self.paths = list_frames(folder) or list_frames(next(inner, folder))
        if not self.paths:
            raise ValueError(f"{folder} holds no images ({', '.join(sorted(IMAGE_SUFFIXES))})")
        self.rate = USUAL_RATE
        self.length: int | None = len(self.paths)

    def frames(self, start: int) -> Iterator[NumberedFrame]:
        for number, path in enumerate(self.paths[start:], start):
            yield NumberedFrame(number, read_image(path))


class VideoFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        # FFmpeg would take the start of a relative name such as 12:30.mp4 for a protocol.
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            cause = "it is truncated, and its index is lost" if is_truncated(path) else "it is not a readable video"
            raise ValueError(f"cannot open {path}: {cause}")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # the default differs between OpenCV's releases
        self.rate = _rate_of(self._capture)
        announced = int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT))
        self.length = announced if announced > 0 else None

    def frames(self, start: int) -> Iterator[NumberedFrame]:
        number = 0
        while self._capture.grab():
            if number >= start:  # seeking would be quicker, but lands on the wrong frame in many files
                yield NumberedFrame(number, cast(Frame, self._capture.retrieve()[1]))
            number += 1
        self._check_end(number)

    def _check_end(self, count: int) -> None:
        if count != self.length and is_truncated(self.path):
            raise ValueError(f"{self.path} is truncated: it breaks off after {count} frames")
        if any(self._capture.grab() for _ in range(RETRIES)):
            raise ValueError(f"{self.path} is damaged at frame {count}")
        if self.length and self.length - count > self.rate:
            print(
                f"{self.path} gave {count} frames where its header suggests {self.length}: "
                "it may be trimmed or truncated",
                file=sys.stderr,
            )


class Camera:
    def __init__(self, index: int) -> None:
        self._index = index
        self._capture = cv2.VideoCapture(index)
        if not self._capture.isOpened():
            raise OSError(f"cannot open camera {index}: it is absent, busy or not permitted")
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # a slow tracker then drops frames instead of lagging
        self.rate = _rate_of(self._capture)
        self.length: int | None = None

    def frames(self, start: int) -> Iterator[NumberedFrame]:
        for _ in range(start):
            self.snapshot()
        for number in itertools.count(start):
            yield NumberedFrame(number, self.snapshot())

    def snapshot(self) -> Frame:
        arrived, image = self._capture.read()
        if not arrived:
            raise OSError(f"camera {self._index} stopped sending frames")
        return cast(Frame, image)


def _rate_of(capture: cv2.VideoCapture) -> float:
    rate = round(capture.get(cv2.CAP_PROP_FPS), 2)  # with more digits, MPEG-4's 16-bit clock can overflow
    return rate if 0 < rate <= HIGHEST_RATE else USUAL_RATE
