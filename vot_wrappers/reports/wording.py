"""How the report explains each protocol."""

from vot_wrappers.scoring import OnePassScores, ResetScores
from vot_wrappers.scoring.anchors import AnchorScores
from vot_wrappers.scoring.long_term import LongTermScores
from vot_wrappers.scoring.one_pass import Got10kScores, LasotScores, TrackingNetScores, Uav123Scores
from vot_wrappers.scoring.segmentation import DavisScores, VotsScores

SYNTHETIC = "Synthetic sequences: these figures say nothing about real video."

_AUC = "AUC is the area under the success curve, and DP the share of frames within 20 px of the target."
_NORMALISED = "Normalised precision is the share within 0.2 of the target's size."
ABOUT: dict[type, str] = {
    ResetScores: "A tracker fails when it no longer overlaps the target, and is then started again. Accuracy is its "
    "mean overlap between resets. EAO, the expected average overlap by the VOT2015 definition, joins the two. Failures "
    "are averaged over repetitions.",
    AnchorScores: "A tracker is started at each anchor, and runs to the farther end. Robustness is the share of frames "
    "before it fails, and accuracy its mean overlap on them. EAO, the expected average overlap, joins the two.",
    LongTermScores: "Precision is the mean overlap where the tracker is confident, and recall that where the target is "
    "in view. They are given at the threshold of confidence that has the best F-score.",
    OnePassScores: f"Each tracker starts on the first frame and gets no more help, as in OTB. {_AUC} OP is the share "
    "with an overlap over 0.5, and AO the average overlap as VOT counts it.",
    Uav123Scores: f"{_AUC} {_NORMALISED} As in UAV123's code, frames without the target fail in AUC and pass in both.",
    LasotScores: f"{_AUC} {_NORMALISED} As in LaSOT's code, frames without the target count as failed.",
    TrackingNetScores: "As in TrackingNet's code, AUC and both precisions are the areas under their curves. DP is the "
    "share of frames within 20 px of the target.",
    Got10kScores: "AO is the average overlap on all frames that show the target, and SR the share of them with an "
    "overlap over 0.5 or 0.75, as in GOT-10k's code.",
    VotsScores: "Quality (Q) is the mean overlap, which is 1 where an absent target is reported as absent. Of the "
    "frames that show it, robustness is the share with any overlap, NRE the share reported as absent, and DRE the "
    "rest. Accuracy is the mean of those overlaps, and ADQ the share of its absence that was reported.",
    DavisScores: "J is the overlap of the masks and F the agreement of their outlines, averaged over the objects.",
}
