"""Whether a video file is shorter than its container says.

OpenCV ends a truncated video just as it ends a whole one, and its frame count cannot tell them apart: it is also
too high for a clip trimmed on a phone, for a variable frame rate, and for sound that outlasts the picture.
"""

import os
from pathlib import Path
from typing import BinaryIO

MP4_FIRST_BOXES = (b"ftyp", b"moov", b"wide")
MATROSKA_SIGNATURE = b"\x1a\x45\xdf\xa3"


def is_truncated(path: Path) -> bool:
    """True if an MP4, MOV, AVI, MKV or WebM file lacks its end. Other containers are given the benefit of the doubt."""
    with path.open("rb") as file:
        head = file.read(8)
        if head[4:] in MP4_FIRST_BOXES:
            declared = _end_of_mp4_media(file)
        elif head[:4] == b"RIFF":
            declared = _end_of_avi(file)
        elif head[:4] == MATROSKA_SIGNATURE:
            declared = _end_of_matroska(file)
        else:
            return False
    return declared > path.stat().st_size


def _end_of_mp4_media(file: BinaryIO) -> int:
    """Only the `mdat` boxes count, because some phones append data that is no box at all."""
    position = end = file.seek(0)
    file_size = os.fstat(file.fileno()).st_size
    while position < file_size:
        file.seek(position)
        size, kind = int.from_bytes(file.read(4)), file.read(4)
        if size == 1:  # a 64-bit size follows
            size = int.from_bytes(file.read(8))
        if size < 8:  # 0 stands for "to the end of the file"
            break
        position += size
        if kind == b"mdat":
            end = position
    return end


def _end_of_avi(file: BinaryIO) -> int:
    """A file of over a gigabyte holds several RIFF chunks."""
    end = file.seek(0)
    while file.read(4) == b"RIFF":
        size = int.from_bytes(file.read(4), "little")
        end = file.seek(size, os.SEEK_CUR)
    return end


def _end_of_matroska(file: BinaryIO) -> int:
    """The file is a header and a segment, each a 4-byte identifier, a size and the content."""
    end = 0
    for _ in ("header", "segment"):
        file.seek(end + 4)
        first = file.read(1)
        width = 9 - int.from_bytes(first).bit_length()  # the leading zeros say how many bytes follow
        unknown = (1 << 7 * width) - 1  # a live recording leaves all the bits set
        size = int.from_bytes(first + file.read(width - 1)) & unknown
        if size == unknown:
            break
        end = file.tell() + size
    return end
