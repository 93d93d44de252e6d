"""One pass through a video file, which tells lost frames from a pause in the recording.

Both leave a gap in the time stamps. FFmpeg steps over damage without raising, and only flags a packet or logs an error.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import av.logging
from av.container import InputContainer

if av.logging.get_level() is None:  # PyAV drops FFmpeg's log unless it is asked for
    av.logging.set_level(av.logging.ERROR)
    logging.getLogger("libav").addHandler(logging.NullHandler())
av.logging.set_skip_repeated(False)


class DamageError(Exception):
    """The next frame is lost."""


def open_container(path: Path) -> InputContainer:
    # FFmpeg would take the start of a relative name such as 12:30.mp4 for a protocol.
    return av.open(str(path.absolute()))


class Reader:
    def __init__(self, path: Path) -> None:
        self.suspect = False  # whether the file has shown a fault so far
        self.exhausted = False  # whether its last packet has been read
        self._broken = False
        with av.logging.Capture() as log:
            try:
                self.container = open_container(path)
            except av.FFmpegError as error:
                unindexed = any("moov atom not found" in message for _, _, message in log)
                cause = "it is truncated or not an MP4 file, as it has no index" if unindexed else error.strerror
                raise ValueError(f"cannot open {path}: it is not a readable video ({cause})") from error
        self._note(log)
        videos = self.container.streams.video
        films = [stream for stream in videos if not stream.disposition & av.stream.Disposition.attached_pic]
        if not films or films[0].codec_context is None or self.container.format.name == "tty":  # tty: any text file
            raise ValueError(f"cannot open {path}: it is not a readable video")
        self.stream = films[0]
        self.stream.codec_context.thread_type = "AUTO"
        self._is_avi = self.container.format.name == "avi"
        self._index_offsets: set[int] = set()

    def stamp(self, frame: av.VideoFrame) -> int | None:
        """AVI has only the order of decoding, from which FFmpeg guesses the other stamps badly."""
        return frame.dts if self._is_avi else frame.best_effort_timestamp

    def close(self) -> None:
        self.container.close()

    def frames(self, key: int | None = None, seek_to: int | None = None) -> Iterator[av.VideoFrame]:
        """From the first frame, or from the key frame with the stamp `key`; none if seeking does not find it."""
        if seek_to is not None:
            try:
                self.container.seek(seek_to, stream=self.stream)
            except av.FFmpegError:
                return
        keyed, owed, latest_packet, latest_frame = False, 0, 0, 0
        packets = self._packets()
        for packet in packets:
            keyed = keyed or (packet.is_keyframe and key in (None, packet.pts))
            if key is not None and not keyed:
                continue
            if packet.size and not packet.is_discard:
                owed, latest_packet = owed + 1, max(latest_packet, packet.pts or 0)
            try:
                frames = self.stream.decode(packet)
            except av.FFmpegError as error:
                if keyed:
                    next(packets, None)  # finds out whether the file ends here
                    raise DamageError from error
                continue  # a broadcast is recorded from anywhere, and begins with its first key frame
            for frame in frames:
                self.suspect |= frame.is_corrupt
                # A frame's second field may be a packet of its own, half a frame later.
                owed, latest_frame = owed - 1, max(latest_frame, (frame.pts or 0) + frame.duration * 3 // 4)
                if key is None or frame.pts == key:
                    key = None
                    yield frame
        # PyAV drops an error among the last frames, which the decoder's threads give all at once, and those after it.
        if self._broken or (keyed and owed > 0 and latest_packet > latest_frame):
            raise DamageError

    def _packets(self) -> Iterator[av.Packet[Any]]:
        """The video's packets, and last an empty one, which drains the decoder."""
        packets = self.container.demux()
        while (packet := self._next(packets)) is not None:
            self.suspect |= packet.is_corrupt
            if packet.stream is self.stream and packet.size:
                if self._is_avi and self._is_misplaced(packet):
                    self._broken = True
                    break
                yield packet
        self.exhausted = packet is None
        yield av.Packet()

    def _is_misplaced(self, packet: av.Packet[Any]) -> bool:
        """An AVI's stamps are counted out as it is read, so a loss leaves no gap. It shows against the index."""
        entries = self.stream.index_entries
        found = entries.search_timestamp(packet.dts or 0, any_frame=True)
        if found >= 0 and entries[found].timestamp == packet.dts and packet.pos is not None:
            self._index_offsets.add(packet.pos - entries[found].pos)
        return len(self._index_offsets) > 1

    def _next(self, packets: Iterator[av.Packet[Any]]) -> av.Packet[Any] | None:
        try:
            with av.logging.Capture() as log:
                packet = next(packets, None)
        except av.FFmpegError:
            self.suspect = self._broken = True
            return None
        self._note(log)
        return packet

    def _note(self, log: list[tuple[int, str, str]]) -> None:
        name = self.container.format.name  # decoders also complain of much that is harmless
        self.suspect |= any(level <= av.logging.ERROR and origin == name for level, origin, _ in log)
