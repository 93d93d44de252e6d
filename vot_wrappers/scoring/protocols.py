"""How each experiment of a stack is scored. The parameters are those of the stack's own analyses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from vot.analysis import accuracy, longterm, multistart, supervised
from vot.experiment import Experiment, MultiStartExperiment, SupervisedExperiment, UnsupervisedExperiment
from vot.stack import Stack

from vot_wrappers.scoring.anchors import AnchorScores
from vot_wrappers.scoring.long_term import LongTermScores
from vot_wrappers.scoring.one_pass import Got10kScores, LasotScores, OnePassScores, TrackingNetScores, Uav123Scores
from vot_wrappers.scoring.resets import BURN_IN, SENSITIVITY, ResetScores
from vot_wrappers.scoring.scores import Scores
from vot_wrappers.scoring.segmentation import DavisScores, VotsScores

SINGLE_PASS: dict[str, Callable[[], Scores[Any]]] = {
    "otb": OnePassScores,
    "got10k": Got10kScores,
    "lasot": LasotScores,
    "trackingnet": TrackingNetScores,
    "uav123": Uav123Scores,
    "davis": DavisScores,
    "vots": VotsScores,
}


@dataclass(frozen=True, eq=False)
class Protocol:
    experiment: Experiment
    name: str  # of its tables' files
    title: str
    new_scores: Callable[[], Scores[Any]]
    tag: str | None = None  # only frames that have it are scored
    is_extra: bool = False  # such as real time, whose scores have the names of an earlier experiment's


def protocols_of(stack: Stack, scoring: str) -> tuple[list[Protocol], list[str]]:
    """The experiments that can be scored, and the names of the others. `scoring` is a key of SINGLE_PASS."""
    protocols: list[Protocol] = []
    left_out = []
    for experiment in stack:
        if not (protocol := _protocol(experiment, scoring)):
            left_out.append(experiment.identifier)
        elif any(protocol.name == earlier.name for earlier in protocols):
            title = f"{protocol.title}, {'in real time' if experiment.realtime else experiment.identifier}"
            protocols.append(replace(protocol, name=experiment.identifier, title=title, is_extra=True))
        else:
            protocols.append(protocol)
    return protocols, left_out


def _protocol(experiment: Experiment, scoring: str) -> Protocol | None:
    def stated(*kinds: type) -> dict[str, Any]:
        matching: list[Any] = [each for each in experiment.analyses if isinstance(each, kinds)]
        return dict(matching[0].dump()) if matching else {}

    if experiment.transformers:  # its runs are on other frames than the workspace's
        return None
    eao = next((dict(each.dump()) for each in experiment.analyses if "low" in each.attributes()), {})  # any kind of EAO
    window = (eao["low"], eao["high"]) if eao else None
    if isinstance(experiment, SupervisedExperiment):
        given = stated(supervised.AverageAccuracyRobustness, supervised.AccuracyRobustness)
        burn_in, sensitivity = given.get("burnin", BURN_IN), given.get("sensitivity", SENSITIVITY)
        return Protocol(experiment, "resets", "With resets", partial(ResetScores, None, window, burn_in, sensitivity))
    if isinstance(experiment, MultiStartExperiment):
        given = stated(multistart.AverageAccuracyRobustness) or eao or multistart.AccuracyRobustness().dump()
        anchors = partial(AnchorScores, window, given["threshold"], given["grace"])
        return Protocol(experiment, "anchors", "From anchors", anchors)
    if not isinstance(experiment, UnsupervisedExperiment):
        return None
    if given := stated(longterm.PrecisionRecall):
        return Protocol(experiment, "long_term", "Long-term", partial(LongTermScores, given["resolution"]))
    given = stated(accuracy.AverageAccuracy)
    scores = SINGLE_PASS["vots" if experiment.multiobject and scoring != "davis" else scoring]
    if scores is OnePassScores:
        scores = partial(OnePassScores, burn_in=given.get("burnin", BURN_IN))
    return Protocol(experiment, "one_pass", "One pass", scores, given.get("filter_tag"))
