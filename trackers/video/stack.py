"""The estimates of the way back, which wait on the disk until the way forward reaches their frames."""

import os
import pickle
import tempfile
import zlib

from trackers.interface import Estimate

LENGTH_BYTES = 8


class EstimateStack:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def push(self, estimates: dict[str, Estimate]) -> None:
        record = zlib.compress(pickle.dumps(estimates), level=1)  # a mask shrinks some 200 times
        self._file.write(record + len(record).to_bytes(LENGTH_BYTES))

    def pop(self) -> dict[str, Estimate]:
        """The latest estimates that were pushed; none once all are taken."""
        if self._file.tell() == 0:
            return {}
        self._file.seek(-LENGTH_BYTES, os.SEEK_CUR)
        length = int.from_bytes(self._file.read(LENGTH_BYTES))
        start = self._file.seek(-LENGTH_BYTES - length, os.SEEK_CUR)
        estimates: dict[str, Estimate] = pickle.loads(zlib.decompress(self._file.read(length)))
        self._file.seek(start)
        return estimates

    def close(self) -> None:
        self._file.close()
