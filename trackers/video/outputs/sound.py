"""A video file's sound, carried over into the rendered video."""

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

import av
import av.filter
from av.container import OutputContainer

from trackers.video.decoding import VideoFile
from trackers.video.packets import open_container

SAMPLE_RATE = 48_000  # Opus takes few others
BIT_RATE = 128_000
LEAD = 1.0  # seconds decoded before the start, as a decoder needs a run-up


class Sound:
    """It is encoded anew, so that it starts with the first picture and suits any container. Silent sources add none."""

    def __init__(self, source: VideoFile, start: float, output: OutputContainer, codec: str) -> None:
        self._input, self._output = open_container(source.files[0]), output
        self._stream: av.AudioStream | None = None
        self._copied = 0  # samples
        heard = cast(av.AudioStream | None, self._input.streams.best("audio"))
        if heard is not None and heard.codec_context is not None:
            layout = "mono" if heard.codec_context.channels == 1 else "stereo"
            self._stream = cast(av.AudioStream, output.add_stream(codec, SAMPLE_RATE, layout=layout, bit_rate=BIT_RATE))
            self._frames = self._aligned(self._decoded(heard, source.origin + start), layout)

    def copy_until(self, seconds: float) -> None:
        while self._stream and self._copied < seconds * SAMPLE_RATE and (frame := next(self._frames, None)):
            frame.pts = self._copied
            self._copied += frame.samples
            self._output.mux(self._stream.encode(frame))

    def finish(self, seconds: float) -> None:
        self.copy_until(seconds)
        if self._stream:
            self._output.mux(self._stream.encode())

    def close(self) -> None:
        self._input.close()

    def _decoded(self, heard: av.AudioStream, origin: float) -> Iterator[av.AudioFrame]:
        """With stamps that count from `origin`. What is damaged is left out, and becomes silence."""
        tick = heard.time_base or 1
        with suppress(av.FFmpegError):
            for packet in self._input.demux(heard):
                if packet.pts is None or (packet.pts + (packet.duration or 0)) * tick > origin - LEAD:
                    with suppress(av.FFmpegError):
                        for frame in packet.decode():
                            frame.pts = None if frame.pts is None else frame.pts - round(origin / tick)
                            yield frame

    def _aligned(self, frames: Iterator[av.AudioFrame], layout: str) -> Iterator[av.AudioFrame]:
        """An unbroken run of samples from the stamp 0 on: what comes before is cut, and gaps are filled."""
        graph, form = None, None
        for frame in frames:
            if form != (form := (frame.format.name, frame.layout.name, frame.rate)):  # a broadcast's may change
                graph = av.filter.Graph()
                first = round(self._copied * frame.rate / SAMPLE_RATE)
                graph.link_nodes(
                    graph.add_abuffer(None, frame.rate, frame.format, frame.layout, time_base=frame.time_base),
                    graph.add("aresample", f"{SAMPLE_RATE}:async=1:first_pts={first}"),
                    graph.add("aformat", f"fltp:{SAMPLE_RATE}:{layout}"),
                    graph.add("asetnsamples", "1024:pad=0"),
                    graph.add("abuffersink"),
                ).configure()
            assert graph
            graph.push(frame)
            with suppress(av.BlockingIOError):
                while True:
                    yield cast(av.AudioFrame, graph.pull())
