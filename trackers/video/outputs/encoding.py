"""The rendered video, with the source's time stamps, pixel shape and sound."""

from contextlib import ExitStack, closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, cast

import av
import cv2

from trackers.interface import Frame
from trackers.video.decoding import VideoFile
from trackers.video.frames import Source
from trackers.video.outputs.protection import signature
from trackers.video.outputs.sound import Sound

CLOCK = Fraction(1, 90_000)
BT_601, LIMITED_RANGE = 6, 1  # FFmpeg's numbers for what OpenCV's conversion gives


class Encoding(NamedTuple):
    container: str
    codec: str
    options: dict[str, str]
    sound: str


# The encoders' fastest settings: even so, they cost as much as JSSC and the decoder together.
_H264 = {"preset": "ultrafast", "crf": "23", "x264-params": "cabac=1:deblock=1"}
_VP8 = {"deadline": "realtime", "cpu-used": "-16", "crf": "10", "qmax": "40"}
# An MP4 is written in fragments, which play even after `kill -9`, and becomes a plain one when it is closed.
_FRAGMENTS = {"movflags": "hybrid_fragmented", "frag_duration": "1000000"}
ENCODINGS = {
    ".mp4": Encoding("mp4", "libx264", _H264, "aac"),
    ".mov": Encoding("mov", "libx264", _H264, "aac"),
    ".mkv": Encoding("matroska", "libx264", _H264, "aac"),
    ".webm": Encoding("webm", "libvpx", _VP8, "libopus"),
    ".avi": Encoding("avi", "mjpeg", {"qmin": "3", "qmax": "3"}, "pcm_s16le"),
}
BITS_A_PIXEL = 0.2  # VP8's ceiling


class RenderedVideo:
    def __init__(self, path: Path, encoding: Encoding, source: Source) -> None:
        self._path, self._encoding, self._source = path, encoding, source
        self._cleanup = ExitStack()
        self._stream: av.VideoStream | None = None
        self._sound: Sound | None = None
        self._rate = Fraction(source.rate).limit_denominator(1001)
        self._tick = 1 / self._rate if encoding.container == "avi" else CLOCK  # AVI has no time stamps
        self._first_time, self._stamp = 0.0, -1
        # VP8 cannot say the shape of its pixels, and PyAV has no way to tell WebM, so there they are made square.
        self._stretch = source.pixel_aspect if encoding.codec == "libvpx" else Fraction(1)

    def add(self, picture: Frame, time: float) -> None:
        if self._stretch != 1:
            picture = cast(Frame, cv2.resize(picture, None, fx=float(self._stretch), fy=1))
        height, width = picture.shape[:2]
        if height % 2 or width % 2:  # codecs need even sides
            picture = cast(Frame, cv2.copyMakeBorder(picture, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE))
        stream = self._stream or self._open(picture.shape[1], picture.shape[0], time)
        if stream.codec_context.pix_fmt == "yuv420p":  # OpenCV converts three times as fast as FFmpeg
            frame = av.VideoFrame.from_numpy_buffer(
                cast(Frame, cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)), "yuv420p"
            )
        else:
            frame = av.VideoFrame.from_numpy_buffer(picture, "bgr24")
        self._stamp = max(self._stamp + 1, round((time - self._first_time) / self._tick))
        frame.pts, frame.time_base = self._stamp, self._tick
        if self._sound:
            self._sound.copy_until(time - self._first_time)
        self._container.mux(stream.encode(frame))

    def close(self) -> None:
        with self._cleanup:
            if self._stream:
                self._container.mux(self._stream.encode())
            if self._stream and self._sound:
                self._sound.finish(float(self._stamp * self._tick + 1 / self._rate))

    def _open(self, width: int, height: int, time: float) -> av.VideoStream:
        kind, codec, options, sound = self._encoding
        settings = {"flush_packets": "1"} | (_FRAGMENTS if kind in ("mp4", "mov") else {})
        self._container = self._cleanup.enter_context(av.open(str(self._path.absolute()), "w", kind, settings))
        self._container.metadata["comment"] = signature(self._path)
        stream = cast(av.VideoStream, self._container.add_stream(codec, self._rate, options, time_base=self._tick))
        context = stream.codec_context
        context.width, context.height = width, height
        context.sample_aspect_ratio = self._source.pixel_aspect / self._stretch
        if codec == "mjpeg":
            context.pix_fmt = "yuvj420p"
        else:
            context.colorspace, context.color_range = BT_601, LIMITED_RANGE
        if codec == "libvpx":
            context.bit_rate = round(BITS_A_PIXEL * width * height * self._rate)
            context.thread_count = max(1, cv2.getNumberOfCPUs() // 2)  # its threads spin while they wait
        if isinstance(self._source, VideoFile):
            self._sound = self._cleanup.enter_context(closing(Sound(self._source, time, self._container, sound)))
        try:
            context.open()
        except av.FFmpegError as error:
            raise ValueError(f"cannot write {self._path}: {codec} cannot encode {width} x {height} pixels") from error
        self._container.start_encoding()
        self._stream, self._first_time = stream, time
        return stream
