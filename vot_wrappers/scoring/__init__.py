"""Every score of the project: the benchmark, the toolkit analysis and the reports all call this."""

from vot_wrappers.scoring.figures import Difference, Figure
from vot_wrappers.scoring.one_pass import DISTANCES, OVERLAPS, OnePassScores
from vot_wrappers.scoring.resets import EAO_WINDOW, ResetScores
from vot_wrappers.scoring.runs import Run, Runs, frames_per_second

__all__ = [
    "DISTANCES",
    "EAO_WINDOW",
    "OVERLAPS",
    "Difference",
    "Figure",
    "OnePassScores",
    "ResetScores",
    "Run",
    "Runs",
    "frames_per_second",
]
