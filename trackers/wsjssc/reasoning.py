"""What the top-down step found in one frame."""

from dataclasses import dataclass

from trackers.explanations import TopDownExplanation
from trackers.jssc.filter import Detection
from trackers.wsjssc.semantics import ActivationMap, Votes


@dataclass(frozen=True)
class Reasoning:
    activation: ActivationMap
    redetection: Detection | None = None
    won: bool = False


def explained(votes: Votes, reasoning: Reasoning | None) -> TopDownExplanation:
    if reasoning is None:
        return TopDownExplanation(votes.ranking(), None, None, None, redetection_won=False)
    activation, box = reasoning.activation, reasoning.redetection.box if reasoning.redetection else None
    return TopDownExplanation(votes.ranking(), activation.heatmap(), activation.salient_point, box, reasoning.won)
