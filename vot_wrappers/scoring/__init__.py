"""Every score of the project: the benchmark, the toolkit analysis and the reports all call this."""

from vot_wrappers.scoring.figures import Difference, Figure
from vot_wrappers.scoring.one_pass import OnePassScores
from vot_wrappers.scoring.resets import ResetScores
from vot_wrappers.scoring.runs import Run, Runs, frames_per_second

__all__ = [
    "Difference",
    "Figure",
    "OnePassScores",
    "ResetScores",
    "Run",
    "Runs",
    "frames_per_second",
]
