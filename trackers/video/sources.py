"""Frames from a video file, a folder of images, a TIFF stack or a camera."""

import itertools
import math
import re
import time
from pathlib import Path
from typing import cast

import cv2

from trackers.interface import Frame
from trackers.video.decoding import VideoFile
from trackers.video.frames import USUAL_RATE, Frames, NumberedFrame, Source, believable
from trackers.video.images import IMAGE_SUFFIXES, list_frames, read_image
from trackers.video.tiff import TIFF_SUFFIXES, TiffStack, is_stack


def open_source(name: str | Path | int, fps: float | None = None) -> Source:
    """`fps` is the rate of images, which have no time stamps."""
    if fps is not None and not 0 < fps < math.inf:
        raise ValueError(f"fps must be a number above 0, not {fps}")
    if isinstance(name, int):
        return Camera(name)
    path = Path(name)
    if path.is_dir():
        return ImageFolder(path, fps or USUAL_RATE)
    if path.is_file() and path.suffix.lower() in TIFF_SUFFIXES:
        return TiffStack(path, fps or USUAL_RATE)
    if fps and path.is_file():
        raise ValueError(f"fps is the rate of images, but {name} has time stamps of its own")
    if path.is_file():
        return VideoFile(path)
    if camera := re.fullmatch(r"(?:/dev/video)?(\d{1,2})", str(name)):
        return Camera(int(camera[1]))
    raise ValueError(f"{name} is not a video file, a folder of images or a camera's number")


class ImageFolder(Source):
    def __init__(self, folder: Path, rate: float) -> None:
        inner = (path for path in sorted(folder.iterdir()) if path.name.lower() in ("color", "img"))
        # A VOT or OTB sequence keeps its frames one level down, and may have a stray picture beside them.
        self.files = max(map(list_frames, [*inner, folder]), key=len)
        if not self.files:
            raise ValueError(f"{folder} holds no images ({', '.join(sorted(IMAGE_SUFFIXES))})")
        if is_stack(self.files[0]):
            raise ValueError(f"{self.files[0]} has several pages, so it is a video: name it instead of its folder")
        self.name, self.rate, self.length = str(folder), rate, len(self.files)

    def frames(self, start: int) -> Frames:
        return (self._read(number) for number in range(start, len(self.files)))

    def backwards(self, last: int, first: int) -> Frames:
        return (self._read(number) for number in range(last, first - 1, -1))

    def file_of(self, number: int) -> Path:
        return self.files[number]

    def _read(self, number: int) -> NumberedFrame:
        return NumberedFrame(number, number / self.rate, read_image(self.files[number]))


class Camera(Source):
    def __init__(self, index: int) -> None:
        self.name = f"camera {index}"
        self._capture = cv2.VideoCapture(index)
        if not self._capture.isOpened():
            raise OSError(f"cannot open {self.name}: it is absent, busy or not permitted")
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # a slow tracker then drops frames instead of lagging
        self.rate = believable(self._capture.get(cv2.CAP_PROP_FPS))
        self._began = 0.0

    def frames(self, start: int) -> Frames:
        for number in itertools.count():
            image = self._read() if number else self.retake_first()
            if number >= start:
                yield NumberedFrame(number, time.monotonic() - self._began if number else 0.0, image)

    def backwards(self, last: int, first: int) -> Frames:
        raise ValueError(f"{self.name} cannot be tracked both ways: record a video first")

    def retake_first(self) -> Frame:
        """The present picture, from which times count."""
        image = self._read()
        self._began = time.monotonic()
        return image

    def _read(self) -> Frame:
        arrived, image = self._capture.read()
        if not arrived:
            raise OSError(f"{self.name} stopped sending frames")
        return cast(Frame, image)
