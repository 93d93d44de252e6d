"""EAO by the VOT2015 definition, as an analysis that a toolkit stack can list."""

from attributee import Integer
from vot.analysis import Measure, MissingResultsException, Sorting, TrackerSeparableAnalysis
from vot.dataset import Sequence
from vot.experiment import Experiment, SupervisedExperiment
from vot.tracker import Tracker
from vot.utilities.data import Grid

from vot_wrappers.results.stored import read_experiment
from vot_wrappers.scoring.resets import EAO_WINDOW, ResetScores


class DefinitionEAO(TrackerSeparableAnalysis):  # type: ignore[misc]
    """Unlike the toolkit's EAO, it pads failed runs with zeros and weights sequences alike."""

    low = Integer(default=EAO_WINDOW[0], val_min=1)
    high = Integer(default=EAO_WINDOW[1], val_min=1)

    @property
    def _title_default(self) -> str:
        return "EAO by the VOT2015 definition"

    def describe(self) -> tuple[Measure]:
        return (Measure("Expected average overlap", "EAO", 0, 1, Sorting.DESCENDING),)

    def compatible(self, experiment: Experiment) -> bool:
        return isinstance(experiment, SupervisedExperiment)

    def subcompute(
        self,
        experiment: SupervisedExperiment,
        tracker: Tracker,
        sequences: list[Sequence],
        dependencies: list[Grid],
    ) -> tuple[float | str | None]:
        runs = read_experiment(experiment, tracker, sequences)
        if len(runs) < len(sequences):
            raise MissingResultsException
        scores = ResetScores(runs, (self.low, self.high))
        return (scores.eao.value if scores.eao else scores.why_no_eao,)
