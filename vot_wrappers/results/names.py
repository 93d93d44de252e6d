"""What experiments and runs are called in a folder of results: TRACKER/EXPERIMENT/SEQUENCE/RUN.bin."""

import re
from pathlib import Path

RESETS, ONE_PASS = "baseline", "unsupervised"  # as VOT2016 names its two experiments

# bag_001 is a repetition, bag_00000050 a start from an anchor, and bag_2_001 a repetition for the target 2.
_RUN_FILE = re.compile(r"(?P<subject>.+)_\d{3,}\.(bin|txt)")


def subject_of(file_name: str) -> str | None:
    """The sequence, or SEQUENCE_TARGET, that this file is a run on. None if it is no run."""
    match = _RUN_FILE.fullmatch(file_name)
    return match["subject"] if match else None


def run_names(folder: Path, subject: str | None = None) -> list[str]:
    """The runs in a folder: all, or those on one subject."""
    subjects = {file.stem: found for file in folder.glob("*") if (found := subject_of(file.name))}
    return sorted(name for name, found in subjects.items() if subject in (None, found))


def repetition_name(subject: str, number: int) -> str:
    return f"{subject}_{number:03d}"


def earlier_name(reference: str) -> str:
    """Where a tracker's runs of version 0.2.0 go. To the toolkit, NAME@earlier is a version of NAME."""
    return f"{reference}{'-' if '@' in reference else '@'}earlier"


def is_earlier(reference: str) -> bool:
    return "@" in reference and reference.endswith("earlier")
