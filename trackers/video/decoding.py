"""A video file's frames: numbered by counting them, timed by their stamps, and turned upright."""

import bisect
import sys
from array import array
from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from trackers.interface import Frame
from trackers.video.frames import Frames, NumberedFrame, Source, believable
from trackers.video.images import to_8_bits
from trackers.video.packets import DamageError, Reader
from trackers.video.times import TOLERANCE

GAP = 1.5  # frames; a longer step between two stamps is a pause or a loss
BATCH_FRAMES, BATCH_BYTES = 256, 1 << 29  # the most that is held in order to go backwards
EARLY_KEYS = 2
DEEP_FORMATS = ("gray16", "rgb48", "gbrp16")  # they may hold fewer bits than they say

Decoded = tuple[int, av.VideoFrame]


class KeyFrame(NamedTuple):
    number: int
    stamp: int


class VideoFile(Source):
    """Only counting gives a frame's number for sure. So seeking goes only to key frames that were counted before."""

    def __init__(self, path: Path) -> None:
        self.name, self.files = str(path), [path]
        self._times = array("d")  # of the frames counted so far
        self._keys: list[KeyFrame] = []
        self._seekable = True
        self._ended = False
        self._converter = VideoReformatter()
        with closing(Reader(path)) as reader:
            stream, micros = reader.stream, reader.container.duration
            self.rate = believable(float(stream.average_rate or stream.guessed_rate or 0))
            self._tick = float(stream.time_base or 0)
            self._announced = stream.frames
            self._duration = stream.duration * self._tick if stream.duration else (micros or 0) / av.time_base
            self.length = self._announced or round(self._duration * self.rate) or None
            aspect = (stream.sample_aspect_ratio or 1) * Fraction(1)
            _, first = next(self._count(reader, reader.frames(), 0), (0, None))
        if first is None:
            raise ValueError(f"cannot open {path}: it holds no picture that can be decoded")
        self.origin = (first.pts or 0) * self._tick  # the first frame's time on the file's own clock
        if reader.suspect and path.suffix.lower() in (".mkv", ".webm") and self.origin > 2 * GAP / self.rate:
            raise ValueError(f"{path} is damaged at frame 0")  # their clocks start at 0, unlike a broadcast's
        self._transposed, self._flips = _orientation(first)
        self.pixel_aspect = 1 / aspect if self._transposed else aspect
        self._batch = max(1, min(BATCH_FRAMES, BATCH_BYTES // sum(plane.buffer_size for plane in first.planes)))
        self._peak = int(first.to_ndarray().max()) if first.format.name.startswith(DEEP_FORMATS) else 0

    def frames(self, start: int) -> Frames:
        with closing(self._decode(start)) as decoded:
            yield from map(self._convert, decoded)

    def backwards(self, last: int, first: int) -> Frames:
        self._count_to(last)
        if self.lacks(last):
            raise ValueError(f"{self.name} has no frame {last} (the first is 0)")
        while last >= first:
            # A batch begins at a key frame if it can, for then no frame is decoded twice.
            earliest = max(first, last + 1 - self._batch)
            key = self._keys[bisect.bisect_left(self._keys, (earliest,)) :][:1]
            begin = key[0].number if key and key[0].number <= last and earliest > first else earliest
            with closing(self._decode(begin)) as decoded:
                batch = list(islice(decoded, last + 1 - begin))
            while batch:
                yield self._convert(batch.pop())
            last = begin - 1

    def number_at(self, seconds: float) -> int:
        if self._times[-1] < seconds - TOLERANCE:
            with closing(self._decode(len(self._times))) as decoded:
                any(self._times[number] >= seconds - TOLERANCE for number, _ in decoded)
        return bisect.bisect_left(self._times, seconds - TOLERANCE)

    def lacks(self, number: int) -> bool:
        if self.length is None or number >= self.length:
            self._count_to(number)
        return self._ended and number >= len(self._times)

    def _count_to(self, number: int) -> None:
        if number >= len(self._times) and not self._ended:
            with closing(self._decode(number)) as decoded:
                next(decoded, None)

    def _decode(self, start: int) -> Generator[Decoded, None, None]:
        index = bisect.bisect_right(self._keys, start, key=lambda key: key.number) - 1
        if index > 0 and self._seekable:
            key = self._keys[index]
            with closing(Reader(self.files[0])) as reader:
                # Some formats land after the stamp that they are asked for, so aim for an earlier key frame.
                aim = self._keys[index - EARLY_KEYS].stamp if index > EARLY_KEYS else None
                counted = self._count(reader, reader.frames(key.stamp, seek_to=aim), key.number)
                if found := next(counted, None):
                    yield from (each for each in chain([found], counted) if each[0] >= start)
                    self._check_end(reader)
                    return
            self._seekable = False
        with closing(Reader(self.files[0])) as reader:
            yield from (each for each in self._count(reader, reader.frames(), 0) if each[0] >= start)
            self._check_end(reader)

    def _count(self, reader: Reader, frames: Iterator[av.VideoFrame], number: int) -> Iterator[Decoded]:
        """Number the frames from `number` on, and note the time of each that is new."""
        previous = None
        try:
            for frame in frames:
                if number == len(self._times):
                    self._note(frame, self._times[-1] + self._step(previous, frame, reader) if previous else 0.0)
                yield number, frame
                number, previous = number + 1, frame
        except DamageError:
            raise ValueError(f"{self.name} is {self._fault(reader, number)}") from None

    def _step(self, previous: av.VideoFrame, frame: av.VideoFrame, reader: Reader) -> float:
        before, after = reader.stamp(previous), reader.stamp(frame)
        if before is None or after is None or after <= before:  # a bare stream, or recordings joined end to end
            return 1 / self.rate
        step = (after - before) * self._tick
        if reader.suspect and step > GAP * max(1 / self.rate, previous.duration * self._tick):
            raise DamageError
        return step

    def _note(self, frame: av.VideoFrame, time: float) -> None:
        if frame.key_frame and frame.pts is not None:
            self._seekable &= not self._keys or frame.pts > self._keys[-1].stamp
            self._keys.append(KeyFrame(len(self._times), frame.pts))
        self._times.append(time)

    def _fault(self, reader: Reader, number: int) -> str:
        if reader.suspect and reader.exhausted:
            return f"truncated: it breaks off after {number} frames"
        return f"damaged at frame {number}"

    def _check_end(self, reader: Reader) -> None:
        count = len(self._times)
        missing = self._announced - count if self._announced else (self._duration - self._times[-1]) * self.rate - GAP
        if reader.suspect and missing > 0:
            raise ValueError(f"{self.name} is {self._fault(reader, count)}")
        if self._announced and missing > self.rate and self._duration - self._times[-1] > 1 and not self._ended:
            print(
                f"{self.name} gave {count} frames where its header suggests {self._announced}: it may be truncated",
                file=sys.stderr,
            )
        self._ended, self.length = True, count

    def _convert(self, decoded: Decoded) -> NumberedFrame:
        number, frame = decoded
        if frame.format.name.startswith(DEEP_FORMATS):
            deep = frame.to_ndarray()
            image = cv2.cvtColor(
                to_8_bits(deep, self._peak), cv2.COLOR_GRAY2BGR if deep.ndim == 2 else cv2.COLOR_RGB2BGR
            )
        else:
            image = self._converter.reformat(frame, format="bgr24", threads=1).to_ndarray()
        if self._transposed:
            image = cv2.transpose(image)
        for axis in self._flips:
            image = cv2.flip(image, axis)
        return NumberedFrame(number, self._times[number], cast(Frame, np.ascontiguousarray(image)))


def _orientation(frame: av.VideoFrame) -> tuple[bool, list[int]]:
    """Whether to transpose, and then which axes to flip: a phone stores its sensor's picture as it comes."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, []
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
    transposed = abs(b) > abs(a)
    return transposed, [axis for axis, sign in enumerate((b, c) if transposed else (d, a)) if sign < 0]
