"""The files of a folder, a zip archive or a tar archive, without unpacking anything."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

MAX_FILE_BYTES = 16 * 2**20  # some 200,000 frames of rotated boxes


def read_files(source: Path, wanted: Callable[[PurePosixPath], bool]) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The path and content of each wanted file. The path starts with the source's own name, less its suffixes."""
    root = PurePosixPath(source.resolve().name if source.is_dir() else source.stem.removesuffix(".tar"))

    def is_read(path: PurePosixPath, size: int) -> bool:
        if wanted(path) and size > MAX_FILE_BYTES:
            raise ValueError(f"{path} is over {MAX_FILE_BYTES // 2**20} MB, too large for a run or its annotations")
        return wanted(path)

    try:
        if source.is_dir():
            for file in sorted(source.rglob("*")):
                if file.is_file() and is_read(path := root / file.relative_to(source).as_posix(), file.stat().st_size):
                    yield path, file.read_bytes()
        elif tarfile.is_tarfile(source):
            with tarfile.open(source) as tar:
                for member in tar:
                    is_wanted = member.isfile() and is_read(path := root / member.name, member.size)
                    if is_wanted and (content := tar.extractfile(member)):
                        yield path, content.read()
        else:
            with zipfile.ZipFile(source) as archive:
                for info in archive.infolist():
                    if is_read(path := root / info.filename.replace("\\", "/"), info.file_size):
                        yield path, archive.read(info)
    except (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise ValueError(f"{source} is damaged, or is not a folder, a zip or a tar archive: {error}") from error
