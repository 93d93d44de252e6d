"""The files of a folder, a zip archive or a tar archive, without unpacking anything."""

import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, NotImplementedError)
_LONGEST_CHAIN = 8  # of links in a tar


class Member(NamedTuple):
    path: PurePosixPath  # it starts with the source's folder and its own name, which may be the tracker's
    size: int
    read: Callable[[], bytes]


@contextmanager
def open_archive(source: Path) -> Iterator[list[Member]]:
    """The files, in the order in which they are quickest to read."""
    whole = source.resolve()
    root = PurePosixPath(whole.parent.name, whole.name if source.is_dir() else source.stem.removesuffix(".tar"))
    try:
        if source.is_dir():
            files = (file for file in sorted(source.rglob("*")) if file.is_file())
            yield [Member(root / f.relative_to(source).as_posix(), f.stat().st_size, f.read_bytes) for f in files]
        elif tarfile.is_tarfile(source):
            with tarfile.open(source) as tar:
                yield _tar_members(tar, root)
        else:
            with zipfile.ZipFile(source) as archive:
                if any(info.flag_bits & 1 for info in archive.infolist()):
                    raise ValueError(f"{source} is locked with a password: unpack it, and import its folder")
                yield [
                    Member(root / info.filename.replace("\\", "/"), info.file_size, partial(archive.read, info))
                    for info in archive.infolist()
                ]
    except _DAMAGE as error:
        raise ValueError(f"{source} is damaged, or is not a folder, a zip or a tar archive: {error}") from error


def _tar_members(tar: tarfile.TarFile, root: PurePosixPath) -> list[Member]:
    """A link is read together with its file: each step back in a compressed tar would unpack it from the start."""
    by_name = {posixpath.normpath(info.name): info for info in tar}

    def target_of(info: tarfile.TarInfo) -> tarfile.TarInfo:
        for _ in range(_LONGEST_CHAIN):
            if info.islnk() or info.issym():
                base = posixpath.dirname(info.name) if info.issym() else ""
                info = by_name.get(posixpath.normpath(posixpath.join(base, info.linkname)), info)
        return info

    @lru_cache(maxsize=1)
    def read(info: tarfile.TarInfo) -> bytes:
        if not (info.isfile() and (content := tar.extractfile(info))):
            raise tarfile.TarError(f"{info.name} is neither a file nor a link to one of the archive's files")
        return content.read()

    targets = [(name, target_of(info)) for name, info in by_name.items() if not info.isdir()]
    in_order = sorted(targets, key=lambda pair: pair[1].offset)
    return [Member(root / name, info.size, partial(read, info)) for name, info in in_order]
