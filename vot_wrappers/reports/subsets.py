"""Sets of sequences that get a table of their own: whole benchmarks, and those that we did not tune on."""

from dataclasses import dataclass
from typing import Self

from vot.dataset import Dataset, Sequence

from vot_wrappers.datasets import otb
from vot_wrappers.datasets.challenges import VOT_LENGTHS, challenge_of

_OTB_ATTRIBUTES = {
    "IV": "Illumination variation",
    "SV": "Scale variation",
    "OCC": "Occlusion",
    "DEF": "Deformation",
    "MB": "Motion blur",
    "FM": "Fast motion",
    "IPR": "In-plane rotation",
    "OPR": "Out-of-plane rotation",
    "OV": "Out of view",
    "BC": "Background clutter",
    "LR": "Low resolution",
}

_OTB2013 = """
    basketball bolt boy car4 cardark carscale coke couple crossing david david2 david3 deer dog1 doll dudek faceocc1
    faceocc2 fish fleetface football football1 freeman1 freeman3 freeman4 girl ironman jogging1 jogging2 jumping
    lemming liquor matrix mhyang motorrolling mountainbike shaking singer1 singer2 skating1 skiing soccer subway suv
    sylvester tiger1 tiger2 trellis walking walking2 woman
"""
_OTB2015_SIZE = 100

# With their lengths, since anyone may have a sequence called car. The last is the fish1 of VOT2015, to be safe.
_TUNING = """
    Bird2:99 Crossing:120 DragonBaby:113 Freeman1:326 Surfer:376 bag:196 ball1:105 basketball:725 bicycle:271
    book:175 car:252 diving:219 fernando:292 fish1:436 hand:267 jogging:307 motocross1:164 pedestrian1:140
    skating:400 soccer1:392 sphere:201 sunshade:172 tiger:365 traffic:191
    Animal3:309 Bird1:408 Gull1:120 S1001:353 ants1:325 bolt2:293 car14:443 group3_2:421 marathon6:101 matrix:100
    monkey-9:475 person11:241 tld-car:945 tld-pedestrian2:338 truck4_1:193 wakeboard4:233 whitefish:220
    bear:82 boat:75 bus:80 dance-jump:60 drift-turn:64 flamingo:80 hockey:75 kite-walk:80 mallard-fly:70
    motocross-bumps:60 paragliding:70 rollerblade:35 soccerball:48 surf:55 tennis:70
    fish1:366
"""
# The same footage by origin, under any name or length: VOT's car is CarScale, and its pedestrian1 is Couple.
_TUNING_BY_ORIGIN = {
    "otb": """basketball bird1 bird2 bolt2 carscale couple crossing diving dragonbaby freeman1 jogging1 jogging2 matrix
        motorrolling skating1 soccer surfer tiger2""",
    "uav123": "car14 group32 person11 truck41 wakeboard4",
    "lasot": "monkey9",
}


@dataclass(frozen=True)
class Subsets:
    benchmarks: dict[frozenset[str], str]  # the name of each that the dataset has whole, by its sequences
    tuning: frozenset[str]
    attributes: dict[str, frozenset[str]]  # OTB's, by title

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        from_otb = {each.name: set(each.tags()) for each in dataset if each.metadata("origin") == otb.ORIGIN}
        attributes = {
            title: frozenset(name for name, tags in from_otb.items() if attribute in tags)
            for attribute, title in _OTB_ATTRIBUTES.items()
        }
        otb2015 = frozenset[str]().union(*attributes.values())  # the reader gives attributes to no other sequence
        return cls(_full_benchmarks(dataset, otb2015), frozenset(s.name for s in dataset if _is_tuning(s)), attributes)

    def attributes_within(self, sequences: frozenset[str]) -> dict[str, frozenset[str]]:
        cut = {title: names & sequences for title, names in self.attributes.items()}
        return {f"{title} ({len(names)})": names for title, names in cut.items() if names}


def _full_benchmarks(dataset: Dataset, otb2015: frozenset[str]) -> dict[frozenset[str], str]:
    if challenge := challenge_of(dataset):
        return {frozenset(VOT_LENGTHS): challenge}
    otb2013 = frozenset(name for name in otb2015 if otb.plain_name(name) in _OTB2013.split())
    candidates = [("otb2015", otb2015, _OTB2015_SIZE), ("otb2013", otb2013, len(_OTB2013.split()))]
    return {sequences: name for name, sequences, size in candidates if len(sequences) == size}


def _is_tuning(sequence: Sequence) -> bool:
    of_origin = _TUNING_BY_ORIGIN.get(sequence.metadata("origin"), "").split()
    return otb.plain_name(sequence.name) in of_origin or f"{sequence.name}:{length_of(sequence)}" in _TUNING.split()


def length_of(sequence: Sequence) -> int:
    """Without loading the sequence, if its file says."""
    return int(sequence.metadata("length") or len(sequence))
