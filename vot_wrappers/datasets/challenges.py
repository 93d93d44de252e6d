"""Telling the years of the VOT challenge apart by their sequences."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from vot_wrappers.datasets.masks import MaskRegion
from vot_wrappers.datasets.sequences import Sequence

if TYPE_CHECKING:
    from vot.dataset import Dataset

# VOT2015 and VOT2016 have the same videos (Kristan et al.). Their annotations differ from the first corner on.
_VOT = """
    bag:196 ball1:105 ball2:41 basketball:725 birds1:339 birds2:539 blanket:225 bmx:76 bolt1:350 bolt2:293 book:175
    butterfly:151 car1:742 car2:393 crossing:131 dinosaur:326 fernando:292 fish1:366 fish2:310 fish3:519 fish4:682
    girl:1500 glove:120 godfather:366 graduate:844 gymnastics1:567 gymnastics2:240 gymnastics3:118 gymnastics4:465
    hand:267 handball1:377 handball2:402 helicopter:708 iceskater1:661 iceskater2:707 leaves:63 marching:201
    matrix:100 motocross1:164 motocross2:61 nature:999 octopus:291 pedestrian1:140 pedestrian2:713 rabbit:158
    racing:156 road:558 shaking:365 sheep:251 singer1:351 singer2:366 singer3:131 soccer1:392 soccer2:129
    soldier:138 sphere:201 tiger:365 traffic:191 tunnel:312 wiper:341
"""
VOT_LENGTHS = {name: int(frames) for name, frames in (pair.split(":") for pair in _VOT.split())}
_FIRST_CORNER_OF_BAG = {(292, 204): "vot2015", (334, 128): "vot2016"}

# Sequences that VOT2016 lacks, by the year that has all of them. VOT2018 has VOT2017's.
_LATER = {
    "vot2017": "ants1 ants3 conduction1 crabs1 drone1 drone_across drone_flip flamingo1 frisbee zebrafish1",
    "vot2019": "agility ball3 dribble hand2 lamb marathon monkey polo rabbit2 rowing surfing wheel",
    "vot2019-lt": "ballet carchase following freesbiedog horseride liverRun longboard nissan tightrope yamaha",
    "vot2018-lt": "ballet carchase following liverRun longboard nissan tightrope yamaha",
}


def challenge_of(dataset: "Dataset") -> str | None:
    """The year whose videos and annotations these are, as "vot2015" or "vot2016", if they are all of a year's."""
    if set(dataset.list()) != VOT_LENGTHS.keys():
        return None
    first = str(dataset["bag"].groundtruth(0)).removeprefix("m").split(",")
    return _early_year({sequence.name: len(sequence) for sequence in dataset}, tuple(map(float, first[:2])))


def year_of(sequences: list[Sequence]) -> str | None:
    """The challenge whose protocol these VOT sequences need, or None if that cannot be told.

    Sequences that show no sign of any other get VOT2016's. Years that share a protocol count as one.
    """
    if any("anchor" in sequence.values for sequence in sequences):
        return "vot2020"
    if any(len(sequence.targets) > 1 or sequence.withheld for sequence in sequences):
        return "vots2025"
    if any(isinstance(sequence.groundtruth[0], MaskRegion) for sequence in sequences):
        return None
    named = {sequence.name: sequence for sequence in sequences}
    if year := next((year for year, names in _LATER.items() if named.keys() >= set(names.split())), None):
        return year
    if len(named.keys() & " ".join(_LATER.values()).split()) > 1:
        return None
    if any("uid" in sequence.properties and name not in VOT_LENGTHS for name, sequence in named.items()):
        return None  # the toolkit downloaded it, for some other challenge
    bag = named["bag"].groundtruth[0] if "bag" in named else None
    return _early_year({name: len(each.frames) for name, each in named.items()}, (bag or ())[:2]) or "vot2016"


def _early_year(lengths: Mapping[str, int], corner: tuple[float, ...]) -> str | None:
    years = (year for known, year in _FIRST_CORNER_OF_BAG.items() if known == tuple(map(round, corner)))
    return next(years, None) if lengths == VOT_LENGTHS else None
