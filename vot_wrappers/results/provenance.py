"""The stamp that is stored with each run and says what made it, so that runs of two kinds never mix."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attributee import Attributee
from vot.dataset import Sequence
from vot.experiment import Experiment, MultiStartExperiment
from vot.experiment.multistart import find_anchors
from vot.tracker import Tracker

import trackers
from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.identity import ANY_CONDITIONS, PROPERTY, digest, identity_of
from vot_wrappers.targets import OWN

_STAMP = re.compile(r"(?P<fingerprint>[0-9a-z]+)(-(?P<precision>[0-9a-z]+)-(?P<conditions>[0-9a-f]+))?")
_PRECISION_QUERY = """
import sys, trackers.devices as devices
print(devices.precision(devices.usable_device(sys.argv[1]), low=True))
"""


@dataclass(frozen=True)
class Maker:
    """A tracker as it runs on one kind of machine."""

    fingerprint: str
    precision: str = ""

    def __str__(self) -> str:
        return f"{self.fingerprint}-{self.precision}" if self.precision else self.fingerprint


UNKNOWN, DAMAGED = Maker("unknown"), Maker("damaged")


@dataclass(frozen=True)
class Stamp:
    maker: Maker
    conditions: str = ""

    @property
    def is_earlier(self) -> bool:
        """Up to version 0.2.0 a stamp held only a digest of the settings, which cannot prove a run current."""
        return not self.conditions and self.maker not in (UNKNOWN, DAMAGED)

    def contradicts(self, conditions: str) -> bool:
        return self.conditions not in ("", ANY_CONDITIONS, conditions)

    @classmethod
    def read(cls, folder: Path, run: str) -> "Stamp":
        file = _stamp_file(folder, run)
        words = file.read_text(errors="replace").split(maxsplit=1) if file.is_file() else []
        if not (words and (found := _STAMP.fullmatch(words[0]))):
            return cls(UNKNOWN)
        return cls(Maker(found["fingerprint"], found["precision"] or ""), found["conditions"] or "")

    def write(self, folder: Path, run: str) -> None:
        """The toolkit takes the file for a property of the run, so like the times it has a line for each frame."""
        frames = (folder / f"{run}_time.value").read_bytes().count(b"\n")
        _stamp_file(folder, run).write_text(f"{self.maker}-{self.conditions}" + "\n" * frames)


def fingerprint_of(tracker: Tracker) -> str:
    return digest(identity_of(tracker))


def maker_of(tracker: Tracker) -> Maker:
    """The entry as it would run on this machine."""
    return Maker(fingerprint_of(tracker), _precision_of(tracker))


def conditions_of(experiment: Experiment, sequence: Sequence) -> str:
    """A digest of all that decides a run besides the tracker. Pictures count by the sizes of their files."""
    frames, skipped = range(len(sequence)), set(getattr(experiment, "skip_tags", ()))
    channel = sequence.channel()
    return digest(
        {
            "experiment": run_parameters(experiment),
            "annotations": {name: list(map(str, sequence.object(name))) for name in sequence.objects()},
            "pictures": [os.stat(channel.filename(frame)).st_size for frame in frames],  # noqa: PTH116 (for speed)
            "skipped": [frame for frame in frames if skipped and skipped.intersection(sequence.tags(frame))],
            "anchors": isinstance(experiment, MultiStartExperiment) and find_anchors(sequence, experiment.anchor),
            "fps": experiment.realtime and str(sequence.metadata("fps")),
        }
    )


def run_parameters(experiment: Experiment) -> dict[str, Any]:
    """What an experiment does in each run. Its `skip_tags` matter only where a sequence has them."""
    neutral = ("analyses", "repetitions", "early_stop", "skip_tags")
    parameters = {key: _plain(getattr(experiment, key)) for key in experiment.attributes() if key not in neutral}
    return parameters | {"type": type(experiment).__name__}


def _plain(value: Any) -> Any:
    if isinstance(value, Attributee):
        return type(value).__name__, dict(value.dump())
    return value if isinstance(value, str | int | float | None) else list(map(_plain, value))


def _precision_of(tracker: Tracker) -> str:
    """Another process asks torch, so that the entry's variables hold and this one takes no share of a GPU."""
    entry = entry_of(tracker)
    if entry is None or entry.name not in trackers.NAMES:
        return OWN
    if not trackers.describe(entry.name, **entry.settings).settings.get("low_precision"):
        return "float32"
    query = [sys.executable, "-P", "-c", _PRECISION_QUERY, entry.device]
    environment = os.environ | {"PYTHONPATH": str(Path(trackers.__file__).parents[1])} | tracker.describe()["env"]
    answer = subprocess.run(query, env=environment, capture_output=True, text=True)
    if answer.returncode:
        raise CommandError(f"{tracker.reference}: {answer.stderr.strip().rpartition('Error: ')[2]}")
    print(answer.stderr, end="", file=sys.stderr)  # such as why a GPU is passed over
    return answer.stdout.split()[-1]


def _stamp_file(folder: Path, run: str) -> Path:
    return folder / f"{run}_{PROPERTY}.value"
