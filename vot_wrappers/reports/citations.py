"""The papers' own figures, which a table on a full benchmark shows as cited rows."""

from dataclasses import dataclass

_SLIDES = "Nam et al. 2016"
_PAPER = "Zhang et al. 2017"
_CHALLENGE = "Kristan et al. 2015"

SOURCES = {
    _SLIDES: "Nam, Baek and Han, Modeling and Propagating CNNs in a Tree Structure for Visual Tracking, "
    "slides of the VOT2016 workshop",
    _PAPER: "worked out from the gains stated in Zhang, Feng and Hu, Robust Visual Object Tracking with Top-down "
    "Reasoning, ACM Multimedia 2017",
    _CHALLENGE: "the results of the VOT2015 challenge",
}


@dataclass(frozen=True)
class Citation:
    tracker: str
    backbone: str
    source: str
    figures: dict[str, float]


def _vot(tracker: str, backbone: str, accuracy: float, failures: float, **eao: float) -> Citation:
    return Citation(tracker, backbone, _SLIDES, {"accuracy": accuracy, "failures_per_sequence": failures, **eao})


CITATIONS = {
    "vot2015": [
        Citation("MDNet", "", _CHALLENGE, {"eao": 0.378}),
        _vot("TCNN", "VGG-M", 0.59, 0.74, eao=0.3404),
        _vot("DeepSRDCF", "", 0.56, 1.05, eao=0.3181),
        _vot("RAJSSC", "", 0.57, 1.63, eao=0.2420),
        _vot("DSST", "", 0.54, 2.56, eao=0.1719),
    ],
    "vot2016": [
        _vot("MDNet", "", 0.57, 0.76),
        _vot("TCNN", "VGG-M", 0.56, 0.83),
        Citation("TCNN", "VGG-M", _SLIDES, {"average_overlap": 0.49}),
    ],
    "otb2013": [
        Citation("TCNN", "VGG-M", _SLIDES, {"auc": 0.682, "dp": 0.937, "op": 0.879}),
        Citation("TCNN_TreeMean", "VGG-M", _SLIDES, {"auc": 0.674, "dp": 0.928, "op": 0.868}),
        Citation("TCNN_Linear", "VGG-M", _SLIDES, {"auc": 0.672, "dp": 0.920, "op": 0.869}),
        Citation("TCNN_Single", "VGG-M", _SLIDES, {"auc": 0.658, "dp": 0.896, "op": 0.858}),
        Citation("WSJSSC", "HOG + GoogLeNet", _PAPER, {"auc": 0.645, "dp": 0.871}),
        Citation("JSSC", "HOG", _PAPER, {"auc": 0.612, "dp": 0.820}),
    ],
    "otb2015": [
        Citation("WSJSSC", "HOG + GoogLeNet", _PAPER, {"auc": 0.608, "dp": 0.824}),
        Citation("JSSC", "HOG", _PAPER, {"auc": 0.571, "dp": 0.760}),
    ],
}
