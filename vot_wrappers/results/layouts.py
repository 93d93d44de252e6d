"""Where the field's toolkits keep a tracker's results.

VOT                           TRACKER/EXPERIMENT/SEQUENCE/SEQUENCE_001.txt, with codes for starts and failures
got10k and pysot              TRACKER/SEQUENCE.txt, and on GOT-10k TRACKER/SEQUENCE/SEQUENCE_001.txt
pytracking                    TRACKER/PARAMETERS/SEQUENCE.txt, or PARAMETERS_000 and on for repetitions
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from vot_wrappers.datasets.otb import plain_name
from vot_wrappers.results.names import ONE_PASS, RESETS, repetition_name, subject_of

_VOT_EXPERIMENTS = (RESETS, ONE_PASS, "realtime", "longterm", "redetection", "rgbd-unsupervised", "region_noise")
_BENCHMARK_FOLDER = re.compile(r"got-?10k|lasot|trackingnet|(otb|uav)\d*", re.IGNORECASE)
_PARAMETERS_FOLDER = re.compile(r"(?P<name>.+)_(?P<run>0\d\d)|default|baseline")


class Place(NamedTuple):
    """What one file of results holds."""

    tracker: str
    experiment: str
    sequence: str  # as the workspace names it
    spelling: str  # as the file does: one folder may hold OTB's Car1, UAV123's uav_car1 and LaSOT's car-1
    file: str  # its name in the VOT layout
    plain: bool  # every row is a box, in the coordinates of the benchmark's own annotation files


class Layouts:
    def __init__(self, sequences: Iterable[str]) -> None:
        self._sequences = set(sequences)
        counts = Counter(map(plain_name, self._sequences))  # UAV123 has both car1_1 and car11
        self._respelt = {plain_name(name): name for name in self._sequences if counts[plain_name(name)] == 1}

    def place_of(self, path: PurePosixPath) -> Place | None:
        """None for a file that is not a run on one of the sequences."""
        place = self._in_own_folder(path) if subject_of(path.name) == path.parent.name else self._beside_others(path)
        return place if place and place.tracker[:1] not in ("", ".") else None

    def _in_own_folder(self, path: PurePosixPath) -> Place | None:
        spelling, above = path.parent.name, path.parent.parent
        if not (sequence := self._sequence(spelling)):
            return None
        file = sequence + path.name.removeprefix(spelling)
        if above.name in _VOT_EXPERIMENTS:
            return Place(above.parent.name, above.name, sequence, spelling, file, plain=False)
        return Place(above.name, ONE_PASS, sequence, spelling, file, plain=True)

    def _beside_others(self, path: PurePosixPath) -> Place | None:
        if path.suffix.lower() != ".txt" or not (sequence := self._sequence(path.stem)):
            return None
        folder = path.parent.parent if _BENCHMARK_FOLDER.fullmatch(path.parent.name) else path.parent
        tracker, run = folder.name.removesuffix("_tracking_result"), 0  # the suffix of LaSOT's published results
        if match := _PARAMETERS_FOLDER.fullmatch(tracker):
            tracker, run = f"{folder.parent.name}_{match['name'] or tracker}", int(match["run"] or 0)
        return Place(tracker, ONE_PASS, sequence, path.stem, f"{repetition_name(sequence, run + 1)}.txt", plain=True)

    def _sequence(self, spelling: str) -> str | None:
        for name in (spelling, spelling.removeprefix("uav_")):  # pytracking's prefix
            if name in self._sequences:
                return name
        loose = plain_name(spelling)
        return self._respelt.get(loose) or self._respelt.get(loose.replace("human42", "human4"))  # its one target
